// Keeps the log in the browser's storage. The pipeline's `deliver::log` defines a record.

import type { Choice, Engine, Reply } from "../engine/engine.ts";

type Logged = Pick<Choice, "answer" | "row">;

export interface LogRecord {
  day: string;
  question: string;
  button: boolean;
  outcome: "answer" | "choices" | "declined";
  answer: string | null;
  row: string | null;
  choices: Logged[];
  picked: Logged | null;
  helped: boolean | null;
  language: string;
  content_version: string;
}

/** Every page from a file shares one storage, so each folder has a key of its own. */
const KEY = `hcnn-log:${location.pathname.replace(/index\.html$/, "")}`;

/** The stored records, oldest first, each as its line. Throws where the browser allows no storage. */
export function storedLines(): string[] {
  return (localStorage.getItem(KEY) ?? "").split("\n").filter(Boolean);
}

/**
 * Notes that the page has started, and gives whether its storage has ever outlasted the browser.
 * A private window's does not, and no page can tell in any other way.
 */
export function hasLasted(): boolean {
  const key = `${KEY}:started`;
  if (sessionStorage.getItem(key) === null) {
    localStorage.setItem(key, localStorage.getItem(key) === null ? "once" : "again");
    sessionStorage.setItem(key, "");
  }
  return localStorage.getItem(key) === "again";
}

/** Erases `lines`, and keeps any that came since. */
export function erase(lines: string[]): void {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  const isKept = (line: string): boolean => {
    const count = counts.get(line) ?? 0;
    counts.set(line, count - 1);
    return count <= 0;
  };
  store(storedLines().filter(isKept));
}

/** Where the storage is full, the oldest lines make room. */
function store(lines: string[]): void {
  try {
    localStorage.setItem(KEY, lines.join("\n"));
  } catch (error) {
    if (lines.length <= 1) throw error;
    store(lines.slice(Math.ceil(lines.length / 8)));
  }
}

export class Log {
  /** This visitor's last record, which a pick or an opinion may still add to. */
  private last: { record: LogRecord; choices: Choice[] } | null = null;

  constructor(
    private readonly engine: Engine,
    private readonly mostRecords: number,
  ) {}

  /** Notes a turn. One that takes a choice, by its button or in words, is a pick. */
  note(question: string, isButton: boolean, reply: Reply): void {
    const taken = this.last?.choices.find(
      ({ answer, row }) => answer === reply.answer && row === reply.row,
    );
    if (taken) this.amend({ picked: { answer: taken.answer, row: taken.row } });
    // A guess settles the question that it was offered for. A follow-up is a new question.
    if (taken && this.last?.record.outcome === "choices") {
      this.last.choices = [];
      return;
    }
    const record: LogRecord = {
      day: new Date().toISOString().slice(0, 10),
      question: this.engine.mask(taken?.question ?? question),
      button: isButton || taken !== undefined,
      outcome: reply.answer !== null ? "answer" : reply.choices.length ? "choices" : "declined",
      answer: reply.answer,
      row: reply.row,
      choices: reply.choices.map(({ answer, row }) => ({ answer, row })),
      picked: null,
      helped: null,
      language: reply.language,
      content_version: this.engine.description.content_version,
    };
    this.last = { record, choices: reply.choices };
    this.change((lines) => lines.push(JSON.stringify(record)));
  }

  noteOpinion(helped: boolean): void {
    this.amend({ helped });
    // After "None of these", no later answer is a pick.
    if (this.last?.record.outcome === "choices") this.last = null;
  }

  /** For the next visitor. */
  reset(): void {
    this.last = null;
  }

  private amend(fields: Partial<LogRecord>): void {
    if (!this.last) return;
    const before = JSON.stringify(this.last.record);
    const after = JSON.stringify(Object.assign(this.last.record, fields));
    this.change((lines) => {
      const place = lines.lastIndexOf(before);
      if (place >= 0) lines[place] = after;
    });
  }

  private change(edit: (lines: string[]) => unknown): void {
    try {
      const lines = storedLines();
      edit(lines);
      store(lines.slice(-this.mostRecords));
    } catch (error) {
      // The visitor still gets an answer. The staff's panel says what is wrong.
      console.warn("The log cannot be kept:", error);
    }
  }
}
