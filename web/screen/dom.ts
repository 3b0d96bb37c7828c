// Builds elements from text, which therefore never becomes markup.

export type Child = Node | string;

/** Each is a stroke on a grid of 24. */
const ICONS = {
  arrow: "M5 12h14M13 6l6 6-6 6",
  chevron: "M9 6l6 6-6 6",
  clear: "M6 6l12 12M18 6L6 18",
  clock: "M21 12a9 9 0 1 1-18 0a9 9 0 0 1 18 0M12 7v5l3.5 2",
  erase: "M9 5h11a1 1 0 0 1 1 1v12a1 1 0 0 1-1 1H9l-6-7zM12 9.5l5 5M17 9.5l-5 5",
  keyboard:
    "M4 5h16a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM6 9h.01M10 9h.01M14 9h.01M18 9h.01M8 12h.01M12 12h.01M16 12h.01M8 15.5h8",
  lock: "M6 11h12a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1H6a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1zM8 11V8a4 4 0 0 1 8 0v3",
  restart: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0a6.5 6.5 0 0 1 13 0M15.5 15.5L20 20",
  tick: "M5 12.5l4.5 4.5L19 7.5",
};

export type Icon = keyof typeof ICONS;

export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new TypeError(`the page has no #${id}`);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(kind: string, press: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", { type: "button", class: kind }, ...children);
  made.addEventListener("click", press);
  return made;
}

/** A time's range, "Wi-Fi", the space that French puts before a question mark, and "4 pm". */
const PHRASES = [
  String.raw`[\p{L}\p{N}:]{1,10}-[\p{L}\p{N}:]{1,10}(?: [?!:;»]| [ap]m)?`,
  String.raw`\S [?!:;»]`,
  String.raw`\d[\d:.,]{0,9} (?:[ap]\.?m|Uhr|h|min|[ck]?m|[km]?g|[%€$£])`,
];
const UNBROKEN = new RegExp(String.raw`((?:${PHRASES.join("|")})(?!\p{L}))`, "iu");

/** Keeps lines from breaking where a typesetter would not break them. */
export function typeset(root: HTMLElement): void {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts.filter((own) => !own.parentElement?.closest("pre"))) {
    const parts = text.data.split(UNBROKEN);
    const kept = parts.map((own, at) =>
      at % 2 ? element("span", { class: "unbroken" }, own) : own,
    );
    text.replaceWith(...kept);
  }
}

export function icon(name: Icon): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon", name);
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}
