// Lets the keeper find one of the answers, or a row of a directory.

import { useState } from "preact/hooks";

import type { Topic } from "./api.ts";
import { Button, dialog } from "./controls.tsx";
import { get } from "./server.ts";

const SHOWN = 40;

export const DECLINE: Topic = {
  label: "(decline)",
  question: "No answer",
  text: "The kiosk says that it does not know.",
  place: null,
  directory: null,
};

/** What a test, a suggestion or a tile means by `name`. */
export function find(topics: Topic[], name: string): Topic | undefined {
  const question = name.replace(/^(Q:|\(same as\)) /, "");
  const answers = [DECLINE, ...topics].filter((own) => !own.directory);
  return (
    answers.find((own) => own.label === name) ?? answers.find((own) => own.question === question)
  );
}

/** The same in words. */
export function named(topics: Topic[], name: string): string {
  return find(topics, name)?.text ?? name.replace(/^\(gone\) /, "An answer that was deleted: ");
}

/** An answer that needs a directory's row is left out, as nothing here names one. */
export async function pick(
  title: string,
  isOffered: (topic: Topic) => boolean = () => true,
  more: Topic[] = [],
): Promise<Topic | undefined> {
  const all = (await get("topics", null)).filter(
    (own) => isOffered(own) && !/\{[^{}]+\}/.test(own.question),
  );
  return dialog<Topic>(title, (close) => {
    const [query, setQuery] = useState("");
    const terms = query.toLowerCase().split(/\s+/);
    const found = [...more, ...all].filter(({ label, question, text }) =>
      terms.every((term) => `${label} ${question} ${text}`.toLowerCase().includes(term)),
    );
    return (
      <div class="stack">
        <input
          type="search"
          aria-label="Search the answers"
          placeholder="Search"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <div class="picks">
          {found.slice(0, SHOWN).map((own) => (
            <Button key={own} class="choice" act={() => close(own)}>
              <span>
                <bdi class="lead">{own.question}</bdi>
                <bdi class="details">{own.text}</bdi>
              </span>
            </Button>
          ))}
          {found.length > SHOWN && (
            <p class="muted">Search to see the other {found.length - SHOWN}.</p>
          )}
          {found.length === 0 && <p class="muted">No answer matches.</p>}
        </div>
        <div class="actions">
          <Button act={() => close()}>Cancel</Button>
        </div>
      </div>
    );
  });
}
