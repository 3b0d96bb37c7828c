// Starts Chromium for a test, or with TEST_IN=firefox Firefox, and checks a page with axe.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import axe from "axe-core";
import {
  type Browser,
  chromium,
  firefox,
  type LaunchOptions,
  type Locator,
  type Page,
} from "playwright-core";

/** The screens that every page must suit. */
export const SIZES = {
  landscape: { width: 1280, height: 800 },
  portrait: { width: 1080, height: 1920 },
  phone: { width: 360, height: 740 },
} as const;

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];

const IS_FIREFOX = process.env.TEST_IN === "firefox";

export const ENGINE = IS_FIREFOX ? firefox : chromium;

/** For the browser that `CHROMIUM` or `FIREFOX` names, or else the one on `PATH`. */
export function launchOptions(): LaunchOptions {
  const names = IS_FIREFOX
    ? ["firefox-esr", "firefox"]
    : ["chromium", "chromium-browser", "google-chrome"];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const variable = ENGINE.name().toUpperCase();
  const executablePath = process.env[variable] ?? paths.find((path) => existsSync(path));
  assert(
    executablePath,
    `no ${ENGINE.name()} on PATH; run \`cargo xtask set-up\`, or set ${variable}`,
  );
  // That channel drives Mozilla's own build, through WebDriver BiDi.
  return {
    executablePath,
    ...(IS_FIREFOX ? { channel: "moz-firefox" } : { args: ["--disable-gpu", "--disable-quic"] }),
  };
}

export function launch(): Promise<Browser> {
  return ENGINE.launch(launchOptions());
}

/** Taps with a finger. Playwright cannot in Firefox, where it clicks instead. */
export function touch(target: Locator): Promise<void> {
  return IS_FIREFOX ? target.click() : target.tap();
}

/** Fails on any violation of WCAG 2.2 AA, or of axe's best practices, in the page as it stands. */
export async function assertAccessible(page: Page): Promise<void> {
  // Unlike a script element, this is not subject to the page's policy.
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async (tags) => {
    const moving = document.getAnimations().filter((animation) => {
      return animation.effect?.getComputedTiming().endTime !== Infinity;
    });
    for (const animation of moving) animation.finish();
    const loaded = (window as unknown as { axe: typeof axe }).axe;
    const results = await loaded.run({ runOnly: tags, preload: false, iframes: false });
    return results.violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`),
    );
  }, WCAG_22_AA);
  assert.deepEqual(violations, []);
}
