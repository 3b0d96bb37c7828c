// A view is one tab of the page, and has an address.

import type { Overview, Place } from "./types.ts";

export interface View {
  element: HTMLElement;
  /** Called at once, and whenever the overview changes. */
  update(overview: Overview): void;
  /** Saves what is being edited, and gives whether the view may go. */
  leave?(): Promise<boolean>;
}

/** With a line, its row opens. */
export function sheetAddress({
  file,
  line,
}: Pick<Place, "file"> & { line?: number | null }): string {
  return `#sheets/${encodeURIComponent(file)}${line ? `/${line}` : ""}`;
}
