// Shows an answer's simple Markdown. Whatever else it holds, HTML included, stays text.

import { type Child, element } from "./dom.ts";

/** The path in the site of each picture, as the answers name it. */
export type Pictures = Record<string, string>;

// Each span is bounded, so that a text full of unclosed marks takes no long time.
const TARGET = String.raw`\(((?:[^()\n]|\([^()\n]{0,200}\)){1,1000})\)`;
const SPAN = new RegExp(
  [
    String.raw`\\([*_\x60[\]!#|])`,
    String.raw`\x60([^\x60\n]{1,1000})\x60`,
    String.raw`(!?)\[([^[\]\n]{0,1000})\]${TARGET}`,
    String.raw`\*\*(?=\S)(.{1,1000}?\*?)(?<=\S)\*\*`,
    String.raw`(?<![\p{L}\p{N}*_])([*_])(?=[^\s*_])(.{1,1000}?)(?<=[^\s*_])\7(?![\p{L}\p{N}*_])`,
  ].join("|"),
  "gu",
);

const ITEM = /^\s*(?:[-*+•]|(\d{1,3})[.)])\s+(?=\S)/;
const HEADING = /^#{1,6}\s+(?=\S)/;
const FENCE = /^\s*`{3,}[^`]*$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** A line of fewer characters was not broken for want of room. */
const FULL_LINE = 50;

function picture(description: string, name: string, pictures: Pictures): Child {
  const src = Object.hasOwn(pictures, name) ? pictures[name] : undefined;
  return src === undefined ? description : element("img", { src, alt: description });
}

/** A kiosk must not leave its page, so a link shows an address that could be typed elsewhere. */
function link(words: Child[], target: string): Child[] {
  const address = /^(?:https?:\/\/|mailto:|tel:)(\S+)/.exec(target)?.[1];
  const isShown = words.some((own) => typeof own === "string" && own.includes(address ?? ""));
  if (address === undefined || isShown) return words;
  return [...words, " (", element("bdi", {}, address), ")"];
}

function spans(text: string, pictures: Pictures): Child[] {
  const children: Child[] = [];
  let done = 0;
  for (const match of text.matchAll(SPAN)) {
    const [whole, escaped, code, bang, words = "", target, strong, , emphasis = ""] = match;
    children.push(text.slice(done, match.index));
    done = match.index + whole.length;
    if (escaped !== undefined) children.push(escaped);
    else if (code !== undefined) children.push(element("code", {}, code));
    else if (target !== undefined && bang) children.push(picture(words, target, pictures));
    else if (target !== undefined) children.push(...link(spans(words, pictures), target));
    else if (strong !== undefined) children.push(element("strong", {}, ...spans(strong, pictures)));
    else children.push(element("em", {}, ...spans(emphasis, pictures)));
  }
  return [...children, text.slice(done)].filter((child) => child !== "");
}

function table([head = "", , ...rows]: string[], pictures: Pictures): HTMLElement {
  const row = (line: string, tag: "th" | "td"): HTMLElement => {
    const cells = line.replace(/^\s*\||\|\s*$/g, "").split(/(?<!\\)\|/);
    const cell = (text: string): HTMLElement =>
      element(text.trim() ? tag : "td", {}, ...spans(text.trim(), pictures));
    return element("tr", {}, ...cells.map(cell));
  };
  return element("table", {}, row(head, "th"), ...rows.map((line) => row(line, "td")));
}

function list(lines: string[], pictures: Pictures): HTMLElement {
  const start = ITEM.exec(lines[0] ?? "")?.[1];
  const items: string[] = [];
  for (const line of lines) {
    items.push(ITEM.test(line) ? line.replace(ITEM, "") : `${items.pop() ?? ""} ${line.trim()}`);
  }
  const children = items.map((item) => element("li", {}, ...spans(item, pictures)));
  return start ? element("ol", { start }, ...children) : element("ul", {}, ...children);
}

/** A cell's line breaks are meant, but a manual's, in the middle of its sentences, are not. */
function joined(lines: string[]): string {
  const isFull = (line = ""): boolean => line.length >= FULL_LINE;
  const isWrapped = lines.some((line, at) => /^\p{Ll}/u.test(line) && isFull(lines[at - 1]));
  const ended = lines.map((line) => line + (isWrapped && isFull(line) ? " " : "\n"));
  return ended.join("").trimEnd();
}

/** The blocks of `text`. */
export function markdown(text: string, pictures: Pictures): HTMLElement[] {
  const lines = text.split(/\r\n|\r|\n/);
  const blocks: HTMLElement[] = [];
  let at = 0;
  /** The line at hand, and those after it that `belong`. */
  const take = (belong: (line: string, place: number) => boolean): string[] => {
    const start = at++;
    while (at < lines.length && belong(lines[at] ?? "", at)) at++;
    return lines.slice(start, at);
  };
  const startsTable = (place: number): boolean => TABLE_RULE.test(lines[place + 1] ?? "");
  const isPlain = (line: string, place: number): boolean =>
    line.trim() !== "" &&
    ![ITEM, HEADING, FENCE].some((mark) => mark.test(line)) &&
    !startsTable(place);
  while (at < lines.length) {
    const first = lines[at] ?? "";
    if (first.trim() === "") {
      at++;
    } else if (FENCE.test(first)) {
      const code = take((line) => !FENCE.test(line)).slice(1);
      blocks.push(element("pre", {}, code.join("\n")));
      at++;
    } else if (HEADING.test(first)) {
      blocks.push(element("h3", {}, ...spans(first.replace(HEADING, ""), pictures)));
      at++;
    } else if (ITEM.test(first)) {
      const isNumbered = (line: string): boolean => /^\s*\d/.test(line);
      const belongs = (line: string): boolean =>
        /^(?:\s+\S|\p{Ll})/u.test(line) ||
        (ITEM.test(line) && isNumbered(line) === isNumbered(first));
      blocks.push(list(take(belongs), pictures));
    } else if (startsTable(at)) {
      blocks.push(
        table(
          take((line) => line.includes("|")),
          pictures,
        ),
      );
    } else {
      blocks.push(element("p", {}, ...spans(joined(take(isPlain)), pictures)));
    }
  }
  return blocks;
}
