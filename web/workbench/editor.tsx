// The form for one row.

import { useLayoutEffect, useRef } from "preact/hooks";

import { isComposing } from "../shared/input.ts";
import { PictureButton } from "./adding.tsx";
import type { Grid, GridRow, Remark, Roles, Sheet, Topic } from "./api.ts";
import { Button, Form } from "./controls.tsx";
import {
  type Cells,
  cellsOf,
  change,
  close,
  discard,
  isChanged,
  open,
  opened,
  type RowDraft,
  rowDraft,
  save,
  write,
} from "./edits.ts";
import { Hours } from "./hours.tsx";
import { ObstacleNotice } from "./obstacles.tsx";
import { Fault, TextArea, Tick, type View } from "./parts.tsx";
import { DECLINE, named, pick } from "./picker.tsx";
import { inTurn } from "./server.ts";
import { languageName, sentence } from "./wording.ts";

const LISTED = "with semicolons between";

export interface Subject {
  sheet: Sheet;
  grid: Grid;
  own: RowDraft;
  /** Unless it is new, or was deleted. */
  row: GridRow | undefined;
  /** The row that has the answer's text, if that is another, and how many rows share the answer. */
  holder: GridRow | undefined;
  sharers: number;
  remarks: Remark[];
  topics: Topic[];
}

/** The row as its editor shows it. */
class Draft {
  readonly cells: Cells;

  constructor(readonly subject: Subject) {
    const { grid, row, own } = subject;
    this.cells = { ...cellsOf(grid, row), ...own.seen, ...own.given, ...own.typed };
  }

  name(column: number | null): string {
    return this.subject.grid.columns[column ?? -1] ?? "";
  }

  text(column: number | null): string {
    return this.cells[this.name(column)] ?? "";
  }

  type(cells: [number | null, string][]): void {
    const { key, typed } = this.subject.own;
    const given = cells.flatMap(([column, text]) =>
      column === null ? [] : [[this.name(column), text] as const],
    );
    change(key, {
      typed: { ...typed, ...Object.fromEntries(given) },
      obstacle: undefined,
      isDue: false,
    });
  }

  field(column: number | null, label: string, help?: string, rows = 1): View {
    if (column === null) return null;
    // To reword a visitor's question is to make it one's own.
    const { roles } = this.subject.grid;
    const isQuestion = [roles, ...(roles?.translations ?? [])].some(
      (own) => own?.question === column,
    );
    const mark = isQuestion ? (roles?.asked_by ?? null) : null;
    const type = (text: string): void =>
      this.type([
        [column, text],
        [mark, ""],
      ]);
    const typing = this.subject.sheet.access === "editable" ? { onText: type, help } : {};
    return (
      <TextArea
        key={this.name(column)}
        label={label}
        value={this.text(column)}
        rows={rows}
        {...typing}
      />
    );
  }

  /** A field for each column but the `known` ones. */
  rest(known: (number | null)[] = []): View[] {
    const help = (name: string): string | undefined =>
      /^aliases$/i.test(name) ? `Other names, ${LISTED}.` : undefined;
    return this.subject.grid.columns.flatMap((name, column) =>
      known.includes(column) ? [] : [this.field(column, name, help(name))],
    );
  }
}

/** A test and a suggestion only name an answer, whose text is in another sheet. */
function Named({ draft, roles }: { draft: Draft; roles: Roles }): View {
  const { sheet, topics } = draft.subject;
  const choose = async (): Promise<void> => {
    const topic = await pick("Which answer should it get?", (own) => !own.directory, [DECLINE]);
    if (topic)
      draft.type([
        [roles.label, topic.label],
        [roles.text, topic === DECLINE ? "" : topic.text],
      ]);
  };
  return (
    <div class="field cornered">
      <b>{sheet.role === "tests" ? "Expected answer" : "Answer"}</b>
      <p class="shared">
        <bdi>{named(topics, draft.text(roles.label) || draft.text(roles.text))}</bdi>
      </p>
      {sheet.access === "editable" && (
        <Button class="link corner" act={choose}>
          Choose an answer…
        </Button>
      )}
    </div>
  );
}

