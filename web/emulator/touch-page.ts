// Runs the touch kiosk's UF2 in a page, where clicks are taps. `cargo xtask demo` makes the page.

import { PicoTouch } from "./pico-touch.ts";
import { HEIGHT, WIDTH } from "./st7789.ts";

/** The chip's milliseconds for each press, lift or move, so that it misses no click however slow it runs. */
const HELD = 30;

const canvas = document.querySelector("canvas");
const pairs = document.querySelector("template")?.content.textContent.match(/../g) ?? [];
const pico = new PicoTouch(Uint8Array.from(pairs, (pair) => parseInt(pair, 16)));
const fingers: ([number, number] | undefined)[] = [];
let [isStale, heldUntil, last] = [true, 0, 0];
pico.display.onPixel = () => {
  isStale = true;
};

function follow(event: PointerEvent): void {
  const scale = WIDTH / (canvas?.clientWidth ?? WIDTH);
  if (event.type === "pointermove" && (event.buttons === 0 || fingers.length > 0)) return;
  canvas?.setPointerCapture(event.pointerId);
  const within = (offset: number, most: number): number =>
    Math.max(0, Math.min(most, offset * scale));
  const isLifted = event.type === "pointerup";
  fingers.push(
    isLifted ? undefined : [within(event.offsetX, WIDTH), within(event.offsetY, HEIGHT)],
  );
}

function advance(now: number): void {
  const end = pico.milliseconds + Math.min(now - last, 200);
  last = now;
  while (pico.milliseconds < end && performance.now() - now < 40) {
    pico.run(2, 1);
    if (fingers.length > 0 && pico.milliseconds >= heldUntil) {
      pico.press(fingers.shift());
      heldUntil = pico.milliseconds + HELD;
    }
  }
  if (isStale) canvas?.getContext("2d")?.putImageData(new ImageData(pico.picture(), WIDTH), 0, 0);
  isStale = false;
  requestAnimationFrame(advance);
}

for (const type of ["pointerdown", "pointermove", "pointerup"] as const) {
  canvas?.addEventListener(type, follow);
}
pico.calibrate();
requestAnimationFrame(advance);
