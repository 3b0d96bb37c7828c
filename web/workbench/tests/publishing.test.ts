import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { assertAccessible, SIZES } from "../../testing/browser.ts";
import { TEACHER } from "../../testing/teacher.ts";
import { ROOT, trainer } from "../../testing/trainer.ts";
import { Bench, log, PROJECT, QUESTIONS } from "./bench.ts";

const TAPPED = { question: "puppy ok", outcome: "choices", picked: { answer: "dogs" } };
const WEEK = log(
  TAPPED,
  TAPPED,
  "any lockers",
  "locker",
  "locker",
  "football score",
  "souvenirs",
  "asdf",
  { question: "dog food", outcome: "answer", answer: "dogs" },
  { question: "pets allowed", outcome: "answer", answer: "dogs" },
);

test("each miss of a week's log is settled with a click", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.screen();
  await bench.drop("log-2026-03-09.jsonl", WEEK);
  const card = (text: string): ReturnType<Bench["row"]> =>
    bench.page.locator(".miss", { hasText: text });
  const settled = (text: string): Promise<void> => card(text).waitFor({ state: "detached" });
  await card("Tapped by 2 visitors").waitFor();
  await card("puppy ok").getByText("Can I bring my dog?").waitFor();
  await bench.press("Add to this answer", card("puppy ok"));
  await settled("puppy ok");

  await bench.press("New answer…", card("any lockers"));
  assert.equal(await bench.field("Question").inputValue(), "");
  await bench.field("Question").fill("Are there lockers?");
  await bench.field("Answer").fill("Downstairs.");
  await assertAccessible(bench.page);
  await bench.press("Add the answer");
  await settled("locker");

  await card("souvenirs")
    .getByRole("button", { name: /(Another|Choose an) answer/ })
    .click();
  await bench.field("Search the answers").fill("exit");
  await assertAccessible(bench.page);
  await bench.page.getByRole("dialog").getByText("By the exit.").click();
  await settled("souvenirs");
  await bench.press("Decline it", card("football"));
  await settled("football");
  await bench.press("Set aside", card("asdf"));
  await bench.see("No miss is left to review");

  const added = [
    "shop,souvenirs,,visitor",
    "are-there-lockers,Are there lockers?,Downstairs.,",
    "are-there-lockers,locker,,visitor",
    "are-there-lockers,any lockers,,visitor",
    "(decline),football score,,visitor\n",
  ];
  const widened = QUESTIONS.replaceAll("\n", ",\n").replace("answer,", "answer,asked by");
  assert.equal(
    bench.read("q.csv"),
    widened.replace("shop,W", "dogs,puppy ok,,visitor\nshop,W") + added.join("\n"),
  );
  assert.match(await bench.ask("lockers"), /Downstairs\./);
  await bench.press("Undo", bench.page.locator("header"));
  await card("asdf").waitFor();

  await bench.page.getByText("Check the answers given at once").click();
  const asked = bench.page.locator(".answered li", { hasText: "dog food" });
  await bench.press("Mark as wrong", asked);
  await assertAccessible(bench.page);
  await bench.press("Decline it", asked);
  await asked.waitFor({ state: "detached" });
  await bench.press("These are right");
  await bench.page.locator(".answered").waitFor({ state: "detached" });
  assert.match(bench.read("q.csv"), /\(decline\),dog food,,visitor\n$/);
});