function Answer({ draft, roles }: { draft: Draft; roles: Roles }): View {
  const { sheet, grid, holder, sharers } = draft.subject;
  const [column, isEditable] = [roles.text ?? roles.label, sheet.access === "editable"];
  if (holder) {
    const edit = (): void => open(sheet.name, { key: holder.key, seen: cellsOf(grid, holder) });
    return (
      <div class="field cornered">
        <b>Answer</b>
        <p class="shared">
          <bdi>{holder.cells[column]}</bdi>
        </p>
        {isEditable && holder.number > 0 && (
          <Button class="link corner" act={edit}>
            Edit it in row {holder.number}
          </Button>
        )}
      </div>
    );
  }
  const shared = sharers > 1 ? `${sharers} questions have this answer. ` : "";
  const addPicture = (path: string): void =>
    draft.type([[column, `${draft.text(column)}\n\n![What it shows](<${path}>)`.trim()]]);
  return (
    <div class="cornered">
      {draft.field(
        column,
        "Answer",
        `${shared}Shift-Enter starts a new line. It may use **bold** and lists.`,
        2,
      )}
      {isEditable && (
        <PictureButton class="link corner" act={addPicture}>
          Add a picture
        </PictureButton>
      )}
    </div>
  );
}

const TIMES = [
  ["hours", "Opening hours", "As in: Mon-Fri 9am-5pm; Sat 10am-2pm; 25 Dec closed"],
  ["show_from", "First day", "The answer does not exist before it. As in: 14 March 2027"],
  ["show_until", "Last day", "After it, the answer ends by itself."],
] as const;

/** The answer's hours and dates, whose columns are added when they are first needed. */
function Times({ draft, roles }: { draft: Draft; roles: Roles }): View {
  const { sheet, own } = draft.subject;
  const addColumn = (name: string): Promise<unknown> =>
    inTurn(() => write(sheet.name, { kind: "add-column", name }));
  const use = async (cell: string): Promise<void> => {
    const name = draft.name(roles.times[0]) || "hours";
    if (roles.times[0] === null) await addColumn(name);
    change(own.key, { typed: { ...rowDraft(own.key).value?.typed, [name]: cell } });
    if (opened().value === own.key) save();
  };
  const addAll = async (): Promise<void> => {
    for (const [at, [name]] of TIMES.entries()) if (roles.times[at] === null) await addColumn(name);
  };
  const isOpen = useRef(roles.times.some((column) => draft.text(column) !== ""));
  return (
    <>
      <details open={isOpen.current}>
        <summary>Opening hours and dates</summary>
        <div class="columns">
          {TIMES.map(([, label, help], at) => draft.field(roles.times[at] ?? null, label, help))}
        </div>
        {roles.times.includes(null) && <Button act={addAll}>Add their columns to the sheet</Button>}
      </details>
      <Hours
        cell={draft.text(roles.times[0])}
        text={draft.text(roles.text ?? roles.label)}
        use={use}
      />
    </>
  );
}

function Fields({ draft, roles }: { draft: Draft; roles: Roles }): View {
  const { sheet, holder, remarks, own } = draft.subject;
  const givesAnswers = sheet.role === "questions";
  const hasTimes = givesAnswers && !holder && sheet.access === "editable";
  const wasVisitors = Boolean(own.seen?.[draft.name(roles.asked_by)]);
  const { question, label, text, always, choices, after, asked_by, translations } = roles;
  const translated = translations.flatMap((own) => [own.question, own.text]);
  const others = [
    givesAnswers &&
      text !== null &&
      draft.field(
        label,
        "Short name",
        "Rows with the same one share an answer. (decline) means none.",
      ),
    draft.field(always, "Always", `Phrases that give this answer in any question, ${LISTED}.`),
    draft.field(
      choices,
      "Choices",
      `The short names of answers to offer after this one, ${LISTED}.`,
    ),
    draft.field(
      after,
      "After",
      "The question counts only straight after the answers with these short names.",
    ),
    ...draft.rest([
      question,
      label,
      text,
      always,
      choices,
      after,
      asked_by,
      ...translated,
      ...(hasTimes ? roles.times : []),
    ]),
  ].filter(Boolean);
  const isOpen = useRef(
    remarks.some((remark) => remark.severity !== "hint") || own.obstacle !== undefined,
  );
  return (
    <>
      {draft.field(question, "Question")}
      {wasVisitors && (
        <Tick
          label="Visitors may see this question"
          help="A visitor typed it, so it is on no button unless you say so."
          isOn={!draft.text(asked_by)}
          onTick={(isOn) => draft.type([[asked_by, isOn ? "" : "visitor"]])}
        />
      )}
      {givesAnswers ? (
        <Answer draft={draft} roles={roles} />
      ) : (
        <Named draft={draft} roles={roles} />
      )}
      {translations.map((own) => (
        <div class="columns" key={own.language}>
          {draft.field(own.question, `Question in ${languageName(own.language)}`)}
          {(!holder || draft.text(own.text)) &&
            draft.field(own.text, `Answer in ${languageName(own.language)}`, undefined, 2)}
        </div>
      ))}
      {hasTimes && <Times draft={draft} roles={roles} />}
      {others.length > 0 && (
        <details open={isOpen.current}>
          <summary>More columns</summary>
          <div class="columns">{others}</div>
        </details>
      )}
    </>
  );
}

