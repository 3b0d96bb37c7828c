// The questions that were answered at once, under their answers, for the keeper to check.

import { useState } from "preact/hooks";

import type { Given, Topic, Wording } from "./api.ts";
import { Button } from "./controls.tsx";
import { Remedies, settle } from "./decisions.tsx";
import type { View } from "./parts.tsx";
import { find } from "./picker.tsx";

/** An answer under its own question, as "Yes, upstairs" means nothing alone. */
export function AnswerText(props: { answer: string; text: string; topics: Topic[] }): View {
  const topic = find(props.topics, props.answer);
  return (
    <>
      {topic?.question && <bdi class="lead">{topic.question}</bdi>}
      <bdi class="details">{props.text}</bdi>
    </>
  );
}

function Asked({ wording }: { wording: Wording }): View {
  const [isWrong, setWrong] = useState(false);
  return (
    <li>
      <span>
        <bdi>{wording.question}</bdi>
        {wording.count > 1 && ` ×${wording.count}`}
      </span>
      <div class="actions">
        <Button class="quiet" aria-expanded={isWrong} act={() => setWrong(!isWrong)}>
          Mark as wrong
        </Button>
        {isWrong && <Remedies matter={{ id: String(wording.id), questions: [wording], left: 0 }} />}
      </div>
    </li>
  );
}

export function Answered({ given, topics }: { given: Given[]; topics: Topic[] }): View {
  return (
    <details class="answered">
      <summary>Check the answers given at once</summary>
      <div class="stack">
        <small>
          Few visitors say that an answer was wrong. These are the questions they typed.
        </small>
        {given.map(({ answer: { answer, row, text }, wordings }) => (
          <article class="card" key={`${answer} ${row ?? ""}`}>
            <div class="given">
              <AnswerText answer={answer} text={text} topics={topics} />
            </div>
            <ul class="likely">
              {wordings.map((own) => (
                <Asked key={own.id} wording={own} />
              ))}
            </ul>
            <div class="actions">
              <Button
                act={() => settle({ id: "", questions: wordings, left: 0 }, { kind: "set-aside" })}
              >
                These are right
              </Button>
            </div>
          </article>
        ))}
      </div>
    </details>
  );
}
