// Opening hours, dated tiles and small talk, by the browser's clock.

import assert from "node:assert/strict";
import { test } from "node:test";

import { touch } from "../../testing/browser.ts";
import type { LogRecord } from "../log.ts";
import { project, visit } from "./visitor.ts";

// Far from UTC, for the browser too.
process.env.TZ = "Pacific/Auckland";

const HOUR = 3_600_000;

const { url } = project(
  `id,question,answer,hours,show_from,show_until,choices
hours,When are you open?,See the door.,Mon-Fri 9am-8pm; Sun 10am-4pm,,,
fair,When is the craft fair?,Today.,,,2027-03-12,
talk,When is the gardening talk?,At noon.,,2027-03-13,,
events,What events are there?,These.,,,,fair; shop
shop,Where is the shop?,By the exit.,,,,
`,
  'tiles = ["hours", "fair", "talk"]\nidle-seconds = 0\nlog = true',
);

test("a reply leads with the hours, by a clock that runs on", () =>
  visit(url, async (visitor, page) => {
    const lead = async (): Promise<string[]> => [
      (await page.locator(".lead").getAttribute("class")) ?? "",
      ...(await visitor.texts(".lead p")),
    ];
    await visitor.tap("When are you open?");
    assert.deepEqual(await lead(), ["lead open", "Open now, until 8 pm."]);
    assert.deepEqual(await visitor.texts("#said > p"), ["See the door."]);
    await visitor.ask("are you open at the weekend");
    assert.deepEqual(await lead(), [
      "lead open",
      "Closed tomorrow.",
      "Open on Sunday, 10 am to 4 pm.",
    ]);

    await page.locator("#field").fill("when are you o");
    await page.getByRole("option").first().waitFor();
    await page.clock.fastForward(5 * HOUR);
    await touch(page.getByRole("option").first());
    assert.deepEqual(await lead(), ["lead", "Closed now; opens Sunday at 10 am."]);

    await page.clock.setSystemTime(new Date("2001-01-01T12:00"));
    assert.equal(await visitor.ask("when are you open"), "See the door.");
  }));

test("tiles and suggestions come and go at midnight, with nobody there", () =>
  visit(url, async (visitor, page) => {
    const tiles = (): Promise<string[]> => visitor.texts(".tiles button");
    assert.deepEqual(await tiles(), ["When are you open?", "When is the craft fair?"]);
    await page.clock.fastForward(9 * HOUR);
    assert.deepEqual(await tiles(), ["When are you open?", "When is the gardening talk?"]);
    await page.locator("#field").fill("when is the");
    await page.getByRole("option", { name: "gardening" }).waitFor();
    assert.equal(await page.getByRole("option", { name: "craft" }).count(), 0);
  }));

test("a button from before midnight gives its own answer, or none if that has ended", async () => {
  for (const [button, said] of [
    ["Where is the shop?", ["By the exit."]],
    ["When is the craft fair?", []],
  ] as const) {
    await visit(url, async (visitor, page) => {
      await visitor.ask("what events are there");
      await page.clock.fastForward(9 * HOUR);
      await visitor.tap(button);
      assert.deepEqual(await visitor.texts("#said"), said);
    });
  }
});

test("small talk leads to the tiles, asks for no opinion and is no miss", () =>
  visit(url, async (visitor, page) => {
    await visitor.ask("hello");
    assert.equal(await page.locator("#opinion").count(), 0);
    assert.equal(await page.locator(".tiles button").count(), 2);
    const stored = await page.evaluate(() => Object.values<string>(localStorage));
    const records = stored.filter((own) => own.startsWith("{"));
    const { answer, outcome, helped } = JSON.parse(records.join()) as LogRecord;
    assert.deepEqual([answer, outcome, helped], ["(hello)", "answer", null]);
  }));
