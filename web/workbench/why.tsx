// Why the draft replied as it did, and what the keeper can do about it.

import { sheetAddress } from "./address.ts";
import type { Asked, Turn, Why } from "./api.ts";
import { Button, tell } from "./controls.tsx";
import { giveAnswer, settle, writeAnswer } from "./decisions.tsx";
import type { View } from "./parts.tsx";
import { post } from "./server.ts";
import { percent } from "./wording.ts";

/** A word with less than this share of the strongest one's weight is not marked. */
const LEAST_WEIGHT = 0.25;
const LEAST_SHARE = 0.01;
const SHOWN_WORDS = 8;

function reason({ reply, threshold, listed, trigger }: Why, isFollowUp: boolean): View | string {
  if (trigger)
    return (
      <>
        It has the phrase “<bdi>{trigger}</bdi>” of the always column.
      </>
    );
  if (listed)
    return (
      <>
        <a href={sheetAddress(listed)}>This very question</a> is in your sheet.
      </>
    );
  if (reply.confidence === 1)
    return isFollowUp
      ? "A name, or the question before, settled it."
      : "A name or a phrase settled it.";
  if (reply.confidence === 0)
    return reply.choices.length > 0
      ? "It could mean several things."
      : "It knows too few of these words.";
  // Rounded up, it could seem enough.
  const sure = percent(Math.floor(100 * reply.confidence) / 100);
  return `It is ${sure} sure, and needs ${percent(threshold)} to answer.`;
}

function Influences({ why, sign, label }: { why: Why; sign: number; label: string }): View {
  const all = why.reply.explanation ?? [];
  const strongest = Math.max(...all.map((own) => Math.abs(own.weight)));
  const words = all
    .filter(({ weight }) => sign * weight > LEAST_WEIGHT * strongest)
    .slice(0, SHOWN_WORDS);
  if (words.length === 0) return null;
  return (
    <span>
      <i>{label}</i>
      {words.map(({ word }, at) => (
        <bdi key={at} class={`badge ${sign > 0 ? "good" : "error"}`}>
          {word}
        </bdi>
      ))}
    </span>
  );
}

/** One that `isRebuilt` is of a newer draft than the one that was asked. */
export function Explanation({
  turn,
  why,
  isRebuilt,
}: {
  turn: Turn & Asked;
  why: Why;
  isRebuilt: boolean;
}): View {
  const { top, answer, choices, confidence } = why.reply;
  const matter = { id: `preview ${turn.question}`, questions: [turn], left: 0 };
  return (
    <>
      <h2>
        {isRebuilt ? "After the change: " : "Why: "}
        <bdi>{turn.question}</bdi>
      </h2>
      <p>
        <b>{answer ? "Answered" : choices.length > 0 ? "Offered choices" : "Declined"}. </b>
        {reason(why, turn.before.length > 0)}
      </p>
      {confidence > 0 && !why.trigger && (
        <>
          <p class="influences">
            <Influences why={why} sign={1} label="For the best guess" />
            <Influences why={why} sign={-1} label="Against" />
          </p>
          <ol class="guesses" aria-label="Best guesses">
            {top.map(
              ({ answer: label, probability }, at) =>
                probability >= LEAST_SHARE && (
                  <li key={label}>
                    <span class="share" style={{ "--share": percent(probability) }}>
                      {percent(probability)}
                    </span>
                    <bdi>{why.texts[at] ?? label}</bdi>
                  </li>
                ),
            )}
          </ol>
        </>
      )}
      <div class="actions">
        {(answer !== null || choices.length === 0) && (
          <Button act={() => post("test", turn).then(tell)}>Keep as a test</Button>
        )}
        {!why.listed && (
          <Button act={() => giveAnswer(matter)}>{answer ? "Wrong answer…" : "Its answer…"}</Button>
        )}
        {!why.listed && <Button act={() => writeAnswer(matter)}>New answer…</Button>}
        {!why.listed && (answer !== null || choices.length > 0) && (
          <Button act={() => settle(matter, { kind: "decline" })}>Decline it</Button>
        )}
      </div>
    </>
  );
}
