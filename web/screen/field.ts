// The field for a question, with its suggestions: a combobox.

import { isComposing } from "../shared/input.ts";
import { byId, element, icon } from "./dom.ts";

/** Suggestions wait for this much of a pause, so that typing stays smooth with a large model. */
const PAUSE_MS = 80;

export interface Listener {
  ask(question: string): void;
  /** The whole questions to suggest for the start of one, and their language's tag. */
  suggest(typed: string): { questions: string[]; tag: string };
  takeSuggestion(place: number, question: string): void;
}

export class Field {
  readonly input = byId("field", HTMLInputElement);
  private readonly list = byId("suggestions", HTMLUListElement);
  private timer = 0;
  /** The suggestion that the arrow keys are on, or -1. */
  private active = -1;

  constructor(private readonly listener: Listener) {
    this.input.addEventListener("input", () => this.changed());
    this.input.addEventListener("keydown", (event) => this.press(event));
    // No page can empty the browser's undo history, which holds what earlier visitors typed.
    this.input.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) event.preventDefault();
    });
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    byId("clear", HTMLButtonElement).addEventListener("click", () => {
      this.clear();
      this.input.focus();
    });
    byId("form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.input.value.trim() !== "") listener.ask(this.input.value);
      else this.open();
    });
    // Typing anywhere starts a question.
    document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
      const isText = /^\S$/u.test(key) && !ctrlKey && !metaKey && !altKey;
      if (isText && !document.querySelector("dialog[open]")) this.input.focus();
    });
  }

  clear(): void {
    this.input.value = "";
    this.changed();
  }

  /** Suggests afresh for what is in the field. */
  changed(): void {
    const isEmpty = this.input.value === "";
    document.body.classList.toggle("typing", !isEmpty);
    // While it is empty, the words in it are the screen's and run the screen's way.
    this.input.dir = isEmpty ? "" : "auto";
    this.activate(-1);
    clearTimeout(this.timer);
    if (isEmpty) {
      this.show([], "");
      return;
    }
    this.timer = window.setTimeout(() => {
      const { questions, tag } = this.listener.suggest(this.input.value);
      this.show(questions, tag);
    }, PAUSE_MS);
  }

  /** As a touch would, so that the keyboard appears. */
  private open(): void {
    this.input.focus();
    this.input.click();
  }

  private show(questions: string[], tag: string): void {
    const options = questions.map((question, place) => {
      const attributes = { id: `suggestion-${place}`, role: "option", lang: tag };
      const option = element("li", attributes, icon("search"), element("bdi", {}, question));
      option.addEventListener("click", () => this.listener.takeSuggestion(place, question));
      return option;
    });
    this.list.replaceChildren(...options);
    this.list.hidden = options.length === 0;
    this.input.setAttribute("aria-expanded", String(!this.list.hidden));
    this.activate(-1);
  }

  private activate(place: number): void {
    this.active = place;
    const options = [...this.list.children];
    options.forEach((own, at) => own.setAttribute("aria-selected", String(at === place)));
    const id = options[place]?.id;
    if (id) this.input.setAttribute("aria-activedescendant", id);
    else this.input.removeAttribute("aria-activedescendant");
  }

  private press(event: KeyboardEvent): void {
    if (isComposing(event)) {
      // Safari has taken the candidate by now, and would submit the form.
      if (event.key === "Enter" && !event.isComposing) event.preventDefault();
      return;
    }
    const stops = this.list.children.length + 1;
    const option = this.list.children[this.active];
    if (event.key === "ArrowDown") this.activate(((this.active + 2) % stops) - 1);
    else if (event.key === "ArrowUp") this.activate(((this.active + stops) % stops) - 1);
    else if (event.key === "Enter" && option instanceof HTMLElement) option.click();
    else if (event.key === "Escape" && !this.list.hidden) this.show([], "");
    else if (event.key === "Escape") this.clear();
    else return;
    event.preventDefault();
  }
}
