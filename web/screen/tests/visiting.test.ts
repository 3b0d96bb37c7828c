// What a visitor can do, with a finger or with keys.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { doubleClick, SIZES, touch } from "../../testing/browser.ts";
import { NOW } from "../../testing/trainer.ts";
import { ARABIC, MAP, MARKDOWN } from "./sheets.ts";
import { campus, newContext, project, visit } from "./visitor.ts";

const CAMPUS = campus();

test("a finger alone types, corrects, takes a suggestion and follows up", () =>
  visit(CAMPUS.url, async (visitor, page) => {
    await touch(page.locator("#field"));
    await visitor.tapKeys("parq");
    await visitor.tap("Delete");
    await visitor.tapKeys("king");
    assert.equal(await page.locator("#field").inputValue(), "parking");
    await touch(page.getByRole("option", { name: "Where can I park" }));
    assert(await page.locator("#keyboard").isHidden());
    const [first = ""] = await visitor.texts("#reply .choices button");
    await visitor.tap(first);
    assert.deepEqual(await visitor.texts("#asked"), [first]);

    await touch(page.locator("#field"));
    await visitor.tapKeys("hall ");
    await visitor.tap("123: More keys");
    await visitor.tapKeys("12");
    await touch(page.locator("#keyboard .enter"));
    assert.match(await visitor.said(), /Hall 12/);
  }));

test("keys alone reach everything, and a screen reader is told each reply", () =>
  visit(CAMPUS.url, async (visitor, page) => {
    const focused = (): Promise<string> => page.locator(":focus").innerText();
    await page.keyboard.type("transcr");
    await page.getByRole("option").first().waitFor();
    await page.keyboard.press("ArrowDown");
    assert.equal(
      await page.locator("#field").getAttribute("aria-activedescendant"),
      "suggestion-0",
    );
    await page.keyboard.press("Enter");
    assert.match(
      await page.locator("#spoken").innerText(),
      /official transcript\?.*three working days/s,
    );
    await page.keyboard.type("Okonjo\n");
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Tab");
    const choice = await focused();
    await page.keyboard.press("Enter");
    assert((await focused()).startsWith(choice), "the reply takes the focus");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    assert.equal(await focused(), "Thank you.");
  }));

test("the language follows the question until it is chosen, and the next visitor starts afresh", () =>
  visit(CAMPUS.url, async (visitor, page) => {
    const language = (): Promise<string | null> => page.locator("html").getAttribute("lang");
    assert.match(await visitor.ask("où sont les toilettes"), /^Les toilettes/);
    assert.equal(await language(), "fr");
    await visitor.tap("English");
    assert.match(await visitor.said(), /^The nearest toilets/);
    assert.match(await visitor.ask("où sont les objets trouvés"), /^Lost items/);
    await visitor.tap("Français");
    await touch(page.locator("#field"));
    assert.equal(await page.locator("#keyboard button").first().innerText(), "a");
    await visitor.tap("Recommencer");
    assert.equal(await language(), "en");
    assert.match(await visitor.ask("où sont les toilettes"), /^Les toilettes/);
  }));

test("a dead end says where to turn, and offers the tiles", () =>
  visit(CAMPUS.url, async (visitor) => {
    const tiles = await visitor.texts(".tiles button");
    assert.equal(tiles[1], "Where is the library?");
    await visitor.ask("Okonjo");
    await visitor.tap("None of these");
    assert.match((await visitor.texts("#reply")).join(), /reception desk/);
    assert.equal(await visitor.ask("zzzz"), "Sorry, I don't know.");
    assert.deepEqual(await visitor.texts(".tiles button"), tiles);
    await visitor.tap("Where is the library?");
    assert.match(await visitor.ask("when does it close"), /Library/);
  }));

test("it warns before it starts again, a touch keeps it, and then nothing is left", () =>
  visit(CAMPUS.url, async (visitor, page) => {
    const pass = (seconds: number): Promise<void> => page.clock.fastForward(1000 * seconds);
    await page.clock.pauseAt(Date.parse(NOW) + 600_000);
    await visitor.tap("Where is the library?");
    await pass(69);
    assert.deepEqual(await visitor.texts("#idle p"), []);
    await pass(2);
    await touch(page.locator("#idle p"));
    await pass(69);
    assert.match(await visitor.said(), /Library/);
    await page.locator("#field").pressSequentially("my secret");
    await pass(71);
    await pass(21);
    assert.equal(await page.locator("#field").inputValue(), "");
    assert.deepEqual(await visitor.texts("#reply, #idle p"), []);
    for (const keys of ["Control+z", "Control+z", "Control+Shift+Z", "Control+y"]) {
      await page.locator("#field").press(keys);
      assert.equal(await page.locator("#field").inputValue(), "");
    }
    assert.doesNotMatch(await visitor.ask("when does it close"), /Library/);
    await visitor.tap("Start again");
    await visitor.tap("English");
    await page.clock.runFor(91_000);
    assert.match(await visitor.ask("où sont les toilettes"), /^Les toilettes/);
  }));

test("the keeper can turn off the keyboard, the tiles, suggestions and the reset, and the log is off", () => {
  const site = project(
    MARKDOWN,
    "keyboard = false\ntiles = []\nsuggestions = false\nidle-seconds = 0",
  );
  return visit(site.url, async (visitor, page) => {
    await touch(page.locator("#field"));
    assert.equal(
      await page.locator("#keyboard, #keys, .tiles, footer").filter({ visible: true }).count(),
      0,
    );
    assert.equal(await page.locator("#field").getAttribute("inputmode"), "search");
    await page.locator("#field").fill("Where is");
    await page.clock.runFor(1000);
    assert.equal(await page.getByRole("option").count(), 0);
    await visitor.ask("Where is the shop?");
    await page.clock.runFor(3_600_000);
    assert.equal(await visitor.said(), "By the exit. A lost picture");
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  });
});

