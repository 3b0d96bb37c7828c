// The log in the page: kept over a restart, bounded, and downloaded by staff.

import assert from "node:assert/strict";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { ENGINE, launchOptions, madeFile } from "../../testing/browser.ts";
import { folderWith } from "../../testing/trainer.ts";
import type { LogRecord } from "../log.ts";
import { MARKDOWN } from "./sheets.ts";
import { campus, project, visit, Visitor } from "./visitor.ts";

const SITE = project(MARKDOWN, 'log = true\nlog-pin = "2468"');

/** Passes the PIN in the staff's panel, which must be open, and downloads the log. */
async function downloaded(page: Page): Promise<LogRecord[]> {
  for (const digit of "11112468") await page.getByRole("button", { name: digit }).click();
  const [name, text] = await madeFile(page.getByRole("button", { name: "Download" }));
  assert.match(name, /^log-\d{4}-\d\d-\d\d\.jsonl$/);
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line) as LogRecord);
}

test("the log outlasts the browser, the visitor does not, and staff download and erase it", async () => {
  const profile = folderWith();
  const started = async (
    url: string,
    use: (visitor: Visitor, page: Page) => Promise<void>,
  ): Promise<void> => {
    const context = await ENGINE.launchPersistentContext(profile, {
      ...launchOptions(),
      hasTouch: true,
    });
    try {
      const visitor = await new Visitor(await context.newPage()).open(url);
      await use(visitor, visitor.page);
      visitor.assertNoFaults();
    } finally {
      await context.close();
    }
  };
  await started(SITE.url, async (visitor, page) => {
    assert.match(await page.locator("footer").innerText(), /Questions are saved/);
    await visitor.tap("Where is the shop?");
    await visitor.tap("No");
    await visitor.ask("zzz 4111-1111-1111 zz@example.org");
    await page.keyboard.press("Control+Alt+L");
    await page.keyboard.type("2468");
    assert.match(await page.locator("#staff").innerText(), /Restart this browser once/);
  });
  await started(`${SITE.url}#log`, async (visitor, page) => {
    assert.deepEqual(await visitor.texts("#reply"), []);
    const records = (await downloaded(page)).map((own) => [own.question, own.button, own.helped]);
    assert.deepEqual(records, [
      ["Where is the shop?", true, false],
      ["zzz [number] [email]", false, null],
    ]);
    await visitor.tap("Erase");
    assert.deepEqual(await visitor.texts("#staff p"), ["The log is empty."]);
    assert.deepEqual(await visitor.texts("#staff small"), []);
    assert.equal(page.url(), SITE.url);
  });
});

test("a full log drops its oldest, and holding the notice opens the panel", () =>
  visit(SITE.url, async (visitor, page) => {
    await visitor.ask("oldest");
    await page.evaluate(() => {
      const key = Object.keys(localStorage).find((own) => own.endsWith("/")) ?? "";
      const line = localStorage.getItem(key) ?? "";
      localStorage.setItem(key, line + `\n${line.replace("oldest", "old")}`.repeat(4999));
    });
    await visitor.ask("newest");
    await page.locator("footer").hover();
    await page.mouse.down();
    await page.clock.fastForward(3000);
    await page.mouse.up();
    const questions = (await downloaded(page)).map((own) => own.question);
    assert.deepEqual([questions.length, questions[0], questions.at(-1)], [5000, "old", "newest"]);
  }));

test("a browser that stores nothing still answers, and tells the staff", () =>
  visit(SITE.url, async (visitor, page) => {
    await page.evaluate(() => {
      Object.defineProperty(window, "localStorage", {
        get: () => {
          throw new DOMException("denied", "SecurityError");
        },
      });
    });
    assert.match(await visitor.ask("Where is the shop?"), /By the exit/);
    await page.keyboard.press("Control+Alt+L");
    await page.keyboard.type("2468");
    assert.match(await page.locator("#staff p").innerText(), /store nothing/);
  }));

test("a PIN can be corrected, with keys wherever the focus is, and the panel closes when idle", () =>
  visit(`${SITE.url}#log`, async (visitor, page) => {
    await page.clock.runFor(91_000);
    assert(await page.locator("#staff").isHidden());
    await page.keyboard.press("Control+Alt+L");
    await page.locator("#staff h2").click();
    await page.keyboard.type("25");
    await visitor.tap("Delete");
    await page.keyboard.type("468");
    assert.deepEqual(await visitor.texts("#staff p"), ["The log is empty."]);
  }));

test("choices that were turned down are neither picked later nor asked about", () =>
  visit(campus().url, async (visitor, page) => {
    await visitor.ask("Okonjo");
    const [offered = ""] = await visitor.texts("#reply .choices button");
    await visitor.tap("None of these");
    await visitor.ask(offered);
    const lines = await page.evaluate(() => Object.values<string>(localStorage).join("\n"));
    const records = lines.split("\n").filter((line) => line.startsWith("{"));
    assert.deepEqual(
      records.map((line) => (JSON.parse(line) as LogRecord).picked),
      [null, null],
    );
    await visitor.tap("Start again");
    await visitor.ask("Okonjo");
    await visitor.tap("None of these");
    await visitor.ask("phone number");
    assert.doesNotMatch(await page.locator("#reply").innerText(), /Okonjo/);
  }));
