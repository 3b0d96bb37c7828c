import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "../../testing/browser.ts";
import { Bench, log, PROJECT, QUESTIONS } from "./bench.ts";

test("a dropped file becomes a kiosk, and an edit keeps the rest of the file", async (t) => {
  const bench = await Bench.open(t, {});
  await bench.see("Drop your spreadsheet here");
  await assertAccessible(bench.page);
  const sheet =
    "Museum\r\nEingang;Ausgang;Notiz\r\nWann \xf6ffnen Sie?;Um neun.;alt\r\nWo ist das Caf\xe9?;Oben.;\r\n";
  await bench.drop("faq.csv", Buffer.from(sheet, "latin1"));
  await bench.see("stored in an older way");
  await bench.press("Read it this way");
  await bench.see("Which are they?");
  await assertAccessible(bench.page);
  await bench.press("Read it this way");
  assert.match(await bench.ask("wo ist das cafe"), /Oben\./);

  await bench.edit("Wo ist das Café?", "Answer", "Unten; links.");
  await bench.holds("faq.csv", sheet.replace("Oben.", '"Unten; links."'), "latin1");
  assert.match(await bench.ask("das cafe"), /Unten; links\./);
});

test("a finding stands beside its row until that is mended", async (t) => {
  const clash = "shop,when do you open,\n";
  const bench = await Bench.open(t, { ...PROJECT, "q.csv": QUESTIONS + clash });
  await bench.row('has the answer "shop" here').click();
  await assertAccessible(bench.page);
  await bench.press("Delete row");
  await bench.holds("q.csv", QUESTIONS);
  await bench.page.locator(".remark").waitFor({ state: "detached" });

  bench.write("q.csv", `${QUESTIONS}cafe,Is there a cafe?,\n`);
  await bench.page.getByRole("link", { name: "Show the row" }).click();
  await bench.page.locator(".editor").getByText("There is no answer in cell C6").waitFor();
  await bench.field("Answer").fill("Upstairs.");
  await bench.press("Add another way to ask");
  await bench.page.getByRole("heading", { name: "Another way to ask" }).waitFor();
  await bench.page.keyboard.type("coffee\n");
  await bench.holds("q.csv", `${QUESTIONS}cafe,Is there a cafe?,Upstairs.\ncafe,coffee,\n`);
});

test("another program's edit is never overwritten unasked", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.row("my dog").click();
  await bench.field("Answer").fill("No dogs.");
  const elsewhere = QUESTIONS.replace("dogs,Can", "cafe,A cafe?,Upstairs.\ndogs,Can");
  bench.write("q.csv", elsewhere);
  await bench.press("Save");
  await bench.holds("q.csv", elsewhere.replace("Only guide dogs.", "No dogs."));

  await bench.row("my dog").click();
  await bench.field("Answer").fill("Mine.");
  const theirs = elsewhere.replace("Only guide dogs.", "Theirs.");
  bench.write("q.csv", theirs);
  await bench.press("Save");
  await bench.see("Its answer is now: Theirs.");
  await assertAccessible(bench.page);
  await bench.go("Publish");
  await bench.press("Show");
  assert.equal(await bench.field("Answer").inputValue(), "Mine.");
  assert.equal(bench.read("q.csv"), theirs);
  await bench.press("Save my changes over it");
  await bench.holds("q.csv", theirs.replace("Theirs.", "Mine."));
});

test("an edit stays with its row when another program deletes it, or adds a column", async (t) => {
  const staff = "name,room,floor\nAnn,1,First\nBob,2,First\n";
  const bench = await Bench.open(t, {
    ...PROJECT,
    "trainer.toml": 'data = ["q.csv"]\ntables = ["staff.csv"]',
    "staff.csv": staff,
  });
  await bench.page.getByRole("link", { name: "staff.csv" }).click();
  await bench.row("Ann").click();
  await bench.field("room").fill("9");
  bench.write("staff.csv", "name,room,floor\nBob,2,First\n");
  await bench.press("Save");
  await bench.see("This row was deleted");
  bench.write("staff.csv", "phone,name,room,floor\n555,Bob,2,First\n");
  await bench.press("Add mine as a new row");
  await bench.holds("staff.csv", "phone,name,room,floor\n555,Bob,2,First\n,Ann,9,First\n");
});

test("the keeper says whether a shared text changes everywhere, and before an answer is given up", async (t) => {
  const sheet =
    "id,question,answer\n,Dogs?,Yes.\n,A lift?,Yes.\nshop,A shop?,Left.\ncafe,A cafe?,Up.\n";
  const bench = await Bench.open(t, { ...PROJECT, "q.csv": sheet });
  await bench.edit("Dogs?", "Answer", "No.");
  await bench.press("Change only this row");
  await bench.holds("q.csv", sheet.replace("Yes.", "No."));
  await bench.row("A shop?").click();
  await bench.page.getByText("More columns").click();
  await bench.field("Short name").fill("cafe");
  await bench.press("Save");
  await bench.see("visitors would never get it again");
  await bench.press("Keep the file as it is");
  assert.equal(bench.read("q.csv"), sheet.replace("Yes.", "No."));
});

test("a document's pairs are shown before they count, and a staff list is no FAQ", async (t) => {
  const bench = await Bench.open(t, {});
  await bench.drop("faq.txt", "Q: When do you open?\nA: At nine.\n\nQ: Any dogs?\nA: No.\n");
  await bench.page.locator(".pairs", { hasText: /Any dogs\?No\./ }).waitFor();
  await assertAccessible(bench.page);
  await bench.press("Use these");
  await bench.row("Any dogs?").waitFor();
  await bench.drop("Staff list.csv", "Name,Room\nAnn,1\n");
  assert(await bench.field("A directory of people or places").isChecked());
  await bench.press("Use it");
  await bench.row("Ann").waitFor();
  await bench.page.getByText("What this file is").click();
  await bench.field("It holds").selectOption("synonyms");
  await bench.press("Read it this way");
  await bench.see("words or phrases that mean the same");
});

