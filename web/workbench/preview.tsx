// The visitor's screen with the draft in it, and the building of that draft.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";

import type { ScreenMessage } from "../screen/parent.ts";
import type { Asked, Turn } from "./api.ts";
import { attempt, Button, Progress } from "./controls.tsx";
import type { View } from "./parts.tsx";
import { ask, isOffline, job, overview, refresh } from "./server.ts";
import { Explanation } from "./why.tsx";

const PAGE = "preview/index.html";

/** Lets a run of quick edits end before a build starts. */
const BUILD_PAUSE = 600;

/** A reply depends on the last few turns at most. */
const REMEMBERED = 20;

/** The stamp of the screen on show. The next one loads behind it. */
const shown = signal<string | null>(null);
const said = signal<View | string>("Ask as a visitor would, and see here why it replied so.");
let turn: (Turn & Asked) | undefined;
/** What this visitor has asked so far. */
let before: string[] = [];

export const build = (): Promise<unknown> => ask("build", null).finally(refresh);

/** `given` is the answer that the screen gave, if it was asked there. */
async function explain(given?: string | null): Promise<void> {
  const own = turn;
  const why = own && overview().draft.preview && (await ask("why", own));
  if (!why || own !== turn) return;
  said.value =
    given === undefined || given === why.reply.answer ? (
      <Explanation turn={own} why={why} isRebuilt={given === undefined} />
    ) : (
      "A button that was pressed before settled this. Start again to see why the words alone get their reply."
    );
}

/** Shows the `next` screen, with whatever was being typed in the last. */
function swap(next: HTMLIFrameElement): void {
  const last = document.querySelector<HTMLIFrameElement>("iframe:not(.loading)");
  const [from, to] = [last, next].map((frame) => frame?.contentDocument?.querySelector("input"));
  next.className = "";
  if (from && to) {
    to.value = from.value;
    to.dispatchEvent(new Event("input"));
    if (document.activeElement === last) to.focus();
    to.setSelectionRange(from.selectionStart, from.selectionEnd);
  }
  shown.value = next.name;
  void attempt(explain);
}

addEventListener("message", ({ data, source, origin: from }: MessageEvent<ScreenMessage>) => {
  const frame = [...document.querySelectorAll("iframe")].find(
    (own) => own.contentWindow === source,
  );
  if (from !== origin || !frame) return;
  if (data.type === "hcnn-ready") swap(frame);
  if (data.type !== "hcnn-question") {
    before = [];
    return;
  }
  const { question, isButton, reply } = data;
  turn = isButton ? undefined : { question, before, language: reply.language };
  before = [...before, question].slice(-REMEMBERED);
  if (isButton)
    said.value = "A button always gives its own answer. Type a question to see why it gets one.";
  void attempt(() => explain(reply.answer));
});

export function Preview(): View {
  const [{ draft, is_readable, stamp }, own] = [overview(), job("build")];
  const [isRunning, isDue] = [
    own?.state === "running",
    draft.is_due && is_readable && !isOffline.value,
  ];
  useEffect(() => {
    if (!isDue || isRunning) return undefined;
    // Another tab may have started the same build.
    const timer = setTimeout(
      () => void build().catch(() => undefined),
      draft.preview ? BUILD_PAUSE : 0,
    );
    return () => clearTimeout(timer);
  }, [isDue, isRunning, stamp]);

  const isStale = !draft.is_fresh && !isRunning && !isDue;
  const state = draft.is_fresh
    ? "Up to date"
    : !isStale
      ? "Building"
      : draft.preview
        ? "Out of date"
        : "Not built";
  // After a restart of the trainer, the last screen serves until the next is built.
  const frames = [...new Set([shown.value, draft.preview])].filter((frame) => frame !== null);
  return (
    <aside aria-label="The visitor's screen">
      <div class="bar">
        <h2>Try it</h2>
        <div class="status" style={{ visibility: isRunning ? "hidden" : "" }}>
          <span class={`badge ${draft.is_fresh ? "good" : isStale ? "warning" : ""}`}>{state}</span>
          {isStale && is_readable && (
            <Button class="primary" act={build}>
              {draft.preview ? "Rebuild" : "Build"}
            </Button>
          )}
          {draft.preview && (
            <a href={PAGE} target="_blank" class="end">
              Full size
            </a>
          )}
        </div>
      </div>
      <Progress job={isRunning || draft.is_attempted ? own : undefined} />
      <div class="stage">
        {!shown.value && <p class="muted">The visitor's screen appears here, once it is built.</p>}
        {frames.map((frame) => (
          <iframe
            key={frame}
            name={frame}
            src={PAGE}
            title="The visitor's screen"
            class={frame === shown.value ? "" : "loading"}
          />
        ))}
      </div>
      <div class="why" aria-live="polite">
        {typeof said.value === "string" ? <p class="muted">{said.value}</p> : said.value}
      </div>
    </aside>
  );
}
