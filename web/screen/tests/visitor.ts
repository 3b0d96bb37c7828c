// Makes sites with the real trainer, and uses them as a visitor does.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";

import { launch, SIZES, touch } from "../../testing/browser.ts";
import { folderWith, NOW, ROOT, trainer } from "../../testing/trainer.ts";

export const CAMPUS = join(ROOT, "tests/data/kiosk-campus");

export interface Project {
  folder: string;
  url: string;
}

/** Fits the project in `folder`, and writes its model.hcnn and its site. */
export function published(folder: string): Project {
  trainer(folder, ["fit"]);
  trainer(folder, ["export"]);
  trainer(folder, ["export", "--format", "web"]);
  return { folder, url: pathToFileURL(join(folder, "site/index.html")).href };
}

/** A project of one sheet, with these lines under `[screen]`. */
export function project(sheet: string, screen = "", files = {}): Project {
  const settings = `data = ["q.csv"]\n[screen]\n${screen}`;
  return published(folderWith({ "q.csv": sheet, "trainer.toml": settings, ...files }));
}

export function campus(): Project {
  const folder = folderWith();
  cpSync(CAMPUS, folder, { recursive: true });
  return published(folder);
}

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

export async function newContext(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  browser ??= launch();
  return (await browser).newContext({ viewport: SIZES.landscape, hasTouch: true, ...options });
}

export class Visitor {
  /** Every address that the page has asked for. */
  readonly requests: string[] = [];
  private readonly faults: string[] = [];

  constructor(readonly page: Page) {
    page.setDefaultTimeout(60_000);
    page.on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("dialog", (dialog) => this.faults.push(dialog.message()));
    page.on("console", (message) => {
      if (message.type() === "error") this.faults.push(message.text());
    });
  }

  async open(url: string): Promise<this> {
    await this.page.goto(url);
    await this.page.locator("#field").waitFor();
    return this;
  }

  async ask(question: string): Promise<string> {
    await this.page.locator("#field").fill(question);
    await this.page.keyboard.press("Enter");
    return this.said();
  }

  said(): Promise<string> {
    return this.page.locator("#said").innerText();
  }

  async tap(name: string): Promise<void> {
    await touch(this.page.getByRole("button", { name, exact: true }).first());
  }

  /** Types on the screen's keyboard, which must be open. */
  async tapKeys(text: string): Promise<void> {
    for (const key of text) {
      const keys = this.page.locator("#keyboard");
      await touch(key === " " ? keys.locator(".space") : keys.getByText(key, { exact: true }));
    }
  }

  texts(selector: string): Promise<string[]> {
    return this.page.locator(selector).allInnerTexts();
  }

  /** Fails if the page has thrown, complained, or had anything refused by its policy. */
  assertNoFaults(): void {
    assert.deepEqual(this.faults, []);
  }
}

/** Runs `use` with a visitor at `url`, in a browser that has stored nothing. */
export async function visit(
  url: string,
  use: (visitor: Visitor, page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const context = await newContext(options);
  try {
    const visitor = new Visitor(await context.newPage());
    await context.clock.install({ time: new Date(NOW) });
    await use(await visitor.open(url), visitor.page);
    visitor.assertNoFaults();
  } finally {
    await context.close();
  }
}
