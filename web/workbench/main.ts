// Starts the keeper's workbench.

import { h, render } from "preact";

import { ignoreDoubleClicks } from "../shared/input.ts";
import { acceptDrops } from "./adding.tsx";
import { save } from "./edits.ts";
import { Frame } from "./frame.tsx";
import { heard, refresh } from "./server.ts";

addEventListener("keydown", (event) => {
  const isTyping = (event.target as Element).matches("input, textarea, dialog *, form *");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  document.getElementById(event.shiftKey ? "redo" : "undo")?.click();
});
// To leave a row is to save it, as in a spreadsheet.
addEventListener("click", ({ target }) => (target as Element).closest("a[href^='#']") && save());
document.addEventListener("visibilitychange", () => void refresh());
ignoreDoubleClicks("button, a, summary");
acceptDrops();
render(
  h(() => heard.value && h(Frame, {}), {}),
  document.body.appendChild(document.createElement("div")),
);
void refresh();
