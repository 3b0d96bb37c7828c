// Starts Chromium for a test, or with TEST_IN=firefox Firefox, and checks a page with axe.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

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

const DOWNLOADS = mkdtempSync(join(tmpdir(), "hcnn-downloads-"));
process.on("exit", () => {
  rmSync(DOWNLOADS, { recursive: true, force: true });
});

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
    downloadsPath: DOWNLOADS,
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

/** Firefox's driver counts each click as a first, so there the page is sent the second. */
export async function doubleClick(page: Page, x: number, y: number): Promise<void> {
  if (!IS_FIREFOX) return page.mouse.dblclick(x, y);
  await page.mouse.click(x, y);
  await page.evaluate(
    (second) => {
      const target = document.elementFromPoint(second.clientX, second.clientY);
      target?.dispatchEvent(new MouseEvent("click", second));
    },
    { clientX: x, clientY: y, detail: 2, bubbles: true, cancelable: true },
  );
}

/** The name and the text of the file that a page makes when `button` is clicked. */
export async function madeFile(button: Locator): Promise<[string, string]> {
  if (!IS_FIREFOX) {
    const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
    return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
  }
  // Playwright does not hear of such a download there.
  await button.click();
  for (let tries = 0; tries < 600; tries++) {
    const [name = "", ...others] = readdirSync(DOWNLOADS);
    const path = join(DOWNLOADS, name);
    if (name.endsWith(".jsonl") && others.length === 0 && statSync(path).size > 0) {
      const text = readFileSync(path, "utf8");
      rmSync(path);
      return [name, text];
    }
    await pause(100);
  }
  return assert.fail("nothing was downloaded");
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
