// The Questions tab: the project's sheets, one at a time.

import { fileButton, startSheet, take } from "./adding.ts";
import { attempt, button, dialog, prompt, tell } from "./controls.ts";
import { type Child, field, fill, h, heading, notice, row, stack, words } from "./dom.ts";
import { readingForm } from "./reading.ts";
import { type Filter, Rows } from "./rows.ts";
import { get, loader, overview, post } from "./server.ts";
import type { Conflict, Overview, Role, Sheet } from "./types.ts";
import { sheetAddress, type View } from "./view.ts";
import { counted, ROLES, sentence } from "./wording.ts";

const ADDS: Partial<Record<Role, string>> = { questions: "New answer", tests: "New test" };

const HELP: Partial<Record<Role, string>> = {
  table:
    "Write {NAME} in a question for any row, and {NAME.room} in its answer for that row's cell.",
  synonyms: "Each row holds words or phrases that mean the same.",
  suggested: "A language model wrote these. Delete any that are wrong.",
  tests: "Publishing stops unless each of these gets its answer.",
};

function addSheet(): Promise<unknown> {
  return dialog("Add a sheet", (close) => {
    const start = (role: Role): Node => {
      return button(ROLES[role], () => startSheet({ kind: "empty", role }).then(close), "choice");
    };
    const choose = fileButton("Choose a file", (files) => (close(), take(files)), {
      className: "primary",
    });
    return stack(
      h("p", {}, "Bring a file that you have, or start an empty sheet for:"),
      ...(["questions", "table", "synonyms", "tests"] as const).map(start),
      row(choose, button("Cancel", close)),
    );
  });
}

function addColumn(sheet: Sheet): Promise<unknown> {
  const input = h("input", { required: true });
  const help = sheet.grid?.roles
    ? "question_fr and answer_fr add French, and so on. always, choices and after steer the answers."
    : undefined;
  const add = async (): Promise<void> => {
    const edit = { sheet: sheet.name, columns: sheet.grid?.columns, kind: "add-column" };
    if (await post<Conflict | null>("edit", { ...edit, name: input.value }))
      throw new Error("the sheet has changed; try again");
    tell("Added the column. Open a row to fill it in.", true);
  };
  return prompt("Add a column", "Add", add, field("Its name", input, help));
}

function readOnly({ name, role }: Sheet): HTMLElement {
  const copy = async (): Promise<void> => {
    const file = await post<string>("copy", { name });
    tell(`The project now uses ${file}. ${name} is untouched.`, true);
    location.hash = sheetAddress({ file });
  };
  const side =
    role === "questions" ? " Questions that you add in Review go into a sheet beside it." : "";
  return notice(
    "hint",
    h(
      "span",
      {},
      `This file is never rewritten. Edit it in the project's folder, or drop a newer one here.${side}`,
    ),
    role !== "passages" && button("Edit a CSV copy here", copy),
  );
}

function tabs({ sheets }: Overview, current: string | undefined): Child[] {
  const links = sheets.map(({ name, role, findings }) => {
    const attributes = { href: sheetAddress({ file: name }), title: ROLES[role] };
    const badge = findings > 0 && h("span", { class: "badge warning" }, `${findings} to mend`);
    return h(
      "a",
      { ...attributes, "aria-current": name === current && "page" },
      words(name),
      badge,
    );
  });
  return [...links, button("+ Add a sheet", addSheet, "quiet")];
}

/** The errors that no row of the sheet on show has beside it. */
function errors({ errors: all }: Overview, sheet: Sheet | undefined): Child[] {
  return all.map(({ file, line, message }) => {
    const isHere = file === sheet?.name;
    if (isHere && (sheet.error ?? sheet.grid?.rows.length === 0)) return null;
    const link = h(
      "a",
      { href: sheetAddress({ file, line }) },
      line ? "Show the row" : `Open ${file}`,
    );
    const text =
      isHere && line ? "A row must be mended before the model can be built." : sentence(message);
    return notice("error", h("span", {}, text), file && (!isHere || line !== null) && link);
  });
}

