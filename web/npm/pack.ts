// Writes the npm package into a folder, and prints its path: `npm run pack-engine -- FOLDER`.
// `cargo xtask package npm` runs it. The manifest and the README are in packages/npm.

import { execFileSync } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { build } from "esbuild";

function node(script: string, args: string[]): string {
  return execFileSync(process.execPath, [script, ...args], { encoding: "utf8" }).trim();
}

async function gather(contents: string): Promise<void> {
  await cp("../packages/npm", contents, { recursive: true });
  await cp("npm/examples", join(contents, "examples"), { recursive: true });
  for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
    await cp(join("..", licence), join(contents, licence));
  }
  const [, version] = /^version = "(.+)"/m.exec(await readFile("../Cargo.toml", "utf8")) ?? [];
  const manifest = join(contents, "package.json");
  const fields = JSON.parse(await readFile(manifest, "utf8")) as object;
  await writeFile(manifest, JSON.stringify({ ...fields, version }, null, 2));

  // With the module inside the script, no bundler needs to be told about it.
  await build({
    entryPoints: ["npm/index.ts"],
    outfile: join(contents, "index.js"),
    loader: { ".wasm": "binary" },
    format: "esm",
    target: "es2022",
    bundle: true,
  });
  const types = ["--project", "npm/tsconfig.build.json", "--outDir", join(contents, "types")];
  node("node_modules/typescript/bin/tsc", types);
}

const destination = resolve(process.argv[2] ?? ".");
const contents = await mkdtemp(join(tmpdir(), "hcnn-npm-"));
try {
  await gather(contents);
  const pack = ["pack", "--silent", contents, "--pack-destination", destination];
  console.log(join(destination, node(process.env.npm_execpath ?? "", pack)));
} finally {
  await rm(contents, { recursive: true });
}
