// The Review tab: what visitors asked in vain.

import { fileButton, take } from "./adding.ts";
import { button, Progress, tell } from "./controls.ts";
import { giveAnswer, type Questions, settle, writeAnswer } from "./decisions.ts";
import { useDevice } from "./device.ts";
import { type Child, fill, h, heading, notice, option, row, stack, words } from "./dom.ts";
import { get, loader, overview, post } from "./server.ts";
import type { Answer, Group, Likely, Misses } from "./types.ts";
import { sheetAddress, type View } from "./view.ts";
import { counted, percent, sentence } from "./wording.ts";

const SHOWN_WORDINGS = 6;

function outcome({ declined, offered, unhelpful }: Group): string {
  const parts = [
    declined > 0 && `${declined} got no answer`,
    offered > 0 && `${offered} got choices`,
    unhelpful > 0 && `${unhelpful} said that the answer did not help`,
  ];
  return parts.filter(Boolean).join(" · ");
}

async function editAnswer(label: string): Promise<void> {
  const place = (await get<Answer[]>("answers")).find((own) => own.label === label)?.place;
  if (!place) throw new Error("no sheet has that answer now");
  location.hash = sheetAddress(place);
}

function groupCard(group: Group): HTMLElement {
  const [first, ...others] = group.wordings;
  const boxes = others.slice(0, SHOWN_WORDINGS).map((wording) => {
    return { wording, box: h("input", { type: "checkbox", checked: wording.is_alike }) };
  });
  const chosen = (): Questions => {
    const ticked = boxes.filter(({ box }) => box.checked).map(({ wording }) => wording);
    return [first, ...ticked].map(({ question, language }) => [question, language]);
  };
  const proposal = ({ answer, row: about, text, taps, is_given }: Likely): Node => {
    const add = (): Promise<void> => settle(chosen(), { kind: "answer", answer, row: about });
    const reason =
      taps > 0 ? `Tapped by ${counted(taps, "visitor")}` : is_given && "The draft gives this";
    return h(
      "li",
      {},
      h("div", {}, reason && h("span", { class: "badge good" }, reason), words(text, "details")),
      button("Add to this answer", add, taps > 0 ? "primary" : ""),
    );
  };
  const { rejected, place } = group;
  const ticks = boxes.map(({ wording, box }) => {
    return option(
      box,
      h("span", {}, words(wording.question), wording.count > 1 && ` ×${wording.count}`),
    );
  });
  return h(
    "article",
    { class: "card miss" },
    h(
      "div",
      { class: "asked" },
      h("span", { class: "count" }, `${group.count}×`),
      h(
        "div",
        {},
        h("h2", { tabindex: -1 }, words(first.question)),
        h("small", {}, outcome(group)),
      ),
    ),
    ticks.length > 0 && h("fieldset", {}, h("legend", {}, "Also asked as"), ...ticks),
    rejected &&
      notice(
        "warning",
        h("span", {}, "The answer was: ", words(rejected.text)),
        button("Edit that answer", () => editAnswer(rejected.answer)),
      ),
    !place &&
      group.likely.length > 0 &&
      h("ul", { class: "likely" }, ...group.likely.map(proposal)),
    row(
      place && h("a", { href: sheetAddress(place) }, "This question is in your sheet"),
      !place &&
        button(group.likely.length > 0 ? "Another answer…" : "Choose an answer…", () =>
          giveAnswer(chosen()),
        ),
      !place && button("New answer…", () => writeAnswer(chosen())),
      !place && button("Decline it", () => settle(chosen(), { kind: "decline" })),
      button("Set aside", () => settle(chosen(), { kind: "set-aside" }), "quiet end"),
    ),
  );
}

