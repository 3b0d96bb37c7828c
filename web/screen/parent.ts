// Tells a page that frames this one, as the workbench does, what is asked.

import type { Reply } from "../engine/engine.ts";

/** What the framing page receives as a `message` event's `data`. */
export type ScreenMessage =
  | { type: "hcnn-question"; question: string; isButton: boolean; reply: Reply }
  | { type: "hcnn-ready" | "hcnn-restart" };

/** Whether a page of this one's own origin frames it. Pages from files have no origin to share. */
export function isPreview(): boolean {
  try {
    return parent !== window && origin !== "null" && parent.origin === origin;
  } catch {
    return false;
  }
}

export function tellParent(message: ScreenMessage): void {
  if (isPreview()) parent.postMessage(message, origin);
}
