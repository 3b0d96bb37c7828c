// Why the draft replied as it did, and what the keeper can do about it.

import { button, tell } from "./controls.ts";
import { giveAnswer, type Questions, settle, writeAnswer } from "./decisions.ts";
import { type Child, h, row, words } from "./dom.ts";
import { post } from "./server.ts";
import type { Asked, Why } from "./types.ts";
import { sheetAddress } from "./view.ts";
import { percent } from "./wording.ts";

/** A word with less than this share of the strongest one's weight is not marked. */
const LEAST_WEIGHT = 0.25;
const LEAST_SHARE = 0.01;
const SHOWN_WORDS = 8;

function reason({ reply, threshold, listed, trigger }: Why, isFollowUp: boolean): Child[] {
  const verb = reply.answer
    ? "Answered"
    : reply.choices.length > 0
      ? "Offered choices"
      : "Declined";
  const lead = h("b", {}, `${verb}. `);
  if (trigger) return [lead, "It has the phrase “", words(trigger), "” of the always column."];
  if (listed)
    return [
      lead,
      h("a", { href: sheetAddress(listed) }, "This very question"),
      " is in your sheet.",
    ];
  if (reply.confidence === 1) {
    return [
      lead,
      isFollowUp ? "A name, or the question before, settled it." : "A name or a phrase settled it.",
    ];
  }
  if (reply.confidence === 0) {
    return [
      lead,
      reply.choices.length > 0
        ? "It could mean several things."
        : "It knows too few of these words.",
    ];
  }
  return [
    lead,
    `It is ${percent(reply.confidence)} sure, and needs ${percent(threshold)} to answer.`,
  ];
}

/** One that `isRebuilt` is of a newer draft than the one that was asked. */
export function explanation(asked: Asked, why: Why, isRebuilt: boolean): Child[] {
  const { explanation: influences, top, answer, choices, confidence } = why.reply;
  const strongest = Math.max(...influences.map((own) => Math.abs(own.weight)));
  const named = (sign: number, label: string): Child => {
    const own = influences.filter(({ weight }) => sign * weight > LEAST_WEIGHT * strongest);
    const chips = own
      .slice(0, SHOWN_WORDS)
      .map(({ word }) => words(word, `badge ${sign > 0 ? "good" : "error"}`));
    return chips.length > 0 && h("span", {}, h("i", {}, label), ...chips);
  };
  const guesses = top.map(({ answer: label, probability }, index) => {
    const bar = h("span", { class: "share" }, percent(probability));
    bar.style.setProperty("--share", percent(probability));
    return probability >= LEAST_SHARE && h("li", {}, bar, words(why.texts[index] ?? label));
  });
  const questions: Questions = [[asked.question, asked.language]];
  const keep = async (): Promise<void> => {
    tell(`Added a test to ${await post<string>("test", asked)}.`, true);
  };
  const isScored = confidence > 0 && !why.trigger;
  return [
    h("h2", {}, isRebuilt ? "After the change: " : "Why: ", words(asked.question)),
    h("p", {}, ...reason(why, asked.before.length > 0)),
    isScored &&
      h("p", { class: "influences" }, named(1, "For the best guess"), named(-1, "Against")),
    isScored && h("ol", { class: "guesses", "aria-label": "Best guesses" }, ...guesses),
    row(
      (answer !== null || choices.length === 0) && button("Keep as a test", keep),
      !why.listed && button(answer ? "Wrong answer…" : "Its answer…", () => giveAnswer(questions)),
      !why.listed && !answer && button("New answer…", () => writeAnswer(questions)),
      !why.listed && answer && button("Decline it", () => settle(questions, { kind: "decline" })),
    ),
  ];
}
