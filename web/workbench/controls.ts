// Buttons, dialogs, messages and progress: whatever answers to the keeper's actions.

import { type Child, fill, h, notice, row } from "./dom.ts";
import { post } from "./server.ts";
import type { Job } from "./types.ts";
import { sentence } from "./wording.ts";

const TOAST_TIME = 8000;

export const toasts = h("div", { class: "toasts", role: "status" });
let toastTimer = 0;

function toast(kind: string, ...children: Child[]): void {
  clearTimeout(toastTimer);
  const close = button("×", () => fill(toasts), "quiet", "Dismiss");
  fill(toasts, h("div", { class: `toast ${kind}` }, ...children, close));
}

export function tell(message: string, isUndoable = false): void {
  toast("", h("span", {}, message), isUndoable && button("Undo", () => travel("undo"), "quiet"));
  toastTimer = window.setTimeout(() => {
    if (!toasts.matches(":hover, :focus-within")) fill(toasts);
  }, TOAST_TIME);
}

export async function travel(direction: "undo" | "redo"): Promise<void> {
  const name = await post<string>(direction);
  tell(`${direction === "undo" ? "Undone" : "Redone"}: ${name}.`);
}

/** Runs an action of the keeper's. Its failure stays on show until it is dismissed. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast("error", h("span", { role: "alert" }, sentence((error as Error).message)));
  }
}

/** A second press does nothing until `action` is over. */
export function button(
  content: Child,
  action: () => unknown,
  className = "",
  label?: string,
): HTMLButtonElement {
  const element = h("button", { type: "button", class: className, "aria-label": label }, content);
  let isBusy = false;
  element.addEventListener("click", () => {
    if (isBusy) return;
    isBusy = true;
    void attempt(action).then(() => (isBusy = false));
  });
  return element;
}

export function form(onSubmit: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = h("form", {}, ...children);
  let isBusy = false;
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    void attempt(onSubmit).then(() => (isBusy = false));
  });
  return element;
}

export function submit(label: string): HTMLButtonElement {
  return h("button", { type: "submit", class: "primary" }, label);
}

/** Shows what `content` makes, until that gives a value or the keeper cancels. */
export function dialog<T>(
  title: string,
  content: (close: (value?: T) => void) => Child,
): Promise<T | undefined> {
  const element = h("dialog", { "aria-label": title });
  return new Promise((resolve) => {
    const close = (value?: T): void => {
      resolve(value);
      element.close();
    };
    element.addEventListener("close", () => {
      resolve(undefined);
      element.remove();
    });
    fill(element, h("h2", {}, title), content(close));
    document.body.append(element);
    element.showModal();
  });
}

/** A dialog with a form. It stays open, with all that was typed, if `action` fails. */
export function prompt<T>(
  title: string,
  verb: string,
  action: () => T | Promise<T>,
  ...children: Child[]
): Promise<T | undefined> {
  return dialog<T>(title, (close) => {
    const fault = h("div", { role: "alert" });
    const act = async (): Promise<void> => {
      try {
        close(await action());
      } catch (error) {
        fill(fault, notice("error", sentence((error as Error).message)));
      }
    };
    const cancel = button("Cancel", () => close());
    return form(act, ...children, fault, row(submit(verb), cancel));
  });
}

/** Shows a job's progress with a way to cancel it, and then how it ended. */
export class Progress {
  readonly element = h("div", { class: "job" });
  private readonly task = h("span");
  private readonly bar = h("progress", { "aria-label": "Progress" });
  private shown = "";

  show(job: Job | undefined): void {
    if (job?.state === "running") {
      this.task.textContent = `${sentence(job.task ? `${job.task} ` : "starting ").slice(0, -2)}…`;
      this.bar.value = job.share;
    }
    const key = JSON.stringify([job?.state, job?.message, job?.warnings]);
    if (key === this.shown) return;
    this.shown = key;
    if (!job) {
      fill(this.element);
      return;
    }
    const cancel = button("Cancel", () => post("cancel", { kind: job.kind }));
    fill(
      this.element,
      job.state === "running" &&
        h("div", { class: "running" }, h("div", {}, this.task, this.bar), cancel),
      job.message && notice(job.state === "failed" ? "error" : "good", sentence(job.message)),
      job.state === "cancelled" && notice("hint", "Cancelled."),
      job.warnings.length > 0 && warnings(job.warnings),
    );
  }
}

export function warnings(lines: string[]): HTMLElement {
  const summary = h("summary", {}, lines.length === 1 ? "1 warning" : `${lines.length} warnings`);
  const items = lines.map((line) => h("li", {}, sentence(line)));
  return h("details", { class: "notice warning" }, summary, h("ul", {}, ...items));
}
