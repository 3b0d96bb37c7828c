// What publishing would change, and how the tests fare.

import { card, type Child, h, words } from "./dom.ts";
import type { Comparison, Difference, Profile, Said, TestResult } from "./types.ts";
import { sheetAddress } from "./view.ts";
import { counted, percent } from "./wording.ts";

const SHOWN = 100;

/** A longer list starts folded. */
const UNFOLDED = 8;

const ITEMS: Record<Difference["item"], string> = {
  answer: "Answers",
  translation: "Translations",
  row: "Directory",
  question: "Questions",
  trigger: "Phrases that always give an answer",
  choice: "Choices",
  synonym: "Synonyms",
  setting: "Settings and pictures",
};

const STANDINGS = {
  broken: ["error", "Broken"],
  failing: ["warning", "Fails"],
  fixed: ["good", "Fixed"],
} as const;

export function size(bytes: number): string {
  return `${Math.ceil(bytes / 1024).toLocaleString("en")} KiB`;
}

function list<T>(title: string, items: T[], draw: (item: T) => Child[]): Child {
  const lines = items.slice(0, SHOWN).map((item) => h("li", {}, ...draw(item)));
  const more = items.length > SHOWN && h("li", {}, h("span"), `and ${items.length - SHOWN} more`);
  const summary = h("summary", {}, `${title} (${items.length})`);
  const body = h("ul", { class: "changes" }, ...lines, more);
  return items.length > 0 && h("details", { open: items.length <= UNFOLDED }, summary, body);
}

function badge(kind: string, text: string): Node {
  return h("span", { class: `badge ${kind}` }, text);
}

/** `text`, with a mark from the first to the last word in which it differs from `other`. */
function marked(text: string, other: string | null): Node {
  if (other === null) return words(text);
  const [own, theirs] = [text.split(/(\s+)/), other.split(/(\s+)/)];
  const most = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && own[start] === theirs[start]) start++;
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from: number, to?: number): string => own.slice(from, to).join("");
  const stop = own.length - end;
  return h("bdi", {}, part(0, start), h("mark", {}, part(start, stop)), part(stop));
}

function difference({ item, name, old, new: now }: Difference): Child[] {
  const mark =
    old === null
      ? badge("good", "Added")
      : now === null
        ? badge("error", "Removed")
        : badge("", "Changed");
  const lead = (item === "question" || item === "trigger") && "Gets: ";
  const texts = [
    old && h("del", {}, lead, marked(old, now)),
    now && h("ins", {}, lead, marked(now, old)),
  ];
  return [mark, h("div", {}, words(name, "lead"), ...texts)];
}

function figures(old: Profile | null, now: Profile): Node {
  const tile = (name: string, value: (profile: Profile) => string): Node => {
    const before = old && value(old) !== value(now) && h("small", {}, `was ${value(old)}`);
    return h("div", {}, h("dt", {}, name), h("dd", {}, value(now), " ", before));
  };
  return h(
    "dl",
    { class: "figures" },
    tile("answers", (own) => own.answers.toLocaleString("en")),
    tile("in size", (own) => size(own.size_bytes)),
    tile("threshold to answer", (own) => percent(own.threshold)),
    tile("threshold for choices", (own) =>
      own.choice_threshold === null ? "–" : percent(own.choice_threshold),
    ),
  );
}

export function changesCard({ since, old, new: now, differences, replies }: Comparison): Node {
  const title = since
    ? `Changes since version ${since}`
    : old
      ? "Changes since the last model"
      : "The first version";
  const lists = Object.entries(ITEMS).map(([item, name]) => {
    return list(
      name,
      differences.filter((own) => own.item === item),
      difference,
    );
  });
  const logged = list("Logged questions that get another answer", replies?.changes ?? [], (own) => {
    return difference({
      item: "question",
      name: own.question,
      old: own.old ?? "no answer",
      new: own.new ?? "no answer",
    });
  });
  return card(title, figures(old, now), ...lists, logged);
}

function result(own: TestResult): Child[] {
  const said = (answer: Said | null): Node =>
    words(answer ? (answer.text ?? answer.label) : "no answer");
  const [kind, name] = STANDINGS[own.standing];
  const got = own.got === null && own.choices.length > 0 ? "only choices" : said(own.got);
  return [
    badge(kind, name),
    h(
      "div",
      {},
      h("a", { href: sheetAddress(own), class: "lead" }, words(own.question)),
      own.standing !== "fixed" && h("p", {}, h("i", {}, "Expected "), said(own.expected)),
      h("p", {}, h("i", {}, "Got "), got),
    ),
  ];
}

export function testsCard({ tests }: Comparison): Node {
  if (!tests) {
    const how =
      "There are none yet. Try a question that matters, and press “Keep as a test”. No later version can then get it wrong.";
    return card("Tests", h("p", {}, how));
  }
  const summary = h("p", {}, `${tests.passed} of ${counted(tests.total, "test")} passed.`);
  const lines = tests.results.slice(0, SHOWN).map((own) => h("li", {}, ...result(own)));
  return card("Tests", summary, lines.length > 0 && h("ul", { class: "changes" }, ...lines));
}
