// The npm package, packed and then installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { build } from "esbuild";

import { served } from "../../screen/tests/server.ts";
import { launch } from "../../testing/browser.ts";
import { folderWith, NOW, ROOT, trainer } from "../../testing/trainer.ts";
import type * as Package from "../index.ts";

const LINES = [
  "¿Dónde está Hacienda?",
  "where is the tax ofice",
  "when is it open",
  "certificate",
  "2",
  "parking permit",
  "how much does it cost",
  "call",
  "<b>quantum</b> 厕所 🍽",
  "toilets ".repeat(500),
];

const app = folderWith({ "package.json": '{"type": "module"}' });
const packed = execFileSync("npm", ["run", "--silent", "pack-engine", "--", app]);
execFileSync("npm", ["install", "--offline", "--no-audit", String(packed).trim()], { cwd: app });
const installed = join(app, "node_modules/hcnn");
const entry = createRequire(join(app, "package.json")).resolve("hcnn");
const { Model } = (await import(pathToFileURL(entry).href)) as typeof Package;

for (const step of ["init --conversations", "fit", "export"]) trainer(app, step.split(" "));
const file = join(app, "model.hcnn");

function asked(model: string, lines: string[], ...flags: string[]): Package.Reply[] {
  const replies = trainer(app, ["ask", model, "--json", ...flags], lines.join("\n")).trim();
  return replies.split("\n").map((line) => JSON.parse(line) as Package.Reply);
}

test("questions that stand alone get the replies of `ask`, from every kind of model", async () => {
  const stored = join(ROOT, "trainer/tests/stored");
  const lines = [...LINES, ...readFileSync(join(stored, "questions.txt"), "utf8").split("\n")];
  for (const path of [file, join(stored, "default.hcnn"), join(stored, "passages.hcnn")]) {
    const model = await Model.load(path);
    const replies = lines.filter(Boolean).map((line) => model.ask(line));
    assert.deepEqual(replies, asked(path, lines.filter(Boolean)));
  }
});

test("a language holds for one question only", async () => {
  const model = await Model.load(pathToFileURL(file));
  assert.deepEqual([model.ask("wifi", { language: "es" })], asked(file, ["wifi"], "--language=es"));
  assert.deepEqual([model.ask("wifi")], asked(file, ["wifi"]));
  assert.throws(() => model.ask("wifi", { language: "xx" }), /choose from en, es/);
});

test("a time gives opening hours, and holds for one question or until it is set again", async () => {
  const [model, question, now] = [
    await Model.load(file),
    "when is the tax office open",
    new Date(NOW),
  ];
  const [timed, plain] = [asked(file, [question], "--now", NOW), asked(file, [question])];
  assert.deepEqual([timed[0]?.open, plain[0]?.open], [false, null]);
  assert.deepEqual([model.ask(question, { now })], timed);
  assert.deepEqual([model.ask(question)], plain);
  const visitor = await model.conversation({ now });
  assert.deepEqual([visitor.ask(question)], timed);
  assert.equal(visitor.setTime(new Date("2027-03-12T10:00")).open, true);
  for (const none of [null, new Date(0), new Date(NaN), new Date("2100-01-01T10:00")]) {
    assert.equal(visitor.setTime(none).text, plain[0]?.text);
  }
});

test("two conversations at once each follow `ask --conversation`", async () => {
  const bytes = readFileSync(file);
  const model = await Model.load(bytes);
  bytes.fill(0);
  const [one, other] = [await model.conversation(), await model.conversation({ language: "es" })];
  const replies = LINES.map((line) => [one.ask(line), other.ask(line)]);
  const of = (visitor: number): unknown[] => replies.map((both) => both[visitor]);
  assert.deepEqual(of(0), asked(file, LINES, "--conversation"));
  assert.deepEqual(of(1), asked(file, LINES, "--conversation", "--language=es"));
});

test("a missing or damaged model is refused with the cause", async () => {
  await assert.rejects(Model.load(join(app, "none.hcnn")), /ENOENT/);
  await assert.rejects(Model.load(join(app, "questions.csv")), /not .*model/);
  await assert.rejects(Model.load(new ArrayBuffer(0)), /model/);
});

test("its types hold without the DOM's, and refuse a wrong use", () => {
  const check = (use: string): string => {
    const program = `import { Model } from "hcnn";
      const reply = (await (await Model.load("a")).conversation()).ask("b"); ${use}`;
    writeFileSync(join(app, "use.ts"), program);
    const options = "--strict --noEmit --module nodenext --lib es2023 --types node --typeRoots";
    const args = ["use.ts", ...options.split(" "), resolve("node_modules/@types")];
    return spawnSync(resolve("node_modules/.bin/tsc"), args, { cwd: app, encoding: "utf8" }).stdout;
  };
  assert.match(check("reply.text.length; reply.answer.length;"), /^[^\n]*possibly 'null'.\n$/);
});

test("the terminal example converses", () => {
  const example = [join(installed, "examples/ask.js"), file];
  const input = "I need a copy of a certificate\n2\n";
  assert.equal(
    execFileSync(process.execPath, example, { input, encoding: "utf8" }),
    trainer(app, ["ask", file, "--conversation"], input),
  );
});

test("the example page answers in a browser, and so does a bundle", async (t) => {
  copyFileSync(file, join(installed, "examples/model.hcnn"));
  await build({
    stdin: { contents: 'export { Model } from "hcnn";', resolveDir: app },
    outfile: join(installed, "bundle.js"),
    format: "esm",
    bundle: true,
    minify: true,
  });
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${await served(t, installed)}/examples/index.html`);
  await page.getByLabel("Your question").fill("I need a copy of a certificate");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Marriage certificate" }).click();
  const shown = await page.getByRole("status").innerText();
  assert.match(shown, /^Marriage certificate\s+Either spouse/);

  const replies = await page.evaluate(
    async ({ script, lines }) => {
      const model = await ((await import(script)) as typeof Package).Model.load("model.hcnn");
      return lines.map((line) => model.ask(line));
    },
    { script: "/bundle.js", lines: LINES },
  );
  assert.deepEqual(replies, asked(file, LINES));
});