test("a broken test stops publishing, and an earlier version can be restored", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.ask("can i bring my dog");
  await bench.press("Keep as a test");
  await bench.see("Added a test to tests.csv");
  await bench.go("Publish");
  await bench.see("1 of 1 test passed");
  await bench.press("Publish");
  await bench.see("Take version 1 to the kiosk");
  const first = bench.read("model.hcnn", "latin1");

  bench.write(
    "q.csv",
    `${QUESTIONS.replace("dogs,Can I bring my dog?", "dogs,Pets?")}shop,Can I bring my dog?,\n`,
  );
  await bench.see("The draft breaks 1 test");
  await assertAccessible(bench.page);
  assert.equal(await bench.page.getByRole("button", { name: /^Publish/ }).count(), 0);
  const forced = await fetch(new URL("api/publish", bench.page.url()), {
    method: "POST",
    headers: { "x-workbench": "1", "content-type": "application/json" },
    body: JSON.stringify({ note: "", allows_failing: true }),
  });
  assert.match(await forced.text(), /breaks 1 test/);
  assert.equal(bench.read("model.hcnn", "latin1"), first);

  bench.write("q.csv", QUESTIONS.replace("At nine.", "At ten."));
  await bench.page.locator("del", { hasText: "At nine." }).waitFor();
  await bench.press("Publish");
  await bench.see("Take version 2 to the kiosk");
  assert.match(trainer(bench.folder, ["ask", "model.hcnn", "when do you open"]), /^At ten\.\n/);

  await bench.press("Restore version 1");
  await bench.press("Restore", bench.page.getByRole("dialog"));
  await bench.see("Take version 1 to the kiosk");
  const download = async (name: string): Promise<string> => {
    const started = bench.page.waitForEvent("download");
    await bench.page.getByRole("link", { name }).click();
    return readFileSync(await (await started).path(), "latin1");
  };
  assert.equal(await download("Download the model"), first);
  assert.equal(bench.read("model.hcnn", "latin1"), first);
  assert.match(await download("Download the site"), /^PK[^]{28}site\/index\.html/);

  await bench.press("Make the report");
  const opened = bench.page.context().waitForEvent("page");
  await bench.page.getByRole("link", { name: "Open the report" }).click();
  const report = await opened;
  await report.getByRole("heading", { name: "What to mend" }).waitFor();
  await assertAccessible(report);
});

test("the settings reach trainer.toml and the visitor's screen", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.go("Settings");
  await bench.field("Title").pressSequentially("Harbour Museum");
  await bench.page.getByLabel("Keep a log").check();
  await bench.press("Add a tile…");
  await bench.page.getByRole("dialog").getByText("By the exit.").click();
  const chooser = bench.page.waitForEvent("filechooser");
  await bench.press("Choose a logo");
  const buffer = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  await (await chooser).setFiles({ name: "our logo.svg", mimeType: "image/svg+xml", buffer });
  await bench.see("Change the logo");
  const table =
    'title = "Harbour Museum"\nlog = true\ntiles = ["shop"]\nlogo = "pictures/our logo.svg"\n';
  assert.equal(bench.read("trainer.toml"), `${PROJECT["trainer.toml"]}\n[screen]\n${table}`);
  const screen = await bench.screen();
  await screen.getByRole("heading", { name: "Harbour Museum" }).waitFor();
  assert.equal(
    await screen.locator("#logo").evaluate((logo: HTMLImageElement) => logo.naturalWidth),
    9,
  );
});