export function sheetsView(scroller: HTMLElement, wanted?: string, line?: number): View {
  const [nav, lead] = [h("nav", { class: "tabs", "aria-label": "Sheets" }), h("span")];
  const [notices, reading, footer] = [stack(), h("div"), stack()];
  const search = h("input", {
    type: "search",
    "aria-label": "Search the rows",
    placeholder: "Search",
  });
  const [filters, adder] = [h("div", { class: "filters" }), h("div", { class: "end" })];
  const toolbar = h("div", { class: "toolbar", hidden: true }, search, filters, adder);
  const empty = h("p", { class: "empty", hidden: true });
  let [sheet, name, filter, shown]: [Sheet | undefined, string | undefined, Filter, string] = [
    undefined,
    wanted,
    "all",
    "",
  ];
  const rows = new Rows(scroller, (count) => {
    empty.hidden = count > 0;
    empty.textContent = sheet?.grid?.rows.length
      ? "No row matches."
      : "This sheet has no rows yet.";
  });
  const narrow = (): Promise<void> => rows.narrow(search.value, filter);
  search.addEventListener("input", () => void attempt(narrow));

  function drawFilters(findings: Sheet["findings"]): void {
    const thin = findings.filter((own) => own.severity === "hint").length;
    const counts = { all: 1, mend: findings.length - thin, thin };
    const names = { all: "All", mend: `To mend ${counts.mend}`, thin: `Few questions ${thin}` };
    const offered = (["all", "mend", "thin"] as const).filter(
      (own) => counts[own] > 0 || own === filter,
    );
    const buttons = offered.map((own) => {
      const element = button(names[own], () => {
        filter = own;
        for (const other of buttons) other.ariaPressed = String(other === element);
        return narrow();
      });
      element.ariaPressed = String(own === filter);
      return element;
    });
    fill(filters, ...(buttons.length > 1 ? buttons : []));
  }

  function drawNotices(): void {
    const state = overview();
    const isOpen = state.sheets.some((own) => own.name === name && own.is_open);
    const key = JSON.stringify([
      state.sheets,
      state.errors,
      name,
      sheet?.name,
      sheet?.error,
      sheet?.is_editable,
      sheet?.grid?.rows.length === 0,
    ]);
    if (key === shown) return;
    shown = key;
    const help =
      sheet && HELP[sheet.role]?.replaceAll("NAME", sheet.name.replace(/^.*\/|\.\w+$/g, ""));
    fill(nav, ...tabs(state, name));
    fill(
      notices,
      ...errors(state, sheet),
      sheet?.error && !reading.hasChildNodes() && notice("error", sentence(sheet.error)),
      sheet?.is_editable === false && readOnly(sheet),
      isOpen &&
        sheet?.is_editable &&
        notice(
          "warning",
          "This sheet is open in a spreadsheet program. Close it there before you edit here, or its next save will replace your edits.",
        ),
      help && h("p", { class: "muted" }, help),
    );
  }

  function show(loaded: Sheet | Error): void {
    const own: Sheet =
      loaded instanceof Error
        ? { name: name ?? "", role: "questions", findings: [], error: loaded.message }
        : loaded;
    sheet = own;
    fill(reading, readingForm(own));
    toolbar.hidden = rows.element.hidden = !own.grid;
    drawFilters(own.findings);
    drawNotices();
    fill(
      adder,
      own.is_editable && button(ADDS[own.role] ?? "New row", () => rows.add(), "primary"),
    );
    const unlist = async (): Promise<void> => {
      await post("unlist", { name: own.name });
      tell(`${own.name} is no longer used. The file is still in the folder.`, true);
    };
    const notes = overview().notes.filter((note) => note.startsWith(own.name));
    fill(
      footer,
      ...notes.map((note) => h("small", {}, sentence(note))),
      row(
        own.is_editable &&
          own.role !== "synonyms" &&
          button("Add a column", () => addColumn(own), "quiet"),
        button("Stop using this sheet", unlist, "quiet"),
      ),
    );
    rows.show(own);
    if (line) {
      void attempt(() => rows.openLine(line ?? 0).finally(() => (line = undefined)));
      // The same link then works a second time.
      history.replaceState(null, "", sheetAddress({ file: own.name }));
    }
  }

  const load = loader(() => get<Sheet>("sheet", { name: name ?? "" }), show);
  const top = [heading("Questions", lead), nav, notices, reading, toolbar];
  return {
    element: h("div", { class: "view wide" }, ...top, rows.element, empty, footer),
    leave: () => rows.close(),
    update(state) {
      name = (state.sheets.find((own) => own.name === wanted) ?? state.sheets[0])?.name;
      lead.textContent = state.is_readable
        ? `${counted(state.answers, "answer")}, and ${counted(state.questions, "way")} to ask for them.`
        : "What visitors may ask, and what they are told.";
      drawNotices();
      if (name) load(`${state.stamp} ${name}`);
    },
  };
}
