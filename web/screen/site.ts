// What `trainer export` puts in the page. The pipeline's `deliver::web` is its other half.

import { type Choice, Engine } from "../engine/engine.ts";
import { byId } from "./dom.ts";

export type Word =
  | "title"
  | "welcome"
  | "field"
  | "another"
  | "ask"
  | "clear"
  | "restart"
  | "suggestions"
  | "tiles"
  | "helped"
  | "yes"
  | "no"
  | "thanks"
  | "none"
  | "sorry"
  | "help"
  | "idle"
  | "notice"
  | "keyboard"
  | "space"
  | "erase"
  | "more-keys"
  | "language";

export interface Language {
  /** What the model calls it. */
  code: string;
  /** What it is to a browser. */
  tag: string;
  isRightToLeft: boolean;
  words: Record<Word, string>;
  /** The language of `words`, which is English where there are none in this one. */
  wordsTag: string;
  tiles: Choice[];
  /** Layers of rows, with a character for each key; null where the system's keyboard is used. */
  keys: { layers: string[][] } | null;
}

export type Colour = readonly [red: number, green: number, blue: number];

export interface Site {
  colour: Colour;
  logo: string | null;
  /** Zero for never. */
  idleSeconds: number;
  suggests: boolean;
  /** Zero when the log is off. */
  logRecords: number;
  logPin: string | null;
  languages: [Language, ...Language[]];
  /** The path in the site of each picture, as the answers name it. */
  pictures: Record<string, string>;
  engine: string;
  model: string;
}

export function readSite(): Site {
  return JSON.parse(byId("site", HTMLScriptElement).text) as Site;
}

export async function loadEngine(site: Site): Promise<Engine> {
  return Engine.load(await unpacked(site.engine), await unpacked(site.model));
}

/** Undoes the pipeline's base 85, and then gzip. */
async function unpacked(text: string): Promise<Uint8Array<ArrayBuffer>> {
  const digits = new TextEncoder().encode(text.replaceAll("!", "<").replaceAll("#", "\\"));
  const zipped = new Uint8Array(Math.floor((4 * digits.length) / 5));
  for (let group = 0; 5 * group < digits.length; group++) {
    const own = digits.subarray(5 * group, 5 * group + 5);
    const number = own.reduceRight((high, digit) => 85 * high + digit - "(".charCodeAt(0), 0);
    for (let at = 0; at < own.length - 1; at++) zipped[4 * group + at] = number >>> (8 * at);
  }
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
