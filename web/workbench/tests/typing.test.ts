// Nothing that is typed or clicked is lost, at any speed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Bench, log, PROJECT, QUESTIONS } from "./bench.ts";

test("five rows typed with no pause, by Enter, Tab and mouse, reach a slow server whole", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  const { keyboard } = bench.page;
  await bench.screen();
  bench.slowDown(t);
  await bench.press("New answer");
  await keyboard.type("Is there a lift?\nYes, on the left.\nAny lockers?\nDownstairs.\nA map?");
  await keyboard.press("Tab");
  await keyboard.type("At the desk.");
  await bench.press("Add");
  await bench.press("New answer");
  await keyboard.type("Wi-Fi?");
  await bench.field("Answer").click();
  await keyboard.type("Free.");
  await bench.press("New answer");
  await keyboard.type("Parking?\nLevel 1");
  await keyboard.press("Shift+Enter");
  await keyboard.type("or 2");
  await bench.row("When do you open?").click();
  await bench.press("Add another way to ask");
  await keyboard.type("Open now?");
  await bench.row("gift shop").click();
  assert.equal(await bench.field("Answer").inputValue(), "By the exit.");
  await bench.row("Is there a lift?").click();
  await keyboard.type("?\n\n");
  const added = [
    ',Is there a lift??,"Yes, on the left."',
    ",Any lockers?,Downstairs.",
    ",A map?,At the desk.",
    ",Wi-Fi?,Free.",
    ',Parking?,"Level 1\nor 2"\n',
  ];
  await bench.holds(
    "q.csv",
    QUESTIONS.replace("hours,What", "hours,Open now?,\nhours,What") + added.join("\n"),
  );
});

test("a draft outlasts Escape, an input method, another tab, a reload and a rebuild", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.row("my dog").click();
  await bench.field("Answer").fill("Half a thought");
  for (const key of ["Enter", "Escape"])
    await bench.field("Answer").dispatchEvent("keydown", { key, keyCode: 229 });
  await bench.field("Answer").press("Escape");
  await bench.see("Not saved yet: 1 row");
  await bench.go("Suggest");
  await bench.page.getByLabel("Paste all").fill("A reply");
  await bench.go("Publish");
  await bench.field("A note, to know this version by").fill("A note");
  await bench.go("Settings");
  await bench.field("Title").pressSequentially("A title");
  await bench.page.reload();
  assert.equal(await bench.field("Title").inputValue(), "A title");
  await bench.go("Publish");
  assert.equal(await bench.field("A note, to know this version by").inputValue(), "A note");
  await bench.go("Suggest");
  assert.equal(await bench.page.getByLabel("Paste all").inputValue(), "A reply");
  await bench.press("Show");
  assert.equal(await bench.field("Answer").inputValue(), "Half a thought");
  assert.equal(bench.read("q.csv"), QUESTIONS);

  await (await bench.screen()).locator("input").pressSequentially("gift s");
  bench.write("q.csv", QUESTIONS.replace("By the exit.", "Upstairs."));
  const screen = await bench.screen();
  await bench.page.keyboard.type("hop\n");
  await screen.locator("#reply").getByText("Upstairs.").waitFor();
  await bench.see("Why: gift shop");
});

test("a setting that was not saved says so, and a damaged logo is refused", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.go("Settings");
  await bench.stop();
  await bench.field("PIN for the log").pressSequentially("2468");
  await bench.page.keyboard.press("Tab");
  await bench.see("Not saved: the trainer is not running");
  await bench.start();
  await bench.field("Idle time, in seconds").pressSequentially("2");
  await bench.page.keyboard.press("Tab");
  await bench.see("Not saved: the idle time must be from 5");
  await bench.page.getByLabel("Keep a log").check();
  await bench.see("Saved “Keep a log");
  assert.equal(await bench.page.getByText("Not saved:").count(), 2);
  await bench.press("Save “PIN for the log”");
  await bench.holds(
    "trainer.toml",
    `${PROJECT["trainer.toml"]}\n[screen]\nlog = true\nlog-pin = "2468"\n`,
  );

  const chooser = bench.page.waitForEvent("filechooser");
  await bench.press("Choose a logo");
  await (
    await chooser
  ).setFiles({
    name: "logo.png",
    mimeType: "image/png",
    buffer: Buffer.from("\x89PNG\r\n", "latin1"),
  });
  await bench.see("logo.png is damaged");
});

test("a double click settles one card, with all its wordings, and a test or a tile is added once", async (t) => {
  const wordings = Array.from({ length: 11 }, (_, at) => `football score${" please".repeat(at)}`);
  const bench = await Bench.open(t, { ...PROJECT, "logs/week.jsonl": log(...wordings, "zebra") });
  await bench.ask("can i bring my dog");
  await bench.press("Keep as a test");
  await bench.see("Added a test");
  await bench.press("Keep as a test");
  await bench.see("That is a test already");
  await bench.go("Review");
  await bench.page.getByRole("button", { name: "Decline it" }).first().dblclick({ delay: 120 });
  await bench.see("Added 11 questions to decline");
  await bench.go("Settings");
  for (const said of ["Saved the tiles", "That is a tile already"]) {
    await bench.press("Add a tile…");
    await bench.page.getByRole("dialog").getByText("By the exit.").click();
    await bench.see(said);
  }
  assert.doesNotMatch(bench.read("q.csv"), /zebra/);
});
