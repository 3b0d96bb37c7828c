// The Review tab: what visitors asked in vain.

import { useState } from "preact/hooks";

import { FileButton, take } from "./adding.tsx";
import { sheetAddress } from "./address.ts";
import { Answered, AnswerText } from "./answered.tsx";
import type { Group, Review, Topic, Wording } from "./api.ts";
import { Button, Progress, prompt, tell } from "./controls.tsx";
import { Remedies, settle } from "./decisions.tsx";
import { chooseDevice } from "./device.tsx";
import { Fault, Figures, Heading, Tick, type View } from "./parts.tsx";
import { get, job, overview, post, useLoaded } from "./server.ts";
import { counted, percent } from "./wording.ts";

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
  const place = (await get("topics", null)).find((own) => own.label === label)?.place;
  if (!place) throw new Error("no sheet has that answer now");
  location.hash = sheetAddress(place);
}

function Miss({ group, topics }: { group: Group; topics: Topic[] }): View {
  const { wordings, rejected, said, place, likely } = group;
  const [[ticks, setTicks], [shown, setShown]] = [
    useState(new Map<string, boolean>()),
    useState(SHOWN_WORDINGS),
  ];
  const isTicked = ({ question, is_alike }: Wording): boolean => ticks.get(question) ?? is_alike;
  const questions = wordings.filter(isTicked);
  const matter = {
    id: String(wordings[0]?.id),
    questions,
    left: wordings.length - questions.length,
  };
  const hidden = wordings.length - 1 - shown;
  return (
    <article class="card miss">
      <div class="asked">
        <span class="count">{group.count}×</span>
        <div>
          <h2>
            <bdi>{wordings[0]?.question}</bdi>
          </h2>
          <small>{outcome(group)}</small>
        </div>
      </div>
      {wordings.length > 1 && (
        <fieldset>
          <legend>Also asked as</legend>
          {wordings.slice(1, 1 + shown).map((own) => (
            <Tick
              key={own.question}
              label={
                <>
                  <bdi>{own.question}</bdi>
                  {own.count > 1 && ` ×${own.count}`}
                </>
              }
              isOn={isTicked(own)}
              onTick={(isOn) => setTicks(new Map(ticks).set(own.question, isOn))}
            />
          ))}
          {hidden > 0 && (
            <Button class="link" act={() => setShown(Infinity)}>
              Show {hidden} more
            </Button>
          )}
        </fieldset>
      )}
      {rejected && (
        <div class="notice warning">
          <span>
            {said !== null && (
              <>
                The answer was: <bdi>{said}</bdi>{" "}
              </>
            )}
            {said !== rejected.text && (
              <>
                It is now: <bdi>{rejected.text}</bdi>
              </>
            )}
          </span>
          <Button act={() => editAnswer(rejected.answer)}>Edit that answer</Button>
        </div>
      )}
      {!place && likely.length > 0 && (
        <ul class="likely">
          {likely.map(({ answer, row, text, taps, is_given }) => (
            <li key={`${answer} ${row ?? ""}`}>
              <div>
                {(taps > 0 || is_given) && (
                  <span class="badge good">
                    {taps > 0 ? `Tapped by ${counted(taps, "visitor")}` : "The draft gives this"}
                  </span>
                )}
                <AnswerText answer={answer} text={text} topics={topics} />
              </div>
              <Button
                class={taps > 0 ? "primary" : ""}
                act={() => settle(matter, { kind: "answer", answer, row })}
              >
                Add to this answer
              </Button>
            </li>
          ))}
        </ul>
      )}
      <div class="actions">
        {place ? (
          <a href={sheetAddress(place)}>This question is in your sheet</a>
        ) : (
          <Remedies matter={matter} />
        )}
        <Button
          class="quiet end"
          act={() => settle({ ...matter, questions: wordings, left: 0 }, { kind: "set-aside" })}
        >
          Set aside
        </Button>
      </div>
    </article>
  );
}

function Totals({ questions, answered, settled, days }: Review): View {
  const format = new Intl.DateTimeFormat("en-GB", {
    day: "numeric",
    month: "short",
    timeZone: "UTC",
  });
  const [from, to] = (days ?? []).map((day) => Date.parse(day));
  const span =
    from && to && from <= to ? `, ${format.formatRange(from, to).replace(/\s/g, "\u00a0")}` : "";
  return (
    <Figures
      figures={[
        [`asked${span}`, questions.toLocaleString("en")],
        ["answered at once", percent(answered / Math.max(1, questions))],
        ["misses left to review", (questions - answered - settled).toLocaleString("en")],
      ]}
    />
  );
}

function NoLog(): View {
  return (
    <div class="dropzone">
      <strong>No log yet</strong>
      <ol>
        {overview().settings?.screen?.log === true ? (
          <li>The log is on. Publish, and let visitors use the kiosk.</li>
        ) : (
          <li>
            Turn the log on in <a href="#settings">Settings</a>, and publish.
          </li>
        )}
        <li>After a week, hold the kiosk's title for three seconds, and download the log.</li>
        <li>Drop that file here.</li>
      </ol>
    </div>
  );
}

function forget(name: string): Promise<unknown> {
  return prompt(
    `Delete ${name}?`,
    "Delete it",
    () => post("forget-log", { name }).then(tell),
    () => (
      <p>
        No copy is kept, so this cannot be undone. Questions that you added to a sheet stay there.
      </p>
    ),
  );
}

export function ReviewView(): View {
  // The first draft brings its own likely answers.
  const { value, error } = useLoaded(
    () => get("review", null),
    String(overview().draft.preview !== null),
  );
  const { review, logs = [], faults = [], pending = 0 } = value ?? {};
  const { value: topics = [] } = useLoaded(() => get("topics", null));
  const more = pending - (review?.groups.length ?? 0);
  return (
    <div class="view">
      <Heading title="Review" lead="What visitors asked in vain, the commonest first.">
        <FileButton act={(files) => take(files, { wanted: "log" })}>Add a log</FileButton>
        <Button act={() => chooseDevice("fetch")}>Fetch from a device…</Button>
      </Heading>
      <Progress job={job("device")} />
      {[error, ...faults].map((fault) => (
        <Fault key={fault} message={fault} />
      ))}
      {review && (logs.length > 0 ? <Totals {...review} /> : <NoLog />)}
      {review && review.given.length > 0 && <Answered given={review.given} topics={topics} />}
      {pending > 0 && (
        <small>
          To decline teaches the kiosk not to answer. To set aside only hides the question here.
        </small>
      )}
      {logs.length > 0 && pending === 0 && (
        <div class="notice good">
          <span>
            No miss is left to review. <a href="#publish">Publish</a> to put your changes to work.
          </span>
        </div>
      )}
      {review?.groups.map((group) => (
        <Miss key={group.wordings[0]?.id} group={group} topics={topics} />
      ))}
      {more > 0 && <p class="muted">{more} rarer ones will follow.</p>}
      {logs.length > 0 && (
        <details>
          <summary>{counted(logs.length, "log")}</summary>
          <ul class="lines">
            {logs.map((name) => (
              <li key={name}>
                <bdi>{name}</bdi>
                <Button class="quiet danger" aria-label={`Delete ${name}`} act={() => forget(name)}>
                  Delete
                </Button>
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
