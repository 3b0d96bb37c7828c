// The keyboard on the screen.

import { button, byId, type Child, element, icon } from "./dom.ts";
import type { Language } from "./site.ts";

/** A phone has a better keyboard of its own. */
const PHONE = matchMedia("(max-width: 599px), (max-height: 429px)");

const REPEAT_AFTER_MS = 450;
const REPEAT_EVERY_MS = 70;

export class Keyboard {
  private readonly panel = byId("keyboard", HTMLElement);
  private readonly toggle = byId("keys", HTMLButtonElement);
  private language: Language | null = null;
  private layer = 0;
  /** What this visitor chose with the button, if anything. */
  private isChosen: boolean | null = null;

  constructor(private readonly field: HTMLInputElement) {
    field.addEventListener("click", () => this.show(this.isWanted()));
    // Someone with real keys does not need it.
    field.addEventListener("keydown", (event) => {
      if (event.key.length === 1) this.show(false);
    });
    this.toggle.addEventListener("click", () => {
      this.isChosen = this.panel.hidden === true;
      this.show(this.isChosen);
      field.focus();
    });
    // The caret stays in the field.
    this.panel.addEventListener("mousedown", (event) => event.preventDefault());
    PHONE.addEventListener("change", () => this.show(!this.panel.hidden && this.isWanted()));
  }

  setLanguage(language: Language): void {
    if (language === this.language) return;
    this.language = language;
    this.layer = 0;
    this.toggle.hidden = language.keys === null;
    this.draw();
    this.show(!this.panel.hidden);
  }

  hide(): void {
    this.show(false);
  }

  /** For the next visitor. */
  reset(): void {
    this.isChosen = null;
    this.hide();
  }

  private isWanted(): boolean {
    return this.language?.keys != null && (this.isChosen ?? !PHONE.matches);
  }

  private show(isShown: boolean): void {
    this.panel.hidden = !isShown || this.language?.keys == null;
    this.toggle.setAttribute("aria-expanded", String(!this.panel.hidden));
    document.body.classList.toggle("keyed", !this.panel.hidden);
    this.field.inputMode = this.isWanted() ? "none" : "search";
    if (this.panel.hidden && this.layer !== 0) {
      this.layer = 0;
      this.draw();
    }
  }

  private draw(): void {
    if (!this.language?.keys) return;
    const { keys, words } = this.language;
    const letter = (text: string): HTMLElement =>
      // A vowel sign needs something to stand on.
      this.key("", null, () => this.insert(text), /\p{M}/u.test(text) ? `◌${text}` : text);
    const rows = (keys.layers[this.layer] ?? []).map((row) => Array.from(row, letter));
    const erase = this.key("wide", words.erase, () => this.erase(), icon("erase"));
    this.repeatWhileHeld(erase);
    rows.at(-1)?.push(erase);

    const next = (this.layer + 1) % keys.layers.length;
    const sample = ["", "123", "abc"][next] ?? "";
    const caption =
      sample ||
      Array.from(keys.layers[0]?.join("") ?? "")
        .sort()
        .filter((own) => /\p{L}/u.test(own))
        .slice(0, 3)
        .join("\u200c");
    const turn = (): void => {
      this.layer = next;
      this.draw();
    };
    rows.push([
      this.key("wide", `${caption}: ${words["more-keys"]}`, turn, caption),
      this.key("space", null, () => this.insert(" "), words.space),
      this.key("wide enter", words.ask, () => this.field.form?.requestSubmit(), icon("search")),
    ]);
    this.panel.style.setProperty("--keys", String(Math.max(...rows.map((row) => row.length))));
    this.panel.replaceChildren(...rows.map((row) => element("div", {}, ...row)));
  }

  private key(kind: string, label: string | null, press: () => void, face: Child): HTMLElement {
    const key = button(kind, press, face);
    // Whoever can press Tab has keys already.
    key.tabIndex = -1;
    if (label !== null) key.setAttribute("aria-label", label);
    return key;
  }

  private repeatWhileHeld(key: HTMLElement): void {
    let timer = 0;
    const repeat = (after: number): void => {
      timer = window.setTimeout(() => {
        this.erase();
        repeat(REPEAT_EVERY_MS);
      }, after);
    };
    const stop = (): void => clearTimeout(timer);
    key.addEventListener("pointerdown", () => {
      stop();
      repeat(REPEAT_AFTER_MS);
    });
    for (const end of ["pointerup", "pointerleave", "pointercancel"]) {
      key.addEventListener(end, stop);
    }
  }

  private insert(text: string): void {
    if (this.field.value.length >= this.field.maxLength) return;
    this.replace(this.field.selectionStart ?? 0, text);
  }

  private erase(): void {
    const { value, selectionStart: start, selectionEnd: end } = this.field;
    const last = start === end ? Array.from(value.slice(0, start ?? 0)).pop() : "";
    this.replace((start ?? 0) - (last?.length ?? 0), "");
  }

  /** Replaces what lies between `start` and the selection's end. */
  private replace(start: number, text: string): void {
    this.field.setRangeText(text, start, this.field.selectionEnd ?? start, "end");
    // Only taking the focus scrolls a long question to its caret.
    if (this.field.scrollWidth > this.field.clientWidth) this.field.blur();
    this.field.focus({ preventScroll: true });
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
