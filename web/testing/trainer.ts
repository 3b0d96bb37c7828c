// Runs the trainer that `TRAINER` names, in folders that last as long as the tests.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** The checkout. npm runs the tests in `web/`. */
export const ROOT = resolve("..");

export const TRAINER = resolve(process.env.TRAINER ?? join(ROOT, "target/release/trainer"));

/** The day on which the tests' models are built, and a later Friday's local time. */
const BUILT = "2027-01-01";
export const NOW = "2027-03-12T15:00";

const scratch = mkdtempSync(join(tmpdir(), "hcnn-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds these files. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(scratch, "project-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs a command that must succeed, and returns what it printed. */
export function trainer(folder: string, args: string[], input = ""): string {
  const run = spawnSync(TRAINER, args, {
    cwd: folder,
    input,
    env: { ...process.env, SOURCE_DATE_EPOCH: String(Date.parse(BUILT) / 1000) },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  assert.ifError(run.error);
  assert.equal(run.status, 0, `trainer ${args.join(" ")}: ${run.stderr}`);
  return run.stdout;
}
