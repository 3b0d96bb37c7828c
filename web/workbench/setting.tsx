// One setting of trainer.toml. What was chosen stays on show, marked, until the file has it.

import { useState } from "preact/hooks";

import { Button, tell } from "./controls.tsx";
import { draft } from "./drafts.ts";
import type { View } from "./parts.tsx";
import { overview, post } from "./server.ts";
import { sentence } from "./wording.ts";

export interface Control {
  /** `null` for the default. */
  value: unknown;
  /** Keeps a value as a draft. */
  hold: (value: unknown) => void;
  /** Writes the draft, or a new value. */
  save: (value?: unknown) => void;
}

/** `name` is what a message calls it, as in "the title". */
export function Setting(props: {
  at: [table: string, key: string];
  name: string;
  children(control: Control): View;
}): View {
  const [{ name }, [table, key]] = [props, props.at];
  const [held, saved] = [
    draft<[unknown]>(`setting ${table} ${key}`),
    overview().settings?.[table]?.[key] ?? null,
  ];
  // Empty while it is being typed or saved. After a reload, nobody is at it.
  const [fault, setFault] = useState(held.peek() ? "not saved yet" : "");
  const hold = (value: unknown): void => void (held.value = [value]);
  const save = (value?: unknown): void => {
    if (value !== undefined) hold(value);
    const sent = held.value;
    if (!sent) return;
    post("setting", { table, key, name, value: sent[0] }).then(
      (done) => {
        if (held.value === sent) held.value = undefined;
        setFault("");
        if (done.step !== null) tell(done);
      },
      (error: unknown) => setFault(`not saved: ${(error as Error).message}`),
    );
  };
  return (
    <div class="stack">
      {props.children({ value: held.value ? held.value[0] : saved, hold, save })}
      {fault && held.value && (
        <div class="notice warning" role="alert">
          <span>{sentence(fault)}</span>
          <Button aria-label={`Save ${name}`} act={() => save()}>
            Save
          </Button>
          <Button aria-label={`Discard ${name}`} act={() => (held.value = undefined)}>
            Discard
          </Button>
        </div>
      )}
    </div>
  );
}
