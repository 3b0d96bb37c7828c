// What publishing would change, and how the tests fare.

import { sheetAddress } from "./address.ts";
import type { Answer, Comparison, Difference, Item, Profile } from "./api.ts";
import { Card, Figures, type View } from "./parts.tsx";
import { counted, percent, size } from "./wording.ts";

const SHOWN = 100;

/** A longer list starts folded. */
const UNFOLDED = 8;

const ITEMS: Record<Item, string> = {
  answer: "Answers",
  translation: "Translations",
  row: "Directory",
  question: "Questions",
  trigger: "Phrases that always give an answer",
  choice: "Choices",
  synonym: "Synonyms",
  setting: "Settings and pictures",
};

const FIGURES: [string, (profile: Profile) => string][] = [
  ["answers", (own) => own.answers.toLocaleString("en")],
  ["in size", (own) => size(own.size_bytes)],
  ["sure to answer", (own) => percent(own.threshold)],
  [
    "sure to offer choices",
    (own) => (own.choice_threshold === null ? "–" : percent(own.choice_threshold)),
  ],
];

const STANDINGS = {
  broken: ["error", "Broken"],
  failing: ["warning", "Fails"],
  fixed: ["good", "Fixed"],
} as const;

/** `text`, with a mark from the first to the last word in which it differs from `other`. */
function marked(text: string, other: string | null): View {
  if (other === null) return <bdi>{text}</bdi>;
  const [own, theirs] = [text.split(/(\s+)/), other.split(/(\s+)/)];
  const most = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && own[start] === theirs[start]) start++;
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from: number, to?: number): string => own.slice(from, to).join("");
  return (
    <bdi>
      {part(0, start)}
      <mark>{part(start, own.length - end)}</mark>
      {part(own.length - end)}
    </bdi>
  );
}

function Differences({ title, all }: { title: string; all: Difference[] }): View {
  if (all.length === 0) return null;
  return (
    <details open={all.length <= UNFOLDED}>
      <summary>
        {title} ({all.length})
      </summary>
      <ul class="changes">
        {all.slice(0, SHOWN).map(({ item, name, old, new: now }) => {
          const [kind, verb] =
            old === null
              ? ["good", "Added"]
              : now === null
                ? ["error", "Removed"]
                : ["", "Changed"];
          const lead = (item === "question" || item === "trigger") && "Gets: ";
          return (
            <li key={name}>
              <span class={`badge ${kind}`}>{verb}</span>
              <div>
                <bdi class="lead">
                  {item === "setting" ? name.replace(/^\w+: /, "").replaceAll("-", " ") : name}
                </bdi>
                {old && (
                  <del>
                    {lead}
                    {marked(old, now)}
                  </del>
                )}
                {now && (
                  <ins>
                    {lead}
                    {marked(now, old)}
                  </ins>
                )}
              </div>
            </li>
          );
        })}
        {all.length > SHOWN && (
          <li>
            <span />
            and {all.length - SHOWN} more
          </li>
        )}
      </ul>
    </details>
  );
}

export function ChangesCard({ since, old, new: now, differences, replies }: Comparison): View {
  const logged = (replies?.changes ?? []).map((own): Difference => ({
    item: "question",
    name: own.question,
    old: own.old ?? "no answer",
    new: own.new ?? "no answer",
  }));
  return (
    <Card
      title={
        since
          ? `Changes since version ${since}`
          : old
            ? "Changes since the last model"
            : "The first version"
      }
    >
      <Figures figures={FIGURES.map(([name, value]) => [name, value(now), value(old ?? now)])} />
      {Object.entries(ITEMS).map(([item, title]) => (
        <Differences
          key={item}
          title={title}
          all={differences.filter((own) => own.item === item)}
        />
      ))}
      <Differences title="Logged questions that get another answer" all={logged} />
    </Card>
  );
}

export function TestsCard({ tests }: Comparison): View {
  if (!tests) {
    return (
      <Card title="Tests">
        <p>
          There are none yet. Try a question that matters, and press “Keep as a test”. No later
          version can then get it wrong.
        </p>
      </Card>
    );
  }
  const said = (answer: Answer | null): View => (
    <bdi>{answer ? (answer.text ?? answer.label) : "no answer"}</bdi>
  );
  return (
    <Card title="Tests">
      <p>
        {tests.passed} of {counted(tests.total, "test")} passed.
      </p>
      <ul class="changes" hidden={tests.results.length === 0}>
        {tests.results.slice(0, SHOWN).map((own) => (
          <li key={sheetAddress(own)}>
            <span class={`badge ${STANDINGS[own.standing][0]}`}>{STANDINGS[own.standing][1]}</span>
            <div>
              <a href={sheetAddress(own)} class="lead">
                <bdi>{own.question}</bdi>
              </a>
              {own.standing !== "fixed" && (
                <p>
                  <i>Expected </i>
                  {said(own.expected)}
                </p>
              )}
              <p>
                <i>Got </i>
                {own.got === null && own.choices.length > 0 ? "only choices" : said(own.got)}
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
