// Marks a sentence in a text that is already laid out.

import { element } from "./dom.ts";

/** Marks the first occurrence of `sentence` in `prose`. Spaces do not count, as layout changes them. */
export function mark(prose: HTMLElement, sentence: string): void {
  const walker = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const bare = (text: string): string => text.replace(/\s/g, "");
  let before = bare(prose.textContent).indexOf(bare(sentence));
  let left = before < 0 ? 0 : bare(sentence).length;
  for (const node of nodes) {
    const places = Array.from(node.data.matchAll(/\S/g), (letter) => letter.index);
    const own = places.slice(before, before + left);
    const [first, last] = [own[0], own.at(-1)];
    if (first !== undefined && last !== undefined) {
      const range = new Range();
      range.setStart(node, before > 0 ? first : 0);
      range.setEnd(node, left > own.length ? node.length : last + 1);
      range.surroundContents(element("mark", {}));
    }
    before = Math.max(0, before - places.length);
    left -= own.length;
  }
}
