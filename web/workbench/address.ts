// Which view is shown, which the address after `#` says.

import { signal } from "@preact/signals";

const parts = (): string[] => location.hash.slice(1).split("/").map(decodeURIComponent);

/** The tab, and for a sheet its name and any line. */
export const address = signal(parts());
addEventListener("hashchange", () => (address.value = parts()));

/** With a line, its row opens. */
export function sheetAddress({
  file,
  line,
}: {
  file: string | null;
  line?: number | null;
}): string {
  return `#sheets/${encodeURIComponent(file ?? "")}${line ? `/${line}` : ""}`;
}
