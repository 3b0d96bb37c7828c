// Builds each page into one HTML file: `npm run build -- FOLDER PAGE...`. `cargo xtask web` runs it.
//
// A page is a folder with index.html, main.ts and style.css. The last two take the place of the
// elements that name them, and their hashes that of SCRIPT_HASH and STYLE_HASH in the page's policy.

import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { build } from "esbuild";

/** The oldest with all that the pages use. */
const BROWSERS = ["chrome111", "firefox115", "safari16.4"];

const PARTS = [
  ["style.css", "style", '<link rel="stylesheet" href="style.css" />', "STYLE_HASH"],
  ["main.ts", "script", '<script src="main.ts"></script>', "SCRIPT_HASH"],
] as const;

async function bundled(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    target: BROWSERS,
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles.map((file) => file.text.trim()).join("");
}

async function built(page: string): Promise<string> {
  let html = (await readFile(join(page, "index.html"), "utf8")).replace(/^ +/gm, "");
  for (const [file, tag, element, hashName] of PARTS) {
    if (!html.includes(element)) throw new Error(`${page}/index.html lacks ${element}`);
    const text = await bundled(join(page, file));
    const hash = `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
    html = html.replace(hashName, hash).replace(element, () => `<${tag}>${text}</${tag}>`);
  }
  return html;
}

const [folder = ".", ...pages] = process.argv.slice(2);
for (const page of pages) await writeFile(join(folder, `${page}.html`), await built(page));
