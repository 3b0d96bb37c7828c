// The page gives the replies and the log of `trainer ask`, is small, and asks for nothing.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { Engine, type Reply } from "../../engine/engine.ts";
import { folderWith, NOW, ROOT, trainer } from "../../testing/trainer.ts";
import type { LogRecord } from "../log.ts";
import type { ScreenMessage } from "../parent.ts";
import { served } from "./server.ts";
import { CAMPUS, campus, newContext, published, visit } from "./visitor.ts";

const SITE = campus();
const WASM = readFileSync(join(ROOT, "trainer/pipeline/assets/engine.wasm"));

function parsed<T>(lines: string): T[] {
  return lines.split("\n").flatMap((line) => (line ? [JSON.parse(line) as T] : []));
}

/** Each visitor's questions: the campus's, and then some that a log must mask or a pick must join. */
const VISITS = [
  ...["tune.jsonl", "test.jsonl"]
    .map((name) => readFileSync(join(CAMPUS, name), "utf8"))
    .flatMap((text) => parsed<{ question: string; before?: string[] }>(text))
    .map(({ question, before = [] }) => [...before, question]),
  ["my number is 07700 900123, write to a.b@example.org"],
  ["Okonjo", "2", "parking", "1"],
  ["x".repeat(900), '😀 \u202e \u0085 \\ "'],
];

/** The replies to each of `visits`, from the command line. */
function asked(folder: string, visits: string[][], ...flags: string[]): Reply[] {
  const lines = visits.flatMap((questions) => [...questions, ""]);
  const args = ["ask", "model.hcnn", "--json", "--conversation", "--now", NOW, ...flags];
  const replies = parsed<Reply>(trainer(folder, args, `${lines.join("\n")}\n`));
  return replies.filter((_, place) => lines[place] !== "");
}

/** Submits the real form, without the round trip for each key. Returns what each reply showed. */
function typeEach(page: Pick<Page, "evaluate">): Promise<string[][]> {
  return page.evaluate((visits) => {
    const field = document.querySelector("input");
    const shown = (question: string): string[] => {
      if (field) field.value = question;
      field?.form?.requestSubmit();
      const parts = document.querySelectorAll("#said, #reply .choices button");
      return Array.from(parts, (part) => part.textContent);
    };
    return visits.flatMap((questions) => {
      document.getElementById("restart")?.click();
      return questions.map(shown);
    });
  }, VISITS);
}

test("from a file it shows and logs what ask does, and requests only its own files", () =>
  visit(SITE.url, async (visitor, page) => {
    const replies = asked(SITE.folder, VISITS, "--log", "log.jsonl");
    assert(replies.length > 400);
    const expected = replies.map(({ text, choices }) => [
      text.replaceAll("\n\n", ""),
      ...choices.map((own) => own.question),
    ]);
    await page.clock.setFixedTime(new Date(NOW));
    assert.deepEqual(await typeEach(page), expected);

    const stored = await page.evaluate(() =>
      Object.values<string>(localStorage)
        .filter((own) => own.startsWith("{"))
        .join(),
    );
    // Midnight may pass between the two.
    const records = (log: string): LogRecord[] =>
      parsed<LogRecord>(log).map((own) => ({ ...own, day: own.day.replace(/\d/g, "0") }));
    assert.deepEqual(
      records(stored),
      records(readFileSync(join(SITE.folder, "log.jsonl"), "utf8")),
    );
    assert(records(stored).some((own) => own.picked !== null));

    const own = SITE.url.replace("index.html", "");
    assert.deepEqual(
      visitor.requests.filter((url) => !url.startsWith(own)),
      [],
    );
  }));

