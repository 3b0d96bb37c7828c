// The visitor's screen with the draft in it, and the building of that draft.

import type { ScreenMessage } from "../screen/parent.ts";
import { attempt, button, Progress } from "./controls.ts";
import { fill, h } from "./dom.ts";
import { ask, overview, post } from "./server.ts";
import type { Asked, Overview, Why } from "./types.ts";
import { explanation } from "./why.ts";

const PAGE = "/preview/index.html";

/** Lets a run of quick edits end before a build starts. */
const BUILD_PAUSE = 600;

/** A reply depends on the last few turns at most. */
const REMEMBERED = 20;

export class Preview {
  readonly element: HTMLElement;
  private readonly status = h("div", { class: "status" });
  private readonly progress = new Progress();
  private readonly stage = h("div", { class: "stage" });
  private readonly why = h("div", { class: "why", "aria-live": "polite" });
  private shown: string | null = "";
  private state = "";
  private asked?: Asked;
  /** What this visitor has asked so far. */
  private before: string[] = [];
  private timer = 0;

  constructor() {
    const bar = h("div", { class: "bar" }, h("h2", {}, "Try it"), this.status);
    const parts = [bar, this.progress.element, this.stage, this.why];
    this.element = h("aside", { "aria-label": "The visitor's screen" }, ...parts);
    this.say("Ask as a visitor would, and see here why it replied so.");
    addEventListener("message", (event: MessageEvent<ScreenMessage>) => {
      if (event.origin === origin) this.hear(event.data);
    });
  }

  private hear(message: ScreenMessage): void {
    if (message.type !== "hcnn-question") {
      this.before = [];
      return;
    }
    const { question, isButton, reply } = message;
    const asked = { question, before: this.before, language: reply.language };
    this.before = [...this.before, question].slice(-REMEMBERED);
    if (!isButton) {
      this.explain(asked, reply.answer);
      return;
    }
    this.asked = undefined;
    this.say("A button always gives its own answer. Type a question to see why it gets one.");
  }

  private say(text: string): void {
    fill(this.why, h("p", { class: "muted" }, text));
  }

  update({ draft, jobs, is_readable }: Overview): void {
    const job = jobs.find((own) => own.kind === "build");
    const isRunning = job?.state === "running";
    this.progress.show(isRunning || draft.is_attempted ? job : undefined);
    clearTimeout(this.timer);
    const isDue = draft.is_due && is_readable;
    if (isDue && !isRunning) {
      // Another tab may have started the same build.
      const build = (): void => void post("build").catch(() => undefined);
      this.timer = window.setTimeout(build, draft.preview ? BUILD_PAUSE : 0);
    }
    const isBuilding = isRunning || isDue;
    const isStale = !draft.is_fresh && !isBuilding;
    const state = draft.is_fresh
      ? "Up to date"
      : isBuilding
        ? "Building"
        : draft.preview
          ? "Out of date"
          : "Not built";
    const key = JSON.stringify([state, is_readable, draft.preview !== null]);
    if (key !== this.state) {
      this.state = key;
      fill(
        this.status,
        h("span", { class: `badge ${draft.is_fresh ? "good" : isStale ? "warning" : ""}` }, state),
        isStale &&
          is_readable &&
          button(draft.preview ? "Rebuild" : "Build", () => post("build"), "primary"),
        draft.preview && h("a", { href: PAGE, target: "_blank", class: "end" }, "Full size"),
      );
    }
    // After a restart of the trainer, the last screen serves until the next is built.
    if (draft.preview !== this.shown && (draft.preview ?? !this.shown)) this.load(draft.preview);
  }

  private load(stamp: string | null): void {
    [this.shown, this.before] = [stamp, []];
    if (!stamp) {
      fill(
        this.stage,
        h("p", { class: "muted" }, "The visitor's screen appears here, once it is built."),
      );
      return;
    }
    const frame = h("iframe", { src: PAGE, title: "The visitor's screen", class: "loading" });
    frame.addEventListener("load", () => {
      for (const other of [...this.stage.children]) if (other !== frame) other.remove();
      frame.className = "";
    });
    this.stage.querySelector(".loading")?.remove();
    this.stage.append(frame);
    if (this.asked) this.explain(this.asked);
  }

  /** `shown` is the answer that the screen gave, if it was asked there. */
  private explain(asked: Asked, shown?: string | null): void {
    this.asked = asked;
    if (!overview().draft.preview) return;
    void attempt(async () => {
      const why = await ask<Why>("why", asked);
      if (asked !== this.asked) return;
      if (shown === undefined || shown === why.reply.answer)
        fill(this.why, ...explanation(asked, why, shown === undefined));
      else
        this.say(
          "A button that was pressed before settled this. Start again to see why the words alone get their reply.",
        );
    });
  }
}
