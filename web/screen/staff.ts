// The staff's panel, from which the log is downloaded. No visitor's words are shown in it.

import { button, byId, type Child, element, icon } from "./dom.ts";
import { erase, hasLasted, storedLines } from "./log.ts";

const HOLD_MS = 3000;

const UNPROVEN =
  "Restart this browser once, to check that the log is kept. If this still shows, the browser is in a private mode, as Edge's kiosk mode always is, and loses the log each time.";

export class StaffPanel {
  private readonly dialog = byId("staff", HTMLDialogElement);
  /** Takes a PIN's keys, wherever the focus is. */
  private onKey?: (key: string) => void;

  /** It opens when the notice or the title is held, with Ctrl-Alt-L, or at the address `#log`. */
  constructor(private readonly pin: string | null) {
    for (const id of ["notice", "name"]) this.openWhenHeld(byId(id, HTMLElement));
    document.addEventListener("keydown", (event) => {
      if (event.ctrlKey && event.altKey && event.code === "KeyL") this.open();
      else if (this.isOpen && /^(\d|Backspace)$/.test(event.key)) this.onKey?.(event.key);
    });
    const openAtAddress = (): void => {
      if (location.hash !== "#log") return;
      history.replaceState(null, "", location.href.slice(0, -"#log".length));
      this.open();
    };
    try {
      hasLasted();
    } catch {
      // The panel says what is wrong.
    }
    addEventListener("hashchange", openAtAddress);
    openAtAddress();
  }

  get isOpen(): boolean {
    return this.dialog.open;
  }

  close(): void {
    this.dialog.close();
  }

  private openWhenHeld(handle: HTMLElement): void {
    let timer = 0;
    handle.addEventListener("pointerdown", () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.open(), HOLD_MS);
    });
    for (const end of ["pointerup", "pointerleave", "pointercancel"]) {
      handle.addEventListener(end, () => clearTimeout(timer));
    }
  }

  private open(): void {
    if (!this.dialog.open) this.dialog.showModal();
    if (this.pin === null) this.offerLog();
    else this.askForPin(this.pin);
  }

  private show(words: Child, ...controls: HTMLElement[]): void {
    this.onKey = undefined;
    const close = button("pill", () => this.close(), "Close");
    this.dialog.replaceChildren(
      element("h2", {}, "The log of questions"),
      element("p", { role: "status" }, words),
      element("div", { class: "controls" }, ...controls, close),
    );
    this.dialog.querySelector("button")?.focus();
  }

  /** With keys of its own, as the screen's keyboard lies behind the panel. */
  private askForPin(pin: string): void {
    const message = element("span", {}, "Enter the PIN.");
    let typed = "";
    const press = (key: string): void => {
      typed = key === "Backspace" ? typed.slice(0, -1) : typed + key;
      message.textContent = "●".repeat(typed.length) || "Enter the PIN.";
      if (typed.length < pin.length) return;
      if (typed === pin) this.offerLog();
      else message.textContent = "That is not the PIN. Try again.";
      typed = "";
    };
    const digits = Array.from("1234567890", (digit) => button("pill", () => press(digit), digit));
    const back = button("pill", () => press("Backspace"), icon("erase"));
    back.ariaLabel = "Delete";
    this.show(message, element("div", { class: "pad" }, ...digits, back));
    this.onKey = press;
  }

  private offerLog(): void {
    let [lines, doubt]: [string[], HTMLElement[]] = [[], []];
    try {
      lines = storedLines();
      doubt = hasLasted() ? [] : [element("small", {}, UNPROVEN)];
    } catch {
      this.show("This browser lets the page store nothing. Allow site data, and reload.");
      return;
    }
    if (lines.length === 0) {
      this.show("The log is empty.", ...doubt);
      return;
    }
    const count =
      lines.length === 1 ? "1 question" : `${lines.length.toLocaleString("en")} questions`;
    const download = button("pill filled", () => this.download(lines), "Download");
    this.show(`This screen has kept ${count}.`, ...doubt, download);
  }

  /** Erasing is offered only now, so that a slip of the finger loses nothing. */
  private download(lines: string[]): void {
    const name = `log-${new Date().toISOString().slice(0, 10)}.jsonl`;
    const href = URL.createObjectURL(
      new Blob([lines.join("\n"), "\n"], { type: "application/jsonl" }),
    );
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const eraseThem = (): void => {
      erase(lines);
      this.offerLog();
    };
    this.show(
      `Look for ${name} among the downloads. Then erase these questions here, so that none is counted twice.`,
      button("pill", () => this.download(lines), "Download again"),
      button("pill", eraseThem, "Erase"),
    );
  }
}
