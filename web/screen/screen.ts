// Passes what the visitor does to the engine, and shows what comes back.

import type { Choice, Engine, Reply } from "../engine/engine.ts";
import { byId, typeset } from "./dom.ts";
import { Field } from "./field.ts";
import { Frame } from "./frame.ts";
import { Keyboard } from "./keyboard.ts";
import type { Log } from "./log.ts";
import { tellParent } from "./parent.ts";
import type { Language, Site } from "./site.ts";
import { type Turn, Views } from "./views.ts";

/** How soon after midnight the tiles change. Timers stop while a computer sleeps, so it looks often. */
const WATCH_MS = 5000;

const today = (): string => new Date().toDateString();

export class Screen {
  language: Language;
  private turn: Turn | null = null;
  private readonly frame: Frame;
  private readonly field = new Field(this);
  private readonly keyboard = new Keyboard(this.field.input);
  private readonly content = byId("content", HTMLElement);
  private readonly spoken = byId("spoken", HTMLElement);
  /** Whether the visitor last used real keys, and not a finger or a mouse. */
  private hasKeys = false;
  private isLanguageChosen = false;
  private drawnOn = "";
  private repliedOn = "";

  constructor(
    private readonly site: Site,
    private readonly engine: Engine,
    private readonly log: Log | null,
  ) {
    this.language = site.languages[0];
    this.frame = new Frame(site, (language) => this.chooseLanguage(language));
    byId("restart", HTMLElement).addEventListener("click", () => this.restart());
    document.addEventListener("keydown", () => (this.hasKeys = true), true);
    document.addEventListener("pointerdown", () => (this.hasKeys = false), true);
    this.draw();
    setInterval(() => {
      if (this.drawnOn !== today()) this.draw();
    }, WATCH_MS);
    tellParent({ type: "hcnn-ready" });
  }

  /** Whether anything differs from how the screen starts. */
  isInUse(): boolean {
    const isTyping = document.body.matches(".typing, .keyed");
    return this.turn !== null || this.isLanguageChosen || isTyping;
  }

  /** Forgets the visitor. */
  restart(): void {
    this.engine.setLanguage(null);
    this.engine.reset();
    this.log?.reset();
    [this.turn, this.language, this.isLanguageChosen] = [null, this.site.languages[0], false];
    this.spoken.textContent = "";
    this.field.clear();
    this.keyboard.reset();
    this.draw();
    if (this.hasKeys) this.field.input.focus();
    else this.field.input.blur();
    tellParent({ type: "hcnn-restart" });
  }

  ask(question: string): void {
    this.show(question, false, this.timed().ask(question));
  }

  suggest(typed: string): { questions: string[]; tag: string } {
    if (!this.site.suggests) return { questions: [], tag: "" };
    const { choices, language } = this.timed().complete(typed);
    return { questions: choices.map((own) => own.question), tag: this.withCode(language).tag };
  }

  takeSuggestion(place: number, question: string): void {
    this.show(question, true, this.timed().pickCompletion(place));
  }

  takeTile({ answer, row, question }: Choice): void {
    const reply = this.timed().give(answer, row);
    // It may have ended since it was drawn.
    if (reply) this.show(question, true, reply);
    else this.restart();
  }

  takeChoice(place: number, choice: Choice): void {
    // Midnight may add or end a follow-up, which moves the others.
    if (this.repliedOn !== today()) this.takeTile(choice);
    else this.show(choice.question, true, this.timed().pick(place));
  }

  giveOpinion(helped: boolean): void {
    if (!this.turn) return;
    this.turn.helped = helped;
    this.log?.noteOpinion(helped);
    // What was turned down must not be what the next question is taken to be about.
    if (this.turn.reply.answer === null) this.engine.reset();
    this.draw();
    const next = document.getElementById("opinion") ?? document.getElementById("reply");
    next?.focus();
    this.spoken.textContent = next?.innerText ?? "";
  }

  private chooseLanguage(language: Language): void {
    const reply = this.timed().setLanguage(language.code);
    if (this.turn) Object.assign(this.turn, { reply, lead: this.leadOf(reply) });
    [this.language, this.isLanguageChosen] = [language, true];
    this.field.changed();
    this.draw();
  }

  /** The engine, at the browser's time. */
  private timed(): Engine {
    this.engine.setTime(new Date());
    return this.engine;
  }

  /** What the engine's last `reply` says of the hours: all that it would not say with no time. */
  private leadOf({ open, text }: Reply): string {
    return open === null ? "" : text.slice(0, text.length - this.engine.setTime(null).text.length);
  }

  private withCode(code: string): Language {
    return this.site.languages.find((own) => own.code === code) ?? this.language;
  }

  private show(question: string, isButton: boolean, reply: Reply | null): void {
    if (!reply) return;
    const keepsTyping = this.hasKeys && document.activeElement === this.field.input;
    this.turn = { question, reply, lead: this.leadOf(reply), helped: null };
    this.repliedOn = today();
    this.language = this.withCode(reply.language);
    this.field.clear();
    this.keyboard.hide();
    this.draw();
    const card = byId("reply", HTMLElement);
    // A screen reader speaks what takes the focus, or else has to be told.
    this.spoken.textContent = keepsTyping ? card.innerText : "";
    if (!keepsTyping) card.focus({ preventScroll: true });
    document.querySelector("main")?.scrollTo(0, 0);
    this.log?.note(question, isButton, reply);
    tellParent({ type: "hcnn-question", question, isButton, reply });
  }

  private draw(): void {
    const { language, turn } = this;
    this.frame.setLanguage(language);
    this.keyboard.setLanguage(language);
    this.field.input.placeholder = language.words[turn ? "another" : "field"];
    document.body.classList.toggle("replied", turn !== null);
    const engine = this.timed();
    const tiles = language.tiles.filter(({ answer, row }) => engine.has(answer, row));
    this.drawnOn = today();
    const views = new Views({ ...language, tiles }, this.site.pictures, this);
    const parts = turn ? views.reply(turn, engine.understood()) : views.tiles();
    this.content.replaceChildren(...parts);
    typeset(this.content);
  }
}
