// The npm package: the engine's wrapper, with the WebAssembly module inside it.

import wasm from "../../trainer/pipeline/assets/engine.wasm";
import { type Description, Engine, type Reply } from "../engine/engine.ts";

export type { Choice, Description, Engine as Conversation, Reply } from "../engine/engine.ts";

export interface Options {
  /** Reply in this language, such as "fr", and not in the question's own. */
  language?: string;
  /** The time, for opening hours and dated answers. A conversation's moves on with `setTime`. */
  now?: Date;
}

/** A name is a file's in Node, and an address elsewhere. */
async function read(source: string | URL): Promise<Uint8Array> {
  // Not an import, which a bundler would try to find for the browser.
  const host = globalThis as { process?: Partial<Pick<typeof process, "getBuiltinModule">> };
  const files = host.process?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^https?:/i.test(String(source))) return files.readFile(source);
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot fetch ${String(source)}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** What `trainer export` wrote. */
export class Model {
  private constructor(
    private readonly bytes: Uint8Array,
    private readonly engine: Engine,
  ) {}

  /** Takes a file's path, an address or the bytes. Rejects a damaged model, with the cause. */
  static async load(source: string | URL | Uint8Array | ArrayBuffer): Promise<Model> {
    const isName = typeof source === "string" || source instanceof URL;
    // A copy, as the caller's bytes may change before a conversation starts.
    const bytes = isName ? await read(source) : new Uint8Array(source).slice();
    return new Model(bytes, await Engine.load(wasm, bytes));
  }

  get description(): Description {
    return this.engine.description;
  }

  /** Replies to a question that stands alone. */
  ask(question: string, { language, now }: Options = {}): Reply {
    this.engine.setLanguage(language ?? null);
    this.engine.reset();
    this.engine.setTime(now ?? null);
    return this.engine.ask(question);
  }

  /** Starts one visitor's conversation, which holds its own copy of the model. */
  async conversation({ language, now }: Options = {}): Promise<Engine> {
    const engine = await Engine.load(wasm, this.bytes);
    engine.setLanguage(language ?? null);
    engine.setTime(now ?? null);
    return engine;
  }
}
