// What a folder with no questions shows.

import { fileButton, startSheet, take } from "./adding.ts";
import { button } from "./controls.ts";
import { fill, h, heading, row, words } from "./dom.ts";
import type { View } from "./view.ts";

const STEPS = [
  ["Bring your questions", "One row for each answer is enough to start."],
  ["Try it as a visitor", "See what it answers, and why."],
  ["Publish", "Take it to any screen. It needs no network."],
] as const;

export function welcomeView(): View {
  const found = h("div", { class: "found" });
  const place = h("p", { class: "muted" });
  const steps = STEPS.map(([name, text]) => h("li", {}, h("b", {}, name), h("span", {}, text)));
  const element = h(
    "div",
    { class: "view welcome" },
    heading("Turn your questions and answers into a kiosk"),
    h(
      "div",
      { class: "dropzone" },
      h("strong", {}, "Drop your spreadsheet here"),
      h("p", {}, "Excel or CSV, with a column of questions and a column of answers."),
      fileButton("Choose a file", take, { className: "primary" }),
      h("small", {}, "Word, PDF, saved web pages and chatbot exports work too."),
    ),
    found,
    row(
      h("span", { class: "muted" }, "No file yet?"),
      button("Start from an example", () => startSheet({ kind: "example" })),
      button("Start with an empty sheet", () => startSheet({ kind: "empty", role: "questions" })),
    ),
    h("ol", { class: "steps" }, ...steps),
    place,
  );
  return {
    element,
    update(overview) {
      const use = (name: string): Node =>
        button(words(name), () => startSheet({ kind: "found", name }));
      const lead = h("span", { class: "muted" }, "Or use one from this folder:");
      fill(found, overview.found.length > 0 && row(lead, ...overview.found.map(use)));
      fill(place, "Everything stays on this computer, in ", words(overview.folder, "path"), ".");
    },
  };
}
