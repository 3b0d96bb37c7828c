// The parts of the screen that every view shares: the name, the languages and the notice.

import { button, byId, element, type Icon, icon } from "./dom.ts";
import type { Language, Site, Word } from "./site.ts";

/** What a language calls itself. */
function ownName(tag: string): string {
  try {
    const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
    return name.charAt(0).toLocaleUpperCase(tag) + name.slice(1);
  } catch {
    return tag;
  }
}

function marked(attribute: string): [HTMLElement, string][] {
  const found = document.querySelectorAll<HTMLElement>(`[${attribute}]`);
  return Array.from(found, (own) => [own, own.getAttribute(attribute) ?? ""]);
}

export class Frame {
  private readonly switches = new Map<Language, HTMLElement>();

  constructor(site: Site, choose: (language: Language) => void) {
    for (const [own, name] of marked("data-icon")) own.prepend(icon(name as Icon));
    if (site.logo !== null) {
      Object.assign(byId("logo", HTMLImageElement), { src: site.logo, hidden: false });
    }
    for (const language of site.languages) {
      const name = element("span", {}, ownName(language.tag));
      const choice = button("", () => choose(language), name);
      // A phone has room only for this.
      choice.dataset.code = language.tag;
      choice.lang = language.tag;
      this.switches.set(language, choice);
    }
    const switches = byId("languages", HTMLElement);
    switches.append(...this.switches.values());
    switches.hidden = this.switches.size < 2;
    byId("notice", HTMLElement).hidden = site.logRecords === 0;
    for (const part of document.querySelectorAll<HTMLElement>("header, #column")) {
      part.hidden = false;
    }
  }

  setLanguage(language: Language): void {
    const { words, wordsTag, tag, isRightToLeft } = language;
    Object.assign(document.documentElement, { lang: tag, dir: isRightToLeft ? "rtl" : "ltr" });
    document.title = words.title;
    for (const [own, word] of marked("data-word")) {
      Object.assign(own, { textContent: words[word as Word], lang: wordsTag });
    }
    for (const [own, word] of marked("data-label")) {
      own.setAttribute("aria-label", words[word as Word]);
    }
    for (const [own, choice] of this.switches) {
      choice.setAttribute("aria-pressed", String(own === language));
    }
  }
}