test("a file that is dropped again first shows the edits that it would undo", async (t) => {
  const edited = QUESTIONS.replace("At nine.", "At ten.");
  const bench = await Bench.open(t, { ...PROJECT, "q.csv": edited });
  for (const [button, expected] of [
    ["Cancel", edited],
    ["Replace the copy", QUESTIONS],
  ] as const) {
    await bench.drop("q (1).csv", QUESTIONS);
    await bench.press("Use it");
    await bench.page.locator(".pairs", { hasText: "At ten." }).waitFor();
    await assertAccessible(bench.page);
    await bench.press(button);
    await bench.holds("q.csv", expected);
  }
});

test("hours that stand in a text are proposed with their week, and outlast their row", async (t) => {
  const sheet = QUESTIONS.replace("At nine.", "Every day from 9 am to 5 pm. Do come.");
  const bench = await Bench.open(t, { ...PROJECT, "q.csv": sheet });
  await bench.row("onfirm the opening hours").click();
  await bench.page.getByText("9:00–17:00").nth(6).waitFor();
  await assertAccessible(bench.page);
  await bench.press("Use these hours");
  await bench.see("Saved the row");
  assert.match(await bench.ask("are you open tomorrow"), /Open tomorrow, 9 am to 5 pm/);
  await bench.row("When do you open?").click();
  await bench.field("Opening hours").fill("Mon 2-5");
  await bench.see("Add am or pm");
  await bench.press("Delete row");
  await bench.see("Deleted");
  assert.match(bench.read("q.csv"), /opening times\?,.*Do come\.,Every day from 9 am to 5 pm\n/);
});

test("a restart loses neither what was typed nor what can be undone", async (t) => {
  const bench = await Bench.open(t, PROJECT);
  await bench.edit("my dog", "Answer", "No dogs.");
  await bench.see("Saved the row");
  await bench.stop();
  await bench.see("The trainer has stopped");
  await bench.edit("gift shop", "Answer", "Closed.");
  await bench.start();
  await bench.holds(
    "q.csv",
    QUESTIONS.replace("Only guide dogs.", "No dogs.").replace("By the exit.", "Closed."),
  );
  assert.match(await bench.ask("gift shop"), /Closed\./);

  await bench.page.reload();
  for (const text of ["By the exit.", "Only guide dogs."]) {
    await bench.press("Undo", bench.page.locator("header"));
    await bench.row(text).waitFor();
  }
  assert.equal(bench.read("q.csv"), QUESTIONS);
});

test("hostile text stays text in every view, and no formula reaches a sheet", async (t) => {
  const markup = "<img src=x onerror=alert(1)></textarea><script>alert(2)</script>";
  const name = "a&b #1%.csv";
  const bench = await Bench.open(t, {
    "trainer.toml": `data = ["${name}"]\n[screen]\ntitle = "${markup}"\n`,
    [name]: `id,question,answer,${markup}\n${markup},${markup},${markup},${markup}\nb,أين المقهى,\u202eup,\n`,
    "logs/week.jsonl": log(`=1+1 ${markup} {directory}`, {
      day: markup,
      question: "x y",
      outcome: "declined",
    }),
  });
  const isText = async (): Promise<void> => {
    await bench.page.locator("main").getByText(markup).first().waitFor({ state: "attached" });
    assert.equal(await bench.page.locator("img, main script, aside script").count(), 0);
  };
  await bench.row("onerror").click();
  assert.equal(await bench.field("Answer").inputValue(), markup);
  await bench.ask(markup);
  await isText();
  await bench.go("Suggest");
  await bench.see("Copy this into the assistant");
  await bench.go("Settings");
  assert.equal(await bench.field("Title").inputValue(), markup);
  await bench.go("Publish");
  await bench.field("A note, to know this version by").fill(markup);
  await bench.press("Publish");
  await bench.see("nothing has changed since");
  await isText();
  await bench.go("Review");
  await isText();
  await bench.press("Decline it");
  await bench.see("Added 1 question to decline");
  assert(bench.read(name).endsWith(`\n(decline),\u200b=1+1 ${markup} (directory),,,visitor\n`));
});

test("of 5,000 rows only those near the screen are drawn, and a build can be cancelled", async (t) => {
  const rows = Array.from(
    { length: 5000 },
    (_, at) => `a${at},Where is thing ${at}?,In place ${at}.\n`,
  );
  const sheet = `id,question,answer\n${rows.join("")}`;
  const bench = await Bench.open(t, { ...PROJECT, "q.csv": sheet });
  const aside = bench.page.locator("aside");
  await aside.getByRole("progressbar").waitFor();
  await bench.press("Cancel", aside);
  await bench.see("Cancelled.");
  await aside.getByRole("button", { name: "Build" }).waitFor();

  await bench.page.locator("main").evaluate((main) => main.scrollTo(0, main.scrollHeight));
  await bench.edit("thing 4999?", "Answer", "Gone.");
  await bench.holds("q.csv", sheet.replace("In place 4999.", "Gone."));
  assert((await bench.page.locator(".row").count()) <= 150);
  await bench.field("Search the rows").fill("thing 2500?");
  await bench.row("In place 2500.").waitFor();
  await bench.page.locator(".row").nth(1).waitFor({ state: "detached" });
});
