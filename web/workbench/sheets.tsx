// The Questions tab: the project's sheets, one at a time.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";

import { FileButton, startSheet, take } from "./adding.tsx";
import { address, sheetAddress } from "./address.ts";
import type { Role, Sheet } from "./api.ts";
import { Button, dialog, prompt, tell } from "./controls.tsx";
import { cellsOf, isChanged, load, open, opened, rowDraft, sheets, write } from "./edits.ts";
import { Fault, Heading, Input, type View } from "./parts.tsx";
import { doubt, ReadingForm } from "./reading.tsx";
import { type Filter, Rows } from "./rows.tsx";
import { get, inTurn, overview, post, useLoaded } from "./server.ts";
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
  return dialog("Add a sheet", (close) => (
    <div class="stack">
      <p>Bring a file that you have, or start an empty sheet for:</p>
      {(["questions", "table", "synonyms", "tests"] as const).map((role) => (
        <Button
          key={role}
          class="choice"
          act={() => startSheet({ kind: "empty", role }).then(close)}
        >
          {ROLES[role]}
        </Button>
      ))}
      <div class="actions">
        <FileButton class="primary" act={(files) => (close(), take(files))}>
          Choose a file
        </FileButton>
        <Button act={close}>Cancel</Button>
      </div>
    </div>
  ));
}

function addColumn(sheet: Sheet): Promise<unknown> {
  const name = signal("");
  const help = sheet.grid?.roles
    ? "question_fr and answer_fr add French, and so on. always, choices and after steer the answers."
    : undefined;
  const add = (): Promise<unknown> =>
    inTurn(() => write(sheet.name, { kind: "add-column", name: name.value }));
  return prompt("Add a column", "Add", add, () => (
    <Input
      label="Its name"
      help={help}
      required
      value={name.value}
      onText={(text) => (name.value = text)}
    />
  ));
}

function Locked({ sheet: { name, role, access } }: { sheet: Sheet }): View {
  const copy = async (): Promise<void> => {
    const done = await post("copy", { name });
    tell(done);
    location.hash = sheetAddress(done);
  };
  return (
    <div class="notice hint">
      <span>
        {access === "read-only" ? "This file is read-only." : "This file is never rewritten."} Edit
        it in the project's folder, or drop a newer one here.
        {role === "questions" && " Questions that you add in Review go into a sheet beside it."}
      </span>
      {role !== "passages" && <Button act={copy}>Edit a CSV copy here</Button>}
    </div>
  );
}

/** What is wrong with the project, and what else this sheet's rows do not show beside them. */
function Problems({ sheet }: { sheet: Sheet }): View {
  const isOwn = ({ file }: { file: string }): boolean => file === sheet.name;
  const isExplained = sheet.grid?.rows.length === 0 || doubt(sheet) !== undefined;
  const warnings = sheet.findings.filter((own) => own.severity === "warning" && own.line === null);
  const all = [...overview().errors.filter((own) => !(isOwn(own) && isExplained)), ...warnings];
  return (
    <>
      {all.map((own) => (
        <div key={JSON.stringify(own)} class={`notice ${own.severity}`}>
          <span>
            {own.line && !isOwn(own) && `${own.file}: `}
            {sentence(own.message)}
          </span>
          {own.file && (!isOwn(own) || (own.line && sheet.grid)) && (
            <a href={sheetAddress(own)}>{own.line ? "Show the row" : `Open ${own.file}`}</a>
          )}
        </div>
      ))}
    </>
  );
}

