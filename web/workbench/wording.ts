// Words that several views use.

import type { Role } from "./api.ts";

export const ROLES: Record<Role, string> = {
  questions: "Questions and answers",
  passages: "A manual to quote from",
  table: "A directory of people or places",
  synonyms: "Words that mean the same",
  suggested: "Questions that a language model wrote",
  tests: "Tests that must pass before publishing",
};

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** One of the trainer's messages, which start in lower case or with a file's name. */
export function sentence(message: string): string {
  const started = message.replace(/^[a-z](?=[a-z]*[ ,;])/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(started) ? started : `${started}.`;
}

export function languageName(code: string): string {
  return new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
}

export function size(bytes: number): string {
  return `${Math.ceil(bytes / 1024).toLocaleString("en")} KiB`;
}
