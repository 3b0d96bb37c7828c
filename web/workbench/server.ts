// Talks to the trainer, and keeps the page's picture of the folder up to date.

import type { Overview, Setting } from "./types.ts";

const IDLE_PAUSE = 1000;
const BUSY_PAUSE = 250;

async function answer<T>(path: string, options: RequestInit): Promise<T> {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("the trainer is not running, so nothing was saved");
  });
  const body: unknown = await response.json();
  if (!response.ok) throw new Error((body as { error: string }).error);
  return body as T;
}

export function get<T>(path: string, query: Record<string, string> = {}): Promise<T> {
  return answer(`${path}?${new URLSearchParams(query).toString()}`, {});
}

/** Like `post`, but leaves the page to learn of any change later. */
export function ask<T>(path: string, body: object = {}): Promise<T> {
  return answer(path, {
    method: "POST",
    headers: { "x-workbench": "1" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
}

/** Resolves once the page knows of the change. */
export async function post<T = null>(path: string, body: object = {}): Promise<T> {
  try {
    return await ask<T>(path, body);
  } finally {
    await refresh();
  }
}

export function set(table: string, entries: Record<string, Setting>): Promise<null> {
  return post("settings", { [table]: entries });
}

/** `null` while the trainer cannot be reached. */
type Listener = (overview: Overview | null) => void;

let listener: Listener = () => undefined;
let latest: Overview | undefined;
let heard = "";
let turn = 0;
let newest = Promise.resolve();
let timer = 0;

/** The last that was heard. No view exists before the first. */
export function overview(): Overview {
  if (!latest) throw new Error("the page is still loading");
  return latest;
}

/** Calls `onChange` whenever anything in the folder changes, by whatever program. */
export function watch(onChange: Listener): void {
  listener = onChange;
  document.addEventListener("visibilitychange", () => void refresh());
  void refresh();
}

export function refresh(): Promise<void> {
  newest = poll(++turn);
  return newest;
}

/** One that is overtaken waits for the newest. */
async function poll(own: number): Promise<void> {
  clearTimeout(timer);
  const fresh = await get<Overview>("overview").catch(() => null);
  if (own !== turn) return newest;
  const isBusy = fresh?.jobs.some((job) => job.state === "running");
  if (!document.hidden) {
    timer = window.setTimeout(() => void refresh(), isBusy ? BUSY_PAUSE : IDLE_PAUSE);
  }
  latest = fresh ?? latest;
  const text = JSON.stringify(fresh);
  if (text === heard) return;
  heard = text;
  listener(fresh);
}

/** Runs `load` whenever `key` is new, and shows only what the newest call brings. */
export function loader<T>(
  load: () => Promise<T>,
  show: (loaded: T | Error) => void,
): (key: string) => void {
  let wanted: string | undefined;
  return (key) => {
    if (key === wanted) return;
    wanted = key;
    void load()
      .catch((error: unknown) => error as Error)
      .then((loaded) => {
        if (key === wanted) show(loaded);
      });
  };
}