test("suggestions come by paste and from an endpoint", async (t) => {
  const keys = new Set<string | undefined>();
  const server = createServer((request, response) => {
    keys.add(request.headers.authorization);
    const message = { content: '{"questions": ["is the place pet friendly"]}' };
    request.resume().on("end", () => response.end(JSON.stringify({ choices: [{ message }] })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const bench = await Bench.open(t, PROJECT);
  await bench.go("Suggest");
  const prompt = await bench.page.getByLabel("Copy this into the assistant").inputValue();
  const id = /"id":"([^"]+)".*By the exit/.exec(prompt)?.[1] ?? assert.fail(prompt);
  await bench.page
    .getByLabel("Paste all")
    .fill(`${id}\n- who sells souvenirs\n- buy a postcard\nEND`);
  await bench.press("Add the questions");
  await bench.see("suggested.csv holds 2 suggestions");
  assert.match(bench.read("trainer.toml"), /suggested = \["suggested.csv"\]/);

  await bench
    .field("Address")
    .fill(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  await bench.field("Model").fill("mock");
  await bench.field("Key").fill("not-a-real-key");
  await bench.press("Send and ask");
  await bench.see("Nothing is left to ask");
  assert.deepEqual([...keys], ["Bearer not-a-real-key"]);
});

test("a teacher in a folder of the project's builds the draft, and the page leaves it in place", async (t) => {
  const settings = `${PROJECT["trainer.toml"]}[fit]\nteacher = "teacher"\n`;
  const bench = await Bench.open(t, { ...PROJECT, ...TEACHER, "trainer.toml": settings });
  assert.match(await bench.ask("can i bring my dog"), /Only guide dogs/);
  await bench.go("Settings");
  await bench.see("a teacher of its own");
  bench.write("teacher/config.json", "{");
  await bench.go("Questions");
  await bench.edit("gift shop", "Answer", "Closed.");
  await bench.page.locator("aside").getByText("config.json").waitFor();
});

test("a device on a pseudo-terminal takes the model, and gives its misses", async (t) => {
  const bench = await Bench.open(t, {
    ...PROJECT,
    "trainer.toml": 'data = ["q.csv"]\nscreen.log = true\nexport.max-size = "24KiB"',
  });
  trainer(bench.folder, ["publish"]);
  const model = join(bench.folder, "model.hcnn");
  const task = ["emulate", "--board", "mps2-an505", "--pty", "--model", model];
  const xtask = process.env.XTASK ?? join(ROOT, "target/debug/xtask");
  const chip = spawn(xtask, task, { detached: true, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => chip.pid && process.kill(-chip.pid));
  const [line] = (await once(createInterface(chip.stdout), "line")) as [string];
  const port = /\/dev\/\S+/.exec(line)?.[0] ?? assert.fail(line);
  await bench.stop();
  bench.options = ["--device", port];
  await bench.start();

  await bench.edit("gift shop", "Answer", "Closed.");
  await bench.go("Publish");
  await bench.page.locator("ins", { hasText: "Closed." }).waitFor();
  await bench.press("Publish");
  await bench.see("Take version 2");
  await bench.press("Send to a device…");
  await bench.press("Send");
  await bench.see("The device now runs version");
  await bench.go("Review");
  for (const said of ["had kept 0 questions", "zebra crossing"]) {
    await bench.press("Fetch from a device…");
    await bench.press("Fetch");
    await bench.see(said);
    appendFileSync(port, "zebra crossing\n");
  }
});

test("every view suits three sizes, in light and dark", async (t) => {
  const bench = await Bench.open(t, { "logs/week.jsonl": WEEK });
  await bench.press("Start from an example");
  await bench.ask("tax office opening times");
  const views = {
    Questions: "Where is {directory}?",
    "Try it": "Why: ",
    Review: "Also asked as",
    Suggest: "Or from a server",
    Settings: "Add a tile",
    Publish: "Ready to publish",
  };
  for (const [name, size] of Object.entries(SIZES)) {
    await bench.page.setViewportSize(size);
    await bench.page.emulateMedia({ colorScheme: name === "portrait" ? "dark" : "light" });
    for (const [tab, text] of Object.entries(views)) {
      await bench.go(tab);
      await bench.see(text);
      await assertAccessible(bench.page);
      const excess = await bench.page.evaluate(() => {
        const parts = [...document.querySelectorAll("body, main, header nav")];
        return parts.filter((own) => own.clientWidth > 0 && own.scrollWidth > own.clientWidth)
          .length;
      });
      assert.equal(excess, 0, `${tab} scrolls sideways at ${name}`);
    }
  }
});

test("a dropped firmware is downloaded with the model, as one file", async (t) => {
  const settings = `${PROJECT["trainer.toml"]}[export]\nboard = "pico"\n`;
  const bench = await Bench.open(t, { ...PROJECT, "trainer.toml": settings });
  trainer(bench.folder, ["publish"]);
  await bench.go("Publish");
  await bench.see("Add the board's firmware");
  const block = Buffer.alloc(512);
  const head = [0x0a324655, 0x9e5d5157, 0x2000, 0x10000000, 256, 0, 1, 0xe48bff56];
  head.forEach((word, at) => block.writeUInt32LE(word, 4 * at));
  await bench.drop("mine.uf2", block);
  await bench.see("mine.uf2 is damaged");
  block.writeUInt32LE(0x0ab16f30, 508);
  await bench.drop("mine.uf2", block);
  const download = bench.page.waitForEvent("download");
  await bench.page.getByRole("link", { name: "Download firmware and model" }).click();
  const file = readFileSync(await (await download).path());
  assert(file.includes(readFileSync(join(bench.folder, "model.hcnn")).subarray(0, 256)));
  await assertAccessible(bench.page);
});
