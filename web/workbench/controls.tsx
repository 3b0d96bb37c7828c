// Buttons, dialogs, messages and progress: whatever answers to the keeper's actions.

import { signal } from "@preact/signals";
import { type JSX, render, type VNode } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Done, JobStatus } from "./api.ts";
import { Fault, type View } from "./parts.tsx";
import { ask, post, refresh } from "./server.ts";
import { counted, sentence } from "./wording.ts";

const TOAST_TIME = 8000;

const told = signal<(Pick<Done, "message" | "step"> & { isError?: boolean }) | null>(null);
let toastTimer = 0;

/** Says what happened. If that took a step, its Undo undoes that step and no other. */
export function tell(done: Pick<Done, "message" | "step"> | string): void {
  told.value = typeof done === "string" ? { message: done, step: null } : done;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => {
    const isHeld = document.querySelector(".toasts:is(:hover, :focus-within)");
    if (!isHeld && !told.value?.isError) told.value = null;
  }, TOAST_TIME);
}

/** Runs an action of the keeper's. Its failure stays on show until it is dismissed. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    told.value = { message: (error as Error).message, step: null, isError: true };
  }
}

export function Toast(): View {
  if (!told.value) return null;
  const { message, step, isError } = told.value;
  return (
    <div class={isError ? "toast error" : "toast"} key={step}>
      <span class="lines-kept" role={isError ? "alert" : undefined}>
        {sentence(message)}
      </span>
      {step !== null && (
        <Button class="quiet" act={() => post("undo", step).then(tell)}>
          Undo
        </Button>
      )}
      <Button class="quiet" aria-label="Dismiss" act={() => (told.value = null)}>
        ×
      </Button>
    </div>
  );
}

/** Runs `action` at once, unless its last run is still waiting for the trainer. */
function useOnce(action: () => unknown): (event: Event) => void {
  const isBusy = useRef(false);
  return (event) => {
    event.preventDefault();
    if (isBusy.current) return;
    isBusy.current = true;
    void attempt(action).then(() => (isBusy.current = false));
  };
}

export function Button({
  act,
  ...rest
}: { act: () => unknown } & JSX.IntrinsicElements["button"]): View {
  return <button type="button" {...rest} onClick={useOnce(act)} />;
}

export function Form({
  act,
  ...rest
}: { act: () => unknown } & JSX.IntrinsicElements["form"]): View {
  return <form {...rest} onSubmit={useOnce(act)} />;
}

/** Shows what `content` makes, until that gives a value or the keeper cancels. */
export function dialog<T>(
  title: string,
  content: (close: (value?: T) => void) => VNode,
): Promise<T | undefined> {
  const element = document.body.appendChild(document.createElement("dialog"));
  element.setAttribute("aria-label", title);
  return new Promise((resolve) => {
    const close = (value?: T): void => {
      resolve(value);
      element.close();
      render(null, element);
      element.remove();
    };
    element.addEventListener("close", () => close());
    const Content = (): VNode => content(close);
    render([<h2>{title}</h2>, <Content />], element);
    element.showModal();
  });
}

/** A dialog with a form. It stays open, with all that was typed, if `action` fails. */
export function prompt<T>(
  title: string,
  verb: string,
  action: () => Promise<T>,
  fields: () => VNode,
): Promise<T | undefined> {
  return dialog<T>(title, (close) => {
    const [fault, setFault] = useState<string>();
    const act = (): Promise<void> =>
      action().then(close, (error: unknown) => setFault((error as Error).message));
    return (
      <Form act={act}>
        {fields()}
        <Fault message={fault} />
        <div class="actions">
          <button class="primary">{verb}</button>
          <Button act={() => close()}>Cancel</Button>
        </div>
      </Form>
    );
  });
}

/** A job's progress with a way to cancel it, and then how it ended. */
export function Progress({ job }: { job: JobStatus | undefined }): View {
  if (!job) return null;
  return (
    <div class="job">
      {job.state === "running" && (
        <div class="running">
          <div>
            <span>{sentence(`${job.task || "starting"} `).slice(0, -2)}…</span>
            <progress aria-label="Progress" value={job.share} />
          </div>
          <Button act={() => ask("cancel", job.kind).then(refresh)}>Cancel</Button>
        </div>
      )}
      {job.state === "done" && job.message && (
        <div class="notice good">{sentence(job.message)}</div>
      )}
      {job.state === "failed" && <Fault message={job.message} />}
      {job.state === "cancelled" && <div class="notice hint">Cancelled.</div>}
      <Warnings lines={job.warnings} />
    </div>
  );
}

export function Warnings({ lines }: { lines: string[] }): View {
  if (lines.length === 0) return null;
  return (
    <details class="notice">
      <summary>{counted(lines.length, "note")}</summary>
      <ul>
        {lines.map((line) => (
          <li key={line}>{sentence(line)}</li>
        ))}
      </ul>
    </details>
  );
}
