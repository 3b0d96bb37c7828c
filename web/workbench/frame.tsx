// The frame of the page, and which view it shows.

import { useLayoutEffect } from "preact/hooks";

import { address, sheetAddress } from "./address.ts";
import { Button, tell, Toast } from "./controls.tsx";
import { drafted, open, opened, resume, rowDraft } from "./edits.ts";
import { Heading, type View } from "./parts.tsx";
import { Preview } from "./preview.tsx";
import { PublishView } from "./publish.tsx";
import { ReviewView } from "./review.tsx";
import { isOffline, overview, post } from "./server.ts";
import { SettingsView } from "./settings.tsx";
import { SheetsView } from "./sheets.tsx";
import { SuggestView } from "./suggest.tsx";
import { WelcomeView } from "./welcome.tsx";
import { counted } from "./wording.ts";

const TABS: Partial<Record<string, [string, () => View]>> = {
  sheets: ["Questions", SheetsView],
  try: [
    "Try it",
    () => (
      <div class="unseen">
        <Heading title="Try it" />
      </div>
    ),
  ],
  review: ["Review", ReviewView],
  suggest: ["Suggest", SuggestView],
  settings: ["Settings", SettingsView],
  publish: ["Publish", PublishView],
};

function Travel({ way, label }: { way: "undo" | "redo"; label: string }): View {
  const step = overview()[way];
  return (
    <Button
      id={way}
      class="quiet"
      disabled={!step}
      title={step ? `${label}: ${step.name}` : ""}
      act={() => step && post(way, step.id).then(tell)}
    >
      {label}
    </Button>
  );
}

/** Rows that wait for the keeper are named in every view, as they are not in what is published. */
function Unsaved({ tab }: { tab: string }): View {
  const all = drafted.value.flatMap((key) => rowDraft(key).value ?? []);
  const isListed = (sheet: string): boolean => overview().sheets.some((own) => own.name === sheet);
  const waiting = all.filter(
    (own) => !own.isDue && isListed(own.sheet) && (own.key !== opened().value || tab !== "sheets"),
  );
  const [first] = waiting;
  if (!first) return null;
  const show = (): void => {
    location.hash = sheetAddress({ file: first.sheet });
    open(first.sheet, first);
  };
  return (
    <div class="toast">
      <span>Not saved yet: {counted(waiting.length, "row")}.</span>
      <Button class="quiet" act={show}>
        Show
      </Button>
    </div>
  );
}

export function Frame(): View {
  const [{ folder, version, found }, [wanted = ""]] = [overview(), address.value];
  const tab = found ? "welcome" : wanted in TABS ? wanted : "sheets";
  const [name = "", Content = WelcomeView] = [folder.split(/[\\/]/).pop(), TABS[tab]?.[1]];
  useLayoutEffect(resume, []);
  useLayoutEffect(() => {
    document.title = `${name} · Workbench`;
    if (document.body.dataset.tab && !document.querySelector(".editor"))
      document.querySelector("h1")?.focus({ preventScroll: true });
    document.body.dataset.tab = tab;
  }, [tab]);
  return (
    <>
      <header>
        <div class="project">
          <bdi>{name}</bdi>
          <small>{version ? `Version ${version}` : "Workbench"}</small>
        </div>
        <nav aria-label="Workbench">
          {Object.entries(TABS).map(([own, about]) => (
            <a key={own} href={`#${own}`} aria-current={own === tab && "page"}>
              {about?.[0]}
            </a>
          ))}
        </nav>
        <div class="history">
          <Travel way="undo" label="Undo" />
          <Travel way="redo" label="Redo" />
        </div>
      </header>
      <div class="offline" role="alert">
        {isOffline.value &&
          "The trainer has stopped. What you type is kept here, and rows are saved once you start it again with “trainer serve”."}
      </div>
      <main key={tab}>
        <Content />
      </main>
      <Preview />
      <div class="toasts" role="status">
        <Unsaved tab={tab} />
        <Toast />
      </div>
    </>
  );
}