test("a second tap does nothing, nor does an input method's Enter, and a time stays on one line", () => {
  const rows = Array.from({ length: 6 }, (_, at) =>
    `,Is door ${at} open?,From 8 am to 4 pm.\n`.replace("8", `${at}`),
  );
  return visit(project(`id,question,answer\n${rows.join("")}`).url, async (visitor, page) => {
    await touch(page.locator(".tiles button").first());
    assert.match((await visitor.texts("#said .unbroken")).join(), /^\d am,4 pm$/);
    const box = (await page.getByRole("button", { name: "Yes" }).boundingBox()) ?? assert.fail();
    await visitor.tap("Start again");
    // A tile lies wherever the reply's button will.
    await page
      .locator(".tiles button")
      .first()
      .evaluate((tile, { x, y }) => {
        Object.assign(tile.style, { position: "fixed", left: `${x}px`, top: `${y}px` });
      }, box);
    await doubleClick(page, box.x + 9, box.y + 9);
    assert.equal(await page.getByRole("button", { name: "Yes" }).count(), 1);

    const isTaken = await page.locator("#field").evaluate((field) => {
      const keys = { key: "Enter", keyCode: 229, cancelable: true };
      return !field.dispatchEvent(new KeyboardEvent("keydown", keys));
    });
    assert(isTaken);
    assert.doesNotMatch(await page.content(), /:has\(/);
  });
});

test("a phone uses its own keyboard", () =>
  visit(
    CAMPUS.url,
    async (_, page) => {
      await touch(page.locator("#field"));
      assert(await page.locator("#keyboard").isHidden());
      assert.equal(await page.locator("#field").getAttribute("inputmode"), "search");
    },
    { viewport: SIZES.phone },
  ));

test("answers show Markdown and pictures", () => {
  const site = project(MARKDOWN, "", { "pictures/map (1).svg": MAP });
  return visit(site.url, async (visitor, page) => {
    await visitor.tap("Where is the café?");
    assert.deepEqual(await visitor.texts("#said :is(strong, em)"), ["dotted line", "second"]);
    const width = page
      .getByAltText("The way to the café")
      .evaluate(async (own: HTMLImageElement) => {
        await own.decode();
        return own.naturalWidth;
      });
    assert.equal(await width, 600);
    await visitor.ask("How much is a ticket?");
    assert.deepEqual(await visitor.texts("#said :is(h3, th, td, li, p)"), [
      ...["Tickets", "Visitor", "Price", "Adult", "£12", "Child", "free"],
      "Buy one at the desk, or at our site (example.org/buy).",
      "Show the code A_1.",
      "Prices are kept\nlow.",
      "This paragraph was wrapped by an editor, as those of a manual often are, and so reads as one line.",
      "2*3*4 and snake_case_name stay, as do *stars*.",
    ]);
  });
});

test("Arabic runs from the right, with its own keys, even if the sheet names no language", () => {
  const site = project(ARABIC.replace(/,(ar|language)$/gm, ""));
  return visit(site.url, async (visitor, page) => {
    assert.equal(await page.locator("html").getAttribute("dir"), "rtl");
    await touch(page.locator("#field"));
    await visitor.tapKeys("أين المكتبة");
    await visitor.tap("اسأل");
    assert.match(await visitor.said(), /104/);
    await visitor.ask("هل يوجد إنترنت؟");
    assert.equal(await page.locator("#said p").getAttribute("dir"), "rtl");
  });
});

test("markup in a sheet, a setting or a question stays text", () => {
  const hostile = "</script><!--<script><img src=x onerror=alert(1)> $& $` &amp; <a href=x>";
  const marks = "[a](javascript:alert(1)) ![b](https://example.invalid/b.png) ![c](constructor)";
  const sheet = `id,question,answer
__proto__,What is ${hostile}?,${hostile} ${marks}
<b>,Are the marks slow?,${"**a _b [c ![d]( `".repeat(600)}
`;
  const settings = ["title", "welcome", "help"].map((name) => `${name} = '${hostile}'`);
  const site = project(sheet, `${settings.join("\n")}\ntiles = ["__proto__", "<b>"]\nlog = true`);
  return visit(site.url, async (visitor, page) => {
    const assertText = async (): Promise<void> =>
      assert.equal(await page.locator("a, b, img:not(#logo), main script").count(), 0);
    assert.equal(await page.title(), hostile);
    await assertText();
    await touch(page.locator(".tiles button").first());
    assert.equal(await visitor.said(), `${hostile} a b c`);
    await page.locator("#field").fill("what is script");
    assert.match(await page.getByRole("option").first().innerText(), /<\/script>/);
    await assertText();
    assert.match(await visitor.ask("Are the marks slow?"), /\[c/);
    await visitor.ask("<svg onload=zzz()>");
    assert.deepEqual(await visitor.texts("#asked"), ["<svg onload=zzz()>"]);
    await assertText();
    assert.deepEqual(
      visitor.requests.filter((url) => url !== site.url),
      [],
    );
  });
});

test("a damaged site says that it is out of order", async (t) => {
  const path = join(CAMPUS.folder, "site/damaged.html");
  const whole = readFileSync(join(CAMPUS.folder, "site/index.html"), "utf8");
  writeFileSync(path, whole.replace(/("model":".{500}).{8}/, "$1"));
  const context = await newContext();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(CAMPUS.url.replace("index.html", "damaged.html"));
  assert.match(await page.locator(".failure").innerText(), /out of order.*export the site again/s);
});
