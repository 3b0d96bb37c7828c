// What stands below the field: the tiles, or a reply.

import type { Choice, Reply } from "../engine/engine.ts";
import { button, element, icon } from "./dom.ts";
import { mark } from "./mark.ts";
import { markdown, type Pictures } from "./markdown.ts";
import type { Language, Word } from "./site.ts";

/** An answer of more characters is set smaller. */
const SHORT = 260;
const MEDIUM = 640;

/** What starting a line counts for. */
const LINE = 40;

export interface Turn {
  question: string;
  reply: Reply;
  /** The start of its text that tells the opening hours, or nothing. */
  lead: string;
  /** What the visitor said of it. */
  helped: boolean | null;
}

export interface Listener {
  takeTile(tile: Choice): void;
  takeChoice(place: number, choice: Choice): void;
  giveOpinion(helped: boolean): void;
}

export class Views {
  constructor(
    private readonly language: Language,
    private readonly pictures: Pictures,
    private readonly listener: Listener,
  ) {}

  tiles(): HTMLElement[] {
    const { tiles } = this.language;
    if (tiles.length === 0) return [];
    const buttons = tiles.map((tile) => this.choice(tile, () => this.listener.takeTile(tile)));
    return [
      this.word("h2", "tiles", { class: "caption" }),
      element("ul", { class: "choices tiles" }, ...buttons),
    ];
  }

  /** `understood` is the answer's own question, which shows a visitor when it is not theirs. */
  reply(turn: Turn, understood: Choice | null): HTMLElement[] {
    const { answer, choices, open, sentence } = turn.reply;
    const text = turn.reply.text.slice(turn.lead.length);
    const isSmallTalk = answer !== null && turn.reply.understood === null;
    const isDeadEnd = answer === null && (choices.length === 0 || turn.helped === false);
    // A model without its questions has only labels.
    const own = understood?.question === answer ? undefined : understood?.question;
    const asked = element("h2", { id: "asked" }, element("bdi", {}, own ?? turn.question));
    const isSorry = isDeadEnd && choices.length > 0;
    const said = this.said(isSorry ? this.language.words.sorry : text, sentence);
    if (turn.lead !== "") {
      const kind = open ? "lead open" : "lead";
      said.prepend(element("div", { class: kind }, icon("clock"), this.prose(turn.lead)));
    }
    const card = element(
      "section",
      { id: "reply", tabindex: "-1", "aria-labelledby": "asked", "aria-describedby": "said" },
      asked,
      said,
    );
    if (isDeadEnd) card.append(this.help());
    if (isDeadEnd || isSmallTalk) return [card, ...this.tiles()];
    if (choices.length > 0) {
      const buttons = choices.map((choice, place) =>
        this.choice(choice, () => this.listener.takeChoice(place, choice)),
      );
      card.append(element("ol", { class: "choices" }, ...buttons));
    }
    card.append(answer === null ? this.noneOfThese() : this.opinion(turn.helped));
    return [card];
  }

  private said(text: string, sentence?: string): HTMLElement {
    const said = this.prose(text);
    if (sentence !== undefined) mark(said, this.prose(sentence).textContent);
    const length = said.textContent.length + LINE * said.querySelectorAll("h3, p, li, tr").length;
    said.id = "said";
    said.classList.add(length <= SHORT ? "short" : length <= MEDIUM ? "medium" : "long");
    return said;
  }

  private prose(text: string): HTMLElement {
    const blocks = markdown(text, this.pictures);
    // The first letter is a poor guide: an Arabic answer may well start with "Wi-Fi".
    for (const block of blocks) {
      const count = (letters: RegExp): number => block.textContent.match(letters)?.length ?? 0;
      const leftward = count(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g);
      const all = count(/\p{L}/gu);
      const isLeftward = this.language.isRightToLeft ? leftward > 0 : 2 * leftward > all;
      if (all > 0) block.dir = isLeftward ? "rtl" : "ltr";
    }
    return element("div", { class: "prose" }, ...blocks);
  }

  private help(): HTMLElement {
    const help = this.prose(this.language.words.help);
    help.classList.add("help");
    return help;
  }

  private choice({ question }: Choice, take: () => void): HTMLElement {
    return element("li", {}, button("", take, element("bdi", {}, question), icon("chevron")));
  }

  private noneOfThese(): HTMLElement {
    const none = button("pill", () => this.listener.giveOpinion(false), this.word("span", "none"));
    return element("div", { id: "opinion" }, none);
  }

  private opinion(helped: boolean | null): HTMLElement {
    const row = element("div", { id: "opinion", tabindex: "-1" });
    const say = (opinion: boolean, word: Word): HTMLElement =>
      button("pill", () => this.listener.giveOpinion(opinion), this.word("span", word));
    if (helped === null) {
      row.setAttribute("role", "group");
      row.setAttribute("aria-labelledby", "helped");
      row.append(this.word("p", "helped", { id: "helped" }), say(true, "yes"), say(false, "no"));
    } else if (helped) {
      row.append(icon("tick"), this.word("p", "thanks"));
    } else {
      row.append(this.word("p", "sorry"), " ", this.help());
    }
    return row;
  }

  private word(tag: "h2" | "p" | "span", word: Word, attributes = {}): HTMLElement {
    const { words, wordsTag } = this.language;
    return element(tag, { lang: wordsTag, ...attributes }, words[word]);
  }
}