function SheetView({ sheet }: { sheet: Sheet }): View {
  const { name, role, grid, findings, access } = sheet;
  const [[query, setQuery], [filter, setFilter]] = [useState(""), useState<Filter>("all")];
  const topics = useLoaded(() => get("topics", null)).value;
  const line = Number(address.value[2]);
  useEffect(() => {
    if (!line) return;
    void load(name).then(() => {
      const fresh = sheets.value[name]?.grid;
      const row = fresh?.rows.find((own) => own.line === line);
      if (fresh && row) open(name, { key: row.key, seen: cellsOf(fresh, row) });
      // The same link then works a second time.
      location.replace(sheetAddress({ file: name }));
    });
  }, [line]);

  const thin = findings.filter((own) => own.severity === "hint").length;
  const counts = [
    ["mend", "To mend", findings.length - thin],
    ["thin", "Few questions", thin],
  ] as const;
  const filters = counts.filter(([own, , count]) => count > 0 || own === filter);
  const add = (): void => {
    const own = rowDraft(opened().value ?? "").value;
    if (own?.sheet === name && !own.seen && !own.given && !isChanged(own))
      document.querySelector<HTMLElement>(".editor textarea")?.focus();
    else open(name, {});
  };
  const isOpen = overview().sheets.some((own) => own.name === name && own.is_open);
  const isDoubtful = doubt(sheet) !== undefined;
  return (
    <>
      <Problems sheet={sheet} />
      {grid && access !== "editable" && <Locked sheet={sheet} />}
      {isOpen && access === "editable" && (
        <div class="notice warning">
          This sheet is open in a spreadsheet program. Close it there before you edit here, or its
          next save will replace your edits.
        </div>
      )}
      {HELP[role] && (
        <p class="muted">{HELP[role].replaceAll("NAME", name.replace(/^.*\/|\.\w+$/g, ""))}</p>
      )}
      {isDoubtful && <ReadingForm sheet={sheet} />}
      {grid && (
        <div class="toolbar">
          <input
            type="search"
            aria-label="Search the rows"
            placeholder="Search"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
          <div class="filters">
            {filters.length > 0 && (
              <Button aria-pressed={filter === "all"} act={() => setFilter("all")}>
                All
              </Button>
            )}
            {filters.map(([own, label, count]) => (
              <Button key={own} aria-pressed={filter === own} act={() => setFilter(own)}>
                {label} {count}
              </Button>
            ))}
          </div>
          {access === "editable" && (
            <Button class="primary end" act={add}>
              {ADDS[role] ?? "New row"}
            </Button>
          )}
        </div>
      )}
      {grid && (
        <Rows sheet={sheet} grid={grid} topics={topics ?? []} query={query} filter={filter} />
      )}
      {overview().notes.map(
        (note) => note.startsWith(name) && <small key={note}>{sentence(note)}</small>,
      )}
      <div class="actions">
        {access === "editable" && role !== "synonyms" && (
          <Button class="quiet" act={() => addColumn(sheet)}>
            Add a column
          </Button>
        )}
        <Button class="quiet" act={() => post("unlist", { name }).then(tell)}>
          Stop using this sheet
        </Button>
      </div>
      {!isDoubtful && <ReadingForm sheet={sheet} />}
    </>
  );
}

export function SheetsView(): View {
  const { sheets: listed, is_readable, answers, questions, errors } = overview();
  const name = (listed.find((own) => own.name === address.value[1]) ?? listed[0])?.name ?? "";
  const [{ error }, sheet] = [useLoaded(async () => name && load(name), name), sheets.value[name]];
  const lead = is_readable
    ? `${counted(answers, "answer")}, and ${counted(questions, "way")} to ask for them.`
    : "What visitors may ask, and what they are told.";
  return (
    <div class="view wide">
      <Heading title="Questions" lead={lead} />
      <nav class="tabs" aria-label="Sheets">
        {listed.map((own) => (
          <a
            key={own.name}
            href={sheetAddress({ file: own.name })}
            title={ROLES[own.role]}
            aria-current={own.name === name && "page"}
          >
            <bdi>{own.name}</bdi>
            {own.findings > 0 && <span class="badge warning">{own.findings} to mend</span>}
          </a>
        ))}
        <Button class="quiet" act={addSheet}>
          + Add a sheet
        </Button>
      </nav>
      <Fault message={name ? error : errors[0]?.message} />
      {sheet && <SheetView key={name} sheet={sheet} />}
    </div>
  );
}
