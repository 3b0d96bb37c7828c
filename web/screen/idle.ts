// Starts again when the visitor has gone.

import { byId, element } from "./dom.ts";

/** WCAG 2.2.1 gives a visitor this long to say that they are still there. */
const WARNING_SECONDS = 20;

const SIGNS_OF_LIFE = ["pointerdown", "click", "keydown", "input", "wheel", "touchmove", "focusin"];

export interface Listener {
  /** Whether a visitor may have anything to lose. */
  isInUse(): boolean;
  warning(): string;
  restart(): void;
}

export function watchIdle(seconds: number, listener: Listener): void {
  const banner = byId("idle", HTMLElement);
  const warned = Math.min(WARNING_SECONDS, seconds / 2);
  let timer = 0;
  const restart = (): void => {
    banner.replaceChildren();
    listener.restart();
    // Moving the focus was no visitor's doing.
    clearTimeout(timer);
  };
  const warn = (): void => {
    const message = element("p", {}, listener.warning());
    message.style.setProperty("--seconds", `${warned}s`);
    if (listener.isInUse()) banner.replaceChildren(message);
    timer = window.setTimeout(restart, 1000 * warned);
  };
  const wake = ({ type, target }: Event): void => {
    // The banner stays for its whole touch, which would otherwise press what lies under it.
    const isHeld = type === "pointerdown" && target instanceof Node && banner.contains(target);
    if (!isHeld) banner.replaceChildren();
    clearTimeout(timer);
    timer = window.setTimeout(warn, 1000 * (seconds - warned));
  };
  for (const sign of SIGNS_OF_LIFE) {
    document.addEventListener(sign, wake, { capture: true, passive: true });
  }
  // The staff's panel can open by its address alone.
  addEventListener("hashchange", wake);
  wake(new Event("load"));
}
