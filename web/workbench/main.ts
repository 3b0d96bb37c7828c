// The keeper's workbench: the frame of the page, and which view it shows.

import { acceptDrops } from "./adding.ts";
import { attempt, button, toasts, travel } from "./controls.ts";
import { fill, h, heading, words } from "./dom.ts";
import { Preview } from "./preview.ts";
import { publishView } from "./publish.ts";
import { reviewView } from "./review.ts";
import { overview, watch } from "./server.ts";
import { settingsView } from "./settings.ts";
import { sheetsView } from "./sheets.ts";
import { suggestView } from "./suggest.ts";
import type { Overview } from "./types.ts";
import type { View } from "./view.ts";
import { welcomeView } from "./welcome.ts";

const TABS = {
  sheets: "Questions",
  try: "Try it",
  review: "Review",
  suggest: "Suggest",
  settings: "Settings",
  publish: "Publish",
};

const main = h("main");
const preview = new Preview();
const name = h("div", { class: "project" });
const links = Object.entries(TABS).map(([tab, label]) => h("a", { href: `#${tab}` }, label));
const [undo, redo] = [
  button("Undo", () => travel("undo"), "quiet"),
  button("Redo", () => travel("redo"), "quiet"),
];
const offline = h("div", { class: "offline", role: "alert" });
const header = h(
  "header",
  {},
  name,
  h("nav", { "aria-label": "Workbench" }, ...links),
  h("div", { class: "history" }, undo, redo),
);

let view: View | undefined;
let wasNew = false;

function viewOf(tab: string, [file, line]: string[]): View {
  switch (tab) {
    case "welcome":
      return welcomeView();
    case "review":
      return reviewView();
    case "suggest":
      return suggestView();
    case "settings":
      return settingsView();
    case "publish":
      return publishView();
    case "try":
      return { element: h("div", { class: "unseen" }, heading(TABS.try)), update: () => undefined };
    default:
      return sheetsView(main, file && decodeURIComponent(file), Number(line));
  }
}

function route(): void {
  const [wanted = "", ...rest] = location.hash.slice(1).split("/");
  const tab = overview().is_new ? "welcome" : wanted in TABS ? wanted : "sheets";
  const hadView = view !== undefined;
  view = viewOf(tab, rest);
  document.body.dataset.tab = tab;
  for (const link of links) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  fill(main, view.element);
  main.scrollTop = 0;
  view.update(overview());
  if (hadView) main.querySelector("h1")?.focus({ preventScroll: true });
}

function update(state: Overview | null): void {
  fill(
    offline,
    !state &&
      "The trainer has stopped. Your saved edits are safe: start it again with “trainer serve”, and this page carries on.",
  );
  if (!state) return;
  const folder = state.folder.split(/[\\/]/).pop() ?? "";
  document.title = `${folder} · Workbench`;
  fill(
    name,
    words(folder),
    h("small", {}, state.version ? `Version ${state.version}` : "Workbench"),
  );
  for (const [element, step] of [
    [undo, state.undo],
    [redo, state.redo],
  ] as const) {
    element.disabled = step === null;
    element.title = step ? `${element.textContent}: ${step}` : "";
  }
  if (view && state.is_new === wasNew) view.update(state);
  else route();
  wasNew = state.is_new;
  preview.update(state);
}

addEventListener("hashchange", ({ oldURL }) => {
  void attempt(async () => {
    if ((await view?.leave?.()) ?? true) route();
    else history.replaceState(null, "", oldURL);
  });
});
addEventListener("keydown", (event) => {
  const isTyping = (event.target as Element).matches("input, textarea, dialog *, form *");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  (event.shiftKey ? redo : undo).click();
});
document.body.append(header, offline, main, preview.element, toasts);
acceptDrops();
watch(update);
