// The typed wrapper of `core/wasm`. It knows nothing of pages, and runs in Node too.

/** An answer that the visitor may pick. */
export interface Choice {
  answer: string;
  row: string | null;
  /** What to show on its button. */
  question: string;
}

/** The fields of `trainer ask --json`. */
export interface Reply {
  /** The answer's label, or null when the model offers choices or declines. */
  answer: string | null;
  /** What to show the visitor, above any choices. */
  text: string;
  confidence: number;
  /** The three best guesses for a question's words. A reply to a button has none. */
  top: { answer: string; probability: number }[];
  row: string | null;
  language: string;
  /** The answer's own question, which small talk lacks. It shows a visitor when it is not theirs. */
  understood: string | null;
  /** Whether the place is open when asked about, or else now; null without hours or a time. */
  open: boolean | null;
  /** What is offered in place of an answer, or else a second question and the follow-ups. */
  choices: Choice[];
  /** The part of a passage's text that answers best, if one stands out. */
  sentence?: string;
}

export interface Description {
  content_version: string;
  answers: number;
  size_bytes: number;
  /** The codes of the model's languages, the sheet's own first. */
  languages: string[];
}

interface Exports {
  memory: WebAssembly.Memory;
  hcnn_reserve(length: number): number;
  hcnn_open(): void;
  hcnn_ask(): void;
  hcnn_pick(place: number): void;
  hcnn_give(labelLength: number, isTrial: boolean): void;
  hcnn_complete(): void;
  hcnn_pick_completion(place: number): void;
  hcnn_understood(): void;
  hcnn_set_language(): void;
  hcnn_set_time(): void;
  hcnn_reset(): void;
  hcnn_mask(): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One model, and the conversation of one visitor with it. */
export class Engine {
  readonly description: Description;

  private constructor(
    private readonly exports: Exports,
    private readonly written: number[],
    model: Uint8Array,
  ) {
    const opened = this.call(model, () => exports.hcnn_open()) as Description | { error: string };
    if ("error" in opened) throw new Error(opened.error);
    this.description = opened;
  }

  /**
   * Starts the module `wasm` on what `trainer export` wrote. Rejects a damaged model, with the cause.
   * @internal
   */
  static async load(wasm: BufferSource, model: Uint8Array): Promise<Engine> {
    const written: number[] = [];
    const write = (start: number, length: number): void => {
      for (const byte of new Uint8Array(exports.memory.buffer, start, length)) written.push(byte);
    };
    const { instance } = await WebAssembly.instantiate(wasm, { hcnn: { write } });
    const exports = instance.exports as unknown as Exports;
    return new Engine(exports, written, model);
  }

  /** Replies to a question, which follows on from the last unless `reset` came between. */
  ask(question: string): Reply {
    return this.call(question, () => this.exports.hcnn_ask()) as Reply;
  }

  /** Replies to the last reply's choice at `place`, from 0. */
  pick(place: number): Reply | null {
    return this.call("", () => this.exports.hcnn_pick(place)) as Reply | null;
  }

  /** Gives an answer by its label. One that uses a table needs a row. */
  give(answer: string, row: string | null = null): Reply | null {
    return this.labelled(answer, row, false);
  }

  /** Whether `give` would give it today. The conversation stays where it is. */
  has(answer: string, row: string | null = null): boolean {
    return this.labelled(answer, row, true) !== null;
  }

  /** Up to three whole questions for the start of one. The conversation stays where it is. */
  complete(typed: string): Pick<Reply, "choices" | "language"> {
    const { choices, language } = this.call(typed, () => this.exports.hcnn_complete()) as Reply;
    return { choices, language };
  }

  /** Replies to the one at `place` among those that `complete` last gave. */
  pickCompletion(place: number): Reply | null {
    return this.call("", () => this.exports.hcnn_pick_completion(place)) as Reply | null;
  }

  /** The last answer with its own question, which tells the visitor how theirs was understood. */
  understood(): Choice | null {
    return this.call("", () => this.exports.hcnn_understood()) as Choice | null;
  }

  /** Fixes the language, or with null has it detected. Returns the last reply in that language. */
  setLanguage(code: string | null): Reply {
    const reply = this.call(code ?? "", () => this.exports.hcnn_set_language()) as Reply | null;
    if (reply) return reply;
    const known = this.description.languages.join(", ");
    throw new RangeError(`the model has no language "${code ?? ""}"; choose from ${known}`);
  }

  /**
   * Sets the time for opening hours and dated answers, as this computer's zone has it. Call it before
   * each question. With null, or a time before the model was built, every answer exists and is its
   * plain text. Returns the last reply at that time.
   */
  setTime(now: Date | null): Reply {
    const shifted = now && new Date(now.getTime() - 60_000 * now.getTimezoneOffset());
    // An invalid date has null for its JSON.
    const local = (shifted?.toJSON() ?? "").slice(0, "2027-03-14T15:00".length);
    return this.call(local, () => this.exports.hcnn_set_time()) as Reply;
  }

  /** Forgets the visitor, but keeps the time, and a language that was fixed. */
  reset(): void {
    this.call("", () => this.exports.hcnn_reset());
  }

  /** What a log may keep of a question: no long numbers and no e-mail addresses. */
  mask(question: string): string {
    return this.call(question, () => this.exports.hcnn_mask()) as string;
  }

  private labelled(answer: string, row: string | null, isTrial: boolean): Reply | null {
    const give = (): void => this.exports.hcnn_give(encoder.encode(answer).length, isTrial);
    return this.call(answer + (row ?? ""), give) as Reply | null;
  }

  private call(input: string | Uint8Array, run: () => void): unknown {
    const bytes = typeof input === "string" ? encoder.encode(input) : input;
    const start = this.exports.hcnn_reserve(bytes.length);
    if (start === 0) throw new RangeError(`there is no memory for ${bytes.length} bytes`);
    new Uint8Array(this.exports.memory.buffer).set(bytes, start);
    this.written.length = 0;
    run();
    return JSON.parse(decoder.decode(Uint8Array.from(this.written)));
  }
}
