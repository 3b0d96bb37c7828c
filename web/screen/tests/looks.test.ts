// Every view at every size: accessible, and inside the screen. With SCREENSHOTS=FOLDER, saves each.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { assertAccessible, SIZES } from "../../testing/browser.ts";
import { ARABIC, MAP, MARKDOWN } from "./sheets.ts";
import { campus, project, visit } from "./visitor.ts";

const CAMPUS = campus();
const RIGHT_TO_LEFT = project(ARABIC, 'title = "متحف المدينة"\ncolour = "#ffd23f"');
const FORMATTED = project(MARKDOWN, 'colour = "#7a1f3d"\nlog = true\nlog-pin = "2468"', {
  "pictures/map (1).svg": MAP,
});

async function check(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  const overflowing = await page.evaluate(() => {
    const parts = document.querySelectorAll("html, header, main, #keyboard, dialog");
    return [...parts].filter((own) => own.scrollWidth > own.clientWidth).map((own) => own.tagName);
  });
  assert.deepEqual(overflowing, [], name);
  await assertAccessible(page);
}

for (const [size, viewport] of Object.entries({ ...SIZES, small: { width: 800, height: 480 } })) {
  test(`a visit, ${size}`, () =>
    visit(
      CAMPUS.url,
      async (visitor, page) => {
        await check(page, `${size}-start`);
        await visitor.tap("Keyboard");
        await page.locator("#field").fill("where is the li");
        await page.getByRole("option").first().waitFor();
        await check(page, `${size}-typing`);
        await visitor.ask("when does the library close");
        await check(page, `${size}-answer`);
        await visitor.ask("parking");
        await check(page, `${size}-follow-ups`);
        await visitor.ask("Okonjo");
        await check(page, `${size}-choices`);
        await visitor.ask("who won the world cup");
        await visitor.tap("Français");
        await check(page, `${size}-dead-end`);
        await visitor.tap("Comment me connecter au Wi-Fi ?");
        await visitor.tap("Non");
        await page.clock.fastForward(71_000);
        await page.locator("#idle p").waitFor();
        await check(page, `${size}-idle`);
      },
      { viewport },
    ));

  test(`right to left in a pale colour, ${size}`, () =>
    visit(
      RIGHT_TO_LEFT.url,
      async (visitor, page) => {
        await visitor.tap("لوحة المفاتيح");
        await check(page, `${size}-arabic-keys`);
        await visitor.ask("هل يوجد إنترنت؟");
        await check(page, `${size}-arabic-answer`);
      },
      { viewport },
    ));

  test(`Markdown and the staff's panel, ${size}`, () =>
    visit(
      FORMATTED.url,
      async (visitor, page) => {
        await visitor.tap("Where is the café?");
        await check(page, `${size}-picture`);
        await visitor.ask("How much is a ticket?");
        await check(page, `${size}-markdown`);
        await page.keyboard.press("Control+Alt+L");
        await check(page, `${size}-pin`);
        await page.keyboard.type("2468");
        await check(page, `${size}-staff`);
      },
      { viewport },
    ));
}
