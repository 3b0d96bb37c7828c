// Starts the visitor's screen.

import { ignoreDoubleClicks } from "../shared/input.ts";
import { element } from "./dom.ts";
import { watchIdle } from "./idle.ts";
import { Log } from "./log.ts";
import { isPreview } from "./parent.ts";
import { Screen } from "./screen.ts";
import { loadEngine, readSite } from "./site.ts";
import { StaffPanel } from "./staff.ts";
import { applyTheme } from "./theme.ts";

async function start(): Promise<void> {
  const site = readSite();
  applyTheme(site.colour);
  const engine = await loadEngine(site);
  // What the keeper tries in a preview is no visitor's question.
  const log = site.logRecords > 0 && !isPreview() ? new Log(engine, site.logRecords) : null;
  const screen = new Screen(site, engine, log);
  const staff = log && new StaffPanel(site.logPin);
  if (site.idleSeconds > 0 && !isPreview()) {
    watchIdle(site.idleSeconds, {
      isInUse: () => screen.isInUse() || staff?.isOpen === true,
      warning: () => screen.language.words.idle,
      restart: () => {
        staff?.close();
        screen.restart();
      },
    });
  }
  ignoreDoubleClicks("#content button, #suggestions, #restart, #ask, .enter, .controls > button");
  // A long touch would open the browser's menu, and with it a way out of the kiosk.
  document.addEventListener("contextmenu", (event) => {
    const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
    if (isTouch && !(event.target instanceof HTMLInputElement)) event.preventDefault();
  });
}

start().catch((error: unknown) => {
  const cause = error instanceof Error ? error.message : String(error);
  const failure = element(
    "div",
    { class: "failure", role: "alert" },
    element("h1", {}, "This screen is out of order."),
    element("p", {}, "Please ask a member of staff."),
    element("small", {}, `Staff: export the site again, or use a newer browser. (${cause})`),
  );
  document.querySelector("main")?.replaceChildren(failure);
});