test("a page of its own origin that frames it hears every reply, equal to ask's in every bit", async (t) => {
  const origin = await served(t, join(SITE.folder, "site"));
  const stranger = await served(t, join(SITE.folder, "site"));
  const context = await newContext();
  t.after(() => context.close());
  await context.clock.setFixedTime(new Date(NOW));
  const heardAt = async (framing: string): Promise<ScreenMessage[]> => {
    const page = await context.newPage();
    await page.goto(`${framing}/blank`);
    const messages = await page.evaluateHandle((src) => {
      const heard: ScreenMessage[] = [];
      addEventListener("message", ({ data }) => heard.push(data as ScreenMessage));
      document.body.append(Object.assign(document.createElement("iframe"), { src }));
      return heard;
    }, `${origin}/index.html`);
    await page.frameLocator("iframe").locator("#field").waitFor();
    const frame = page.frames()[1];
    assert(frame);
    await typeEach(frame);
    // Messages from one page arrive in order, so this one comes last.
    await frame.evaluate(() => parent.postMessage({ type: "end" }, "*"));
    await page.waitForFunction((heard) => String(heard.at(-1)?.type) === "end", messages);
    const stored = await frame.evaluate(() => Object.values(localStorage).join());
    assert.equal(stored.includes("question"), framing !== origin, "only a preview keeps no log");
    return (await messages.jsonValue()).slice(0, -1);
  };
  const heard = (await heardAt(origin)).flatMap((own) => ("reply" in own ? [own.reply] : []));
  assert.deepEqual(heard, asked(SITE.folder, VISITS));
  assert.deepEqual(await heardAt(stranger), []);
});

test("the site is at most 200 KiB beyond the model and the pictures", () => {
  assert.deepEqual(readdirSync(join(SITE.folder, "site")).sort(), ["index.html", "pictures"]);
  const size = (name: string): number => statSync(join(SITE.folder, name)).size;
  assert(size("site/index.html") - size("model.hcnn") <= 200 * 1024);
});

test("the engine gives ask's replies with passages, and with the first format", async () => {
  const data = (name: string): string => join(ROOT, "tests/data", name);
  const questions = ["bike-questions.csv", "museum-test.csv"]
    .flatMap((name) => readFileSync(data(name), "utf8").trim().split("\n"))
    .map((line) => [line]);
  const folder = folderWith();
  trainer(folder, ["fit", "--passages", data("bike-manual.md"), data("bike-questions.csv")]);
  trainer(folder, ["export"]);
  const path = join(folder, "model.hcnn");
  for (const model of [path, join(ROOT, "trainer/tests/stored/default.hcnn")].map((own) =>
    readFileSync(own),
  )) {
    writeFileSync(path, model);
    const engine = await Engine.load(WASM, model);
    const replies = questions.map(([question = ""]) => {
      engine.reset();
      return engine.ask(question);
    });
    assert.deepEqual(replies, asked(folder, questions));
  }
});

test("the engine refuses what it lacks, and takes a question larger than its memory", async () => {
  const model = readFileSync(join(SITE.folder, "model.hcnn"));
  await assert.rejects(Engine.load(WASM, model.subarray(0, 5000)), /model/);
  await assert.rejects(Engine.load(WASM, new Uint8Array()), /model/);
  const engine = await Engine.load(WASM, model);
  assert.deepEqual(engine.description.languages, ["en", "fr"]);
  assert.throws(() => engine.setLanguage("xx"), /choose from en, fr/);
  const lacking = [
    engine.pick(0),
    engine.pickCompletion(0),
    engine.give("no"),
    engine.give("where"),
  ];
  assert.deepEqual(lacking, [null, null, null, null]);
  assert.equal(engine.ask(`${" ".repeat(2 ** 21)}Where are the toilets?`).answer, "toilets");
  assert.equal(engine.give("where", "registrar")?.row, "registrar");
});

test("a passage's best sentence is marked, through bold text and in a list", () => {
  const manual = `# Keys
Keep one at home, away from the bike. A dealer can **order a**
spare key. It takes a week.

# Levels
Choose how much the motor helps:
- Eco, for range
- Boost, for steep hills

# Bell
The bell is on the left.
`;
  const folder = folderWith({ "manual.md": manual, "trainer.toml": 'passages = "manual.md"' });
  return visit(published(folder).url, async (visitor) => {
    const marked = async (question: string): Promise<string> => {
      await visitor.ask(question);
      return (await visitor.texts("#said mark")).join(" ").replace(/\s+/g, " ");
    };
    assert.equal(await marked("order spare keys"), "A dealer can order a spare key.");
    assert.equal(await marked("level for steep hills"), "Boost, for steep hills");
    assert.equal(await marked("bell left"), "");
    assert.match(await visitor.said(), /The bell/);
  });
});
