// Talks to the trainer, and keeps the page's picture of the folder up to date.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";

import type { Api, JobKind, JobStatus, Overview, Taken, Upload } from "./api.ts";

const IDLE_PAUSE = 1000;
const BUSY_PAUSE = 250;

type Input<Route extends keyof Api> = Api[Route][0];
type Output<Route extends keyof Api> = Promise<Api[Route][1]>;

export class Unreachable extends Error {}

async function answer<T>(path: string, query: object | null, body?: BodyInit): Promise<T> {
  const headers = { "x-workbench": "1", "content-type": "application/json" };
  const address = `api/${path}?${new URLSearchParams({ ...query }).toString()}`;
  const response = await fetch(address, body ? { method: "POST", headers, body } : {}).catch(() => {
    throw new Unreachable("the trainer is not running");
  });
  if (response.status === 403) throw new Unreachable("the trainer has another address now");
  const reply: unknown = await response.json().catch(() => ({ error: "reload this page" }));
  if (!response.ok) throw new Error((reply as { error: string }).error);
  return reply as T;
}

export function get<R extends keyof Api>(route: R, query: Input<R> & (object | null)): Output<R> {
  return answer(route, query);
}

/** For a request that writes no file, and so need not wait its turn. */
export function ask<R extends keyof Api>(route: R, body: Input<R>): Output<R> {
  return answer(route, null, JSON.stringify(body));
}

let queue: Promise<unknown> = Promise.resolve();

/** Runs `task` after all that came before it, so that writes land in the keeper's order. */
export function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = queue.then(task);
  queue = result.catch(() => undefined);
  return result;
}

/** Resolves once the page knows of the change. */
export function post<R extends keyof Api>(route: R, body: Input<R>): Output<R> {
  return inTurn(() => ask(route, body)).finally(refresh);
}

export function upload(file: File, said: Omit<Upload, "name">): Promise<Taken> {
  return inTurn(() => answer<Taken>("file", { name: file.name, ...said }, file)).finally(refresh);
}

/** The last that was heard. Nothing else is drawn before the first. */
export const heard = signal<Overview | undefined>(undefined);
export const isOffline = signal(false);

export function overview(): Overview {
  if (!heard.value) throw new Error("the page is still loading");
  return heard.value;
}

export function job(kind: JobKind): JobStatus | undefined {
  return overview().jobs.find((own) => own.kind === kind);
}

let turn = 0;
let newest = Promise.resolve();
let timer = 0;

export function refresh(): Promise<void> {
  newest = poll(++turn);
  return newest;
}

/** One that is overtaken waits for the newest. */
async function poll(own: number): Promise<void> {
  clearTimeout(timer);
  const fresh = await get("overview", null).catch(() => undefined);
  if (own !== turn) return newest;
  const pause = fresh?.jobs.some((job) => job.state === "running") ? BUSY_PAUSE : IDLE_PAUSE;
  if (!document.hidden) timer = window.setTimeout(() => void refresh(), pause);
  isOffline.value = !fresh;
  if (fresh && JSON.stringify(fresh) !== JSON.stringify(heard.peek())) heard.value = fresh;
}

/** What `load` gives, again whenever a file or `key` changes. The last stays until the next is here. */
export function useLoaded<T>(load: () => Promise<T>, key = ""): { value?: T; error?: string } {
  const [loaded, setLoaded] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setLoaded({ value }),
      (error: unknown) => {
        if (isWanted && !(error instanceof Unreachable))
          setLoaded({ error: (error as Error).message });
      },
    );
    return () => void (isWanted = false);
  }, [overview().stamp, isOffline.value, key]);
  return loaded;
}
