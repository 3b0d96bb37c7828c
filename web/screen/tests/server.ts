// A plain static server on loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import type { TestContext } from "node:test";

const TYPES: Record<string, string> = { ".js": "text/javascript", ".svg": "image/svg+xml" };

/** Serves `folder` until the test ends, with an empty page for any other path. Returns the origin. */
export async function served(t: TestContext, folder: string): Promise<string> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    response.setHeader("Content-Type", TYPES[extname(pathname)] ?? "text/html");
    readFile(join(folder, pathname)).then(
      (bytes) => response.end(bytes),
      () => response.end("<!doctype html><body>"),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
