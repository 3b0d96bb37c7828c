// Whatever is typed and not yet saved. It outlasts a redraw, a change of tab and a reload.

import { type Signal, signal } from "@preact/signals";

import { heard } from "./server.ts";

const kept = new Map<string, Signal<unknown>>();

/** Every folder's workbench has the same origin, and so the same storage. */
function prefix(): string {
  return `${heard.peek()?.folder ?? ""}\n`;
}

/** The draft called `name`. Setting it to `undefined` forgets it. */
export function draft<T = string>(name: string): Signal<T | undefined> {
  const key = prefix() + name;
  if (!kept.has(key)) {
    const own = signal<unknown>(JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined);
    own.subscribe((value) => {
      if (value === undefined) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
    });
    kept.set(key, own);
  }
  return kept.get(key) as Signal<T | undefined>;
}

/** The names of the stored drafts that begin with `start`. */
export function draftsNamed(start: string): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix() + start));
  return keys.map((key) => key.slice(prefix().length));
}
