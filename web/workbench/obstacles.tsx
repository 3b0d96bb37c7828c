// Asks the keeper what only they can settle about an edit.

import type { Obstacle } from "./api.ts";
import { Button } from "./controls.tsx";
import { discard, type RowDraft, save, write } from "./edits.ts";
import type { Parent, View } from "./parts.tsx";
import { inTurn } from "./server.ts";
import { counted } from "./wording.ts";

const SHOWN_QUESTIONS = 5;

function Asking(props: Parent & { what: string; facts?: string[] }): View {
  return (
    <div
      class="notice warning"
      role="alert"
      ref={(own) => own?.scrollIntoView({ block: "nearest" })}
    >
      <b>{props.what} Nothing is saved yet.</b>
      {props.facts && (
        <ul>
          {props.facts.map((fact) => (
            <li key={fact}>
              <bdi>{fact}</bdi>
            </li>
          ))}
        </ul>
      )}
      <div class="actions">{props.children}</div>
    </div>
  );
}

export function ObstacleNotice({ own, obstacle }: { own: RowDraft; obstacle: Obstacle }): View {
  const keep = <Button act={() => discard(own.key)}>Keep the file as it is</Button>;
  switch (obstacle.kind) {
    case "changed": {
      const theirs = Object.entries(obstacle.now).filter(
        ([name, text]) => text !== (own.seen?.[name] ?? ""),
      );
      const facts = theirs.map(([name, text]) => `Its ${name} is now: ${text || "(empty)"}`);
      return (
        <Asking what="This row was changed elsewhere." facts={facts}>
          {keep}
          <Button act={() => save({ seen: obstacle.now })}>Save my changes over it</Button>
        </Asking>
      );
    }
    case "deleted":
      return (
        <Asking what="This row was deleted.">
          {keep}
          <Button act={() => save({ seen: null, given: {}, typed: { ...own.seen, ...own.typed } })}>
            Add mine as a new row
          </Button>
        </Asking>
      );
    case "column-gone": {
      const { name } = obstacle;
      const restore = async (): Promise<void> => {
        await inTurn(() => write(own.sheet, { kind: "add-column", name }));
        save({ seen: own.seen && { ...own.seen, [name]: "" } });
      };
      return (
        <Asking what={`The column “${name}” is gone.`} facts={[own.typed[name] ?? ""]}>
          {keep}
          <Button act={restore}>Add the column again</Button>
        </Asking>
      );
    }
    case "shared": {
      const { questions } = obstacle;
      return (
        <Asking
          what={`The old answer is also that of ${counted(questions.length, "other row")}.`}
          facts={questions.slice(0, SHOWN_QUESTIONS)}
        >
          <Button act={() => save({ scope: "this" })}>Change only this row</Button>
          <Button act={() => save({ scope: "all" })}>Change all {questions.length + 1}</Button>
        </Asking>
      );
    }
    case "last-of-answer":
      return (
        <Asking
          what="No other row has this answer, so visitors would never get it again."
          facts={[obstacle.text]}
        >
          {keep}
          <Button act={() => save({ ends_answer: true })}>Give up that answer</Button>
        </Asking>
      );
  }
}