export function Editor(subject: Subject): View {
  const { sheet, grid, own, row, holder, remarks } = subject;
  const [draft, form, { roles }] = [new Draft(subject), useRef<HTMLDivElement>(null), grid];
  useLayoutEffect(() => {
    const first = form.current?.querySelector("textarea");
    first?.focus({ preventScroll: true });
    first?.setSelectionRange(first.value.length, first.value.length);
    form.current?.scrollIntoView({ block: "nearest" });
  }, []);

  const addAnother = (): void => {
    const columns = [roles?.label ?? null, roles?.text ?? null];
    const cells = columns.map(
      (column) =>
        [draft.name(column), draft.text(column) || (holder?.cells[column ?? -1] ?? "")] as const,
    );
    open(sheet.name, {
      below: own.key,
      given: Object.fromEntries(cells.filter(([, text]) => text).slice(0, 1)),
    });
  };
  /** As in a spreadsheet: on to the next cell, and from a new row's last on to another new row. */
  const enter = (from: Element): void => {
    const cells = [...(form.current?.querySelectorAll("textarea") ?? [])].filter(
      (cell) => cell === from || !cell.closest("details:not([open])"),
    );
    const next = cells[cells.indexOf(from as HTMLTextAreaElement) + 1];
    if (next) next.focus();
    else if (own.seen || !isChanged(own) || sheet.role === "tests") save();
    else if (own.given) addAnother();
    else open(sheet.name, {});
  };
  const press = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    if (event.key !== "Enter" || event.shiftKey || !(event.target instanceof HTMLTextAreaElement))
      return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) save();
    else enter(event.target);
  };
  const remove = async (): Promise<void> => {
    const edit = { kind: "remove", key: own.key, seen: own.seen ?? {} } as const;
    const obstacle = await inTurn(() => write(sheet.name, edit, () => discard(own.key)));
    if (obstacle?.kind === "changed")
      change(own.key, {
        seen: obstacle.now,
        fault: "this row was changed elsewhere, so look at it again before you delete it",
      });
  };
  const isEditable = sheet.access === "editable";
  return (
    <div ref={form} data-row={own.key}>
      <Form class="editor" act={() => save()} onKeyDown={press}>
        <div class="caption">
          <h2>
            {row
              ? `Row ${row.number}`
              : own.seen
                ? "Deleted row"
                : own.given
                  ? "Another way to ask"
                  : "New row"}
          </h2>
          {remarks.map(
            ({ severity, message }) =>
              severity === "hint" && <small key={message}>{sentence(message)}</small>,
          )}
        </div>
        {remarks.map(
          ({ severity, message }) =>
            severity !== "hint" && (
              <div key={message} class={`notice ${severity}`}>
                {sentence(message)}
              </div>
            ),
        )}
        {roles ? <Fields draft={draft} roles={roles} /> : <div class="columns">{draft.rest()}</div>}
        <Fault message={own.fault} />
        {own.obstacle && <ObstacleNotice own={own} obstacle={own.obstacle} />}
        <div class="actions">
          {isEditable && !own.obstacle && (
            <button class="primary">{own.seen ? "Save" : "Add"}</button>
          )}
          <Button act={() => discard(own.key)}>{isChanged(own) ? "Discard" : "Close"}</Button>
          {isEditable && sheet.role === "questions" && (
            <Button act={addAnother}>Add another way to ask</Button>
          )}
          {isEditable && row && (
            <Button class="quiet danger end" act={remove}>
              Delete row
            </Button>
          )}
        </div>
      </Form>
    </div>
  );
}
