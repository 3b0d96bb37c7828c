// The staff's panel, from which the log is downloaded. No visitor's words are shown in it.

import { button, byId, type Child, element } from "./dom.ts";
import { erase, storedLines } from "./log.ts";

const HOLD_MS = 3000;

export class StaffPanel {
  private readonly dialog = byId("staff", HTMLDialogElement);

  /** It opens when the notice or the title is held, with Ctrl-Alt-L, or at the address `#log`. */
  constructor(private readonly pin: string | null) {
    for (const id of ["notice", "name"]) this.openWhenHeld(byId(id, HTMLElement));
    document.addEventListener("keydown", (event) => {
      if (event.ctrlKey && event.altKey && event.code === "KeyL") this.open();
    });
    const openAtAddress = (): void => {
      if (location.hash !== "#log") return;
      history.replaceState(null, "", location.href.slice(0, -"#log".length));
      this.open();
    };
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
    const press = (digit: string): void => {
      typed += digit;
      message.textContent = "●".repeat(typed.length);
      if (typed.length < pin.length) return;
      if (typed === pin) this.offerLog();
      else message.textContent = "That is not the PIN. Try again.";
      typed = "";
    };
    const digits = Array.from("1234567890", (digit) => button("pill", () => press(digit), digit));
    const pad = element("div", { class: "pad" }, ...digits);
    pad.addEventListener("keydown", ({ key }) => {
      if (/^\d$/.test(key)) press(key);
    });
    this.show(message, pad);
  }

  private offerLog(): void {
    let lines: string[];
    try {
      lines = storedLines();
    } catch {
      this.show("This browser lets the page store nothing. Allow site data, and reload.");
      return;
    }
    if (lines.length === 0) {
      this.show("The log is empty.");
      return;
    }
    const count =
      lines.length === 1 ? "1 question" : `${lines.length.toLocaleString("en")} questions`;
    const download = button("pill filled", () => this.download(lines), "Download");
    this.show(`This screen has kept ${count}.`, download);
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