function figures({ review }: Misses): HTMLElement {
  const { questions, answered, settled, days } = review;
  const format = new Intl.DateTimeFormat("en-GB", {
    day: "numeric",
    month: "short",
    timeZone: "UTC",
  });
  const [from, to] = (days ?? []).map((day) => Date.parse(day));
  const span =
    from && to && from <= to
      ? `, ${format.formatRange(from, to).replace(/\s/g, "\u00a0").replace("\u00a0–\u00a0", "–")}`
      : "";
  const tile = (value: string, name: string): Node =>
    h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h(
    "dl",
    { class: "figures" },
    tile(questions.toLocaleString("en"), `asked${span}`),
    tile(percent(answered / Math.max(1, questions)), "answered at once"),
    tile((questions - answered - settled).toLocaleString("en"), "left to review"),
  );
}

function noLog(): HTMLElement {
  const isOn = overview().settings?.screen?.log === true;
  const first = isOn
    ? "The log is on. Publish, and let visitors use the kiosk."
    : h(
        "span",
        {},
        "Turn the log on in ",
        h("a", { href: "#settings" }, "Settings"),
        ", and publish.",
      );
  const steps = [
    first,
    "After a week, hold the kiosk's title for three seconds, and download the log.",
    "Drop that file here.",
  ];
  return h(
    "div",
    { class: "dropzone" },
    h("strong", {}, "No log yet"),
    h("ol", {}, ...steps.map((step) => h("li", {}, step))),
  );
}

function logList(logs: string[]): Child {
  const item = (name: string): Node => {
    const forget = (): Promise<void> =>
      post("forget-log", { name }).then(() => tell(`Deleted ${name}.`, true));
    return h("li", {}, words(name), button("Delete", forget, "quiet danger", `Delete ${name}`));
  };
  const summary = h("summary", {}, counted(logs.length, "log"));
  return (
    logs.length > 0 && h("details", {}, summary, h("ul", { class: "lines" }, ...logs.map(item)))
  );
}

export function reviewView(): View {
  const [top, list, bottom] = [stack(), stack(), stack()];
  const progress = new Progress();
  // A card stays as it is while its misses do, so that nothing moves under the pointer.
  let cards = new Map<string, HTMLElement>();
  // The first draft brings its own likely answers.
  let hasDraft = false;

  function show(misses: Misses | Error): void {
    if (misses instanceof Error) {
      fill(top, notice("error", sentence(misses.message)));
      return;
    }
    const { review, logs, faults, pending } = misses;
    const focused = [...cards.values()].findIndex((own) => own.matches(":focus-within"));
    const kept = cards;
    cards = new Map();
    for (const group of review.groups) {
      const key = JSON.stringify([group.wordings, group.place, hasDraft]);
      cards.set(key, kept.get(key) ?? groupCard(group));
    }
    for (const [key, element] of kept) if (!cards.has(key)) element.remove();
    const elements = [...cards.values()];
    elements.forEach((element, index) => {
      if (list.children[index] !== element)
        list.insertBefore(element, list.children[index] ?? null);
    });
    if (document.activeElement === document.body) elements[focused]?.querySelector("h2")?.focus();
    const done = h(
      "span",
      {},
      "Nothing is left to review. ",
      h("a", { href: "#publish" }, "Publish"),
      " to put your changes to work.",
    );
    fill(
      top,
      ...faults.map((fault) => notice("error", sentence(fault))),
      logs.length > 0 ? figures(misses) : noLog(),
      pending > 0 &&
        h(
          "small",
          {},
          "To decline teaches the kiosk not to answer. To set aside only hides the question here.",
        ),
      logs.length > 0 && pending === 0 && notice("good", done),
    );
    const more = pending - review.groups.length;
    fill(
      bottom,
      more > 0 && h("p", { class: "muted" }, `${more} rarer ones will follow.`),
      logList(logs),
    );
  }

  const load = loader(() => get<Misses>("review"), show);
  const title = heading(
    "Review",
    "What visitors asked in vain, the commonest first.",
    fileButton("Add a log", (files) => take(files, { log: "" })),
    button("Fetch from a device…", () => useDevice("fetch")),
  );
  return {
    element: h("div", { class: "view" }, title, progress.element, top, list, bottom),
    update({ stamp, draft, jobs }) {
      hasDraft = draft.preview !== null;
      load(`${stamp} ${String(hasDraft)}`);
      progress.show(jobs.find((job) => job.kind === "device"));
    },
  };
}
