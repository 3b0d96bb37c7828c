// Runs `trainer serve` on a folder, and opens its page.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, type TestContext } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import type { Browser, FrameLocator, Locator, Page } from "playwright-core";

import { launch, SIZES } from "../../testing/browser.ts";
import { folderWith, TRAINER } from "../../testing/trainer.ts";

export const QUESTIONS = [
  "id,question,answer",
  "hours,When do you open?,At nine.",
  "hours,What are your opening times?,",
  "dogs,Can I bring my dog?,Only guide dogs.",
  "shop,Where is the gift shop?,By the exit.",
  "",
].join("\n");

export const PROJECT = { "trainer.toml": 'data = ["q.csv"]\n', "q.csv": QUESTIONS };

let browser: Browser;
before(async () => (browser = await launch()));
after(() => browser.close());

export class Bench {
  private server?: ChildProcess;
  private port = "0";
  /** More arguments for `trainer serve`. */
  options: string[] = [];

  private constructor(
    readonly folder: string,
    readonly page: Page,
  ) {}

  /** The test fails if the page throws, opens an alert, breaks its policy or asks another host. */
  static async open(test: TestContext, files: Record<string, string | Uint8Array>): Promise<Bench> {
    const context = await browser.newContext({ viewport: SIZES.landscape });
    context.setDefaultTimeout(60_000);
    const bench = new Bench(folderWith(files), await context.newPage());
    const faults: string[] = [];
    bench.page.on("pageerror", (error) => faults.push(error.message));
    bench.page.on("dialog", (dialog) => faults.push(dialog.message()));
    bench.page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (!new RegExp(`^(data:|(blob:)?http://127.0.0.1:${bench.port}/)`).test(request.url()))
        faults.push(request.url());
    });
    test.after(async () => {
      await context.close();
      await bench.stop();
      assert.deepEqual(faults, []);
    });
    await bench.page.goto(await bench.start());
    return bench;
  }

  /** On the same port as before, if it has run. Gives its address. */
  async start(): Promise<string> {
    const server = spawn(TRAINER, ["serve", "--port", this.port, ...this.options], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.server = server;
    const [line] = (await once(createInterface(server.stdout), "line")) as [string];
    const address = new URL(line.slice(line.indexOf("http")));
    this.port = address.port;
    return address.href;
  }

  /** As abruptly as a power cut. */
  async stop(): Promise<void> {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    this.server = undefined;
  }

  /** Lets the server run for only a moment in each half second, until the test ends. */
  slowDown(test: TestContext): void {
    const timer = setInterval(() => {
      this.server?.kill("SIGCONT");
      setTimeout(() => this.server?.kill("SIGSTOP"), 100);
    }, 500);
    this.server?.kill("SIGSTOP");
    test.after(() => clearInterval(timer));
  }

  /** Waits until a file is as `expected`. */
  async holds(name: string, expected: string, encoding: BufferEncoding = "utf8"): Promise<void> {
    for (let tries = 0; tries < 600 && this.read(name, encoding) !== expected; tries++)
      await pause(100);
    assert.equal(this.read(name, encoding), expected);
  }

  read(name: string, encoding: BufferEncoding = "utf8"): string {
    return readFileSync(join(this.folder, name), encoding);
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text);
  }

  async drop(name: string, content: string | Uint8Array): Promise<void> {
    await this.page.getByRole("heading", { level: 1 }).waitFor();
    const bytes = [...Buffer.from(content)];
    await this.page.evaluate(
      ({ name, bytes }) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      { name, bytes },
    );
  }

  async go(tab: string): Promise<void> {
    await this.page.locator("header").getByRole("link", { name: tab }).click();
    await this.page.getByRole("heading", { level: 1, name: tab }).waitFor({ state: "attached" });
  }

  press(name: string, within: Page | Locator = this.page): Promise<void> {
    return within.getByRole("button", { name, exact: true }).first().click();
  }

  see(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  row(text: string): Locator {
    return this.page.locator(".row", { hasText: text }).first();
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Changes one field of the row that shows `text`, and presses Save. */
  async edit(text: string, label: string, value: string): Promise<void> {
    await this.row(text).click();
    await this.field(label).fill(value);
    await this.press("Save");
  }

  /** The visitor's screen, once it has the files as they are. */
  async screen(): Promise<FrameLocator> {
    // Two polls, so that the second began after whatever came before.
    for (const poll of [/api\/overview/, /api\/overview/]) await this.page.waitForResponse(poll);
    await this.page.locator("aside").getByText("Up to date").waitFor({ state: "attached" });
    await this.page.locator("iframe.loading").waitFor({ state: "detached" });
    return this.page.frameLocator("iframe");
  }

  /** What the visitor's screen shows for `question`. */
  async ask(question: string): Promise<string> {
    const screen = await this.screen();
    await screen.locator("input").fill(question);
    await screen.locator("input").press("Enter");
    await this.page.getByRole("heading", { name: `Why: ${question}` }).waitFor();
    return screen.locator("#reply").innerText();
  }
}

/** A log in which each question was declined, or else is the record itself. */
export function log(...records: (string | object)[]): string {
  const whole = records.map((own) => {
    return typeof own === "string" ? { question: own, outcome: "declined" } : own;
  });
  return whole.map((record) => `${JSON.stringify(record)}\n`).join("");
}
