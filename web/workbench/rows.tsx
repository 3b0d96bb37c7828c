// A sheet's rows, with their findings and their drafts, of which one at a time is open for editing.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { Grid, GridRow, Remark, Sheet, Topic } from "./api.ts";
import { Editor } from "./editor.tsx";
import { cellsOf, drafted, open, opened, rowDraft } from "./edits.ts";
import type { View } from "./parts.tsx";
import { named } from "./picker.tsx";
import { Windowed } from "./windowed.tsx";
import { sentence } from "./wording.ts";

export type Filter = "all" | "mend" | "thin";

/** What the rows of a sheet say of each other. */
class Index {
  readonly byKey = new Map<string, GridRow>();
  private readonly remarks = new Map<number | null, Remark[]>();
  /** The rows of each answer, by the position of its first. */
  private readonly answers = new Map<number | null, GridRow[]>();

  constructor(
    readonly sheet: Sheet,
    readonly grid: Grid,
    readonly topics: Topic[],
  ) {
    for (const own of sheet.findings)
      this.remarks.set(own.line, [...this.remarksAt(own.line), own]);
    for (const row of grid.rows) {
      this.byKey.set(row.key, row);
      if (row.first !== null && !this.answers.get(row.first)?.push(row))
        this.answers.set(row.first, [row]);
    }
  }

  remarksAt(line: number | null | undefined): Remark[] {
    return this.remarks.get(line ?? NaN) ?? [];
  }

  siblings(row: GridRow | undefined): GridRow[] {
    return this.answers.get(row?.first ?? null) ?? [];
  }

  /** The row that has the text of this one's answer. */
  holder(row: GridRow | undefined): GridRow | undefined {
    const column = this.grid.roles?.text ?? this.grid.roles?.label ?? -1;
    return [row, ...this.siblings(row)].find((own) => own?.cells[column]);
  }
}

/** The keys of the rows to show. A draft that the file lacks stands below the row that it was begun under. */
function listed(index: Index, isShown: (row: GridRow) => boolean): string[] {
  const own = drafted.value
    .flatMap((key) => rowDraft(key).peek() ?? [])
    .filter(({ sheet }) => sheet === index.sheet.name);
  const keys = index.grid.rows
    .filter((row) => isShown(row) || own.some(({ key }) => key === row.key))
    .map((row) => row.key);
  for (const { key, below } of own.filter(({ key }) => !index.byKey.has(key))) {
    keys.splice(keys.indexOf(below ?? "") + 1 || keys.length, 0, key);
  }
  return keys;
}

function Cells({
  index,
  cells,
  row,
  continues,
}: {
  index: Index;
  cells: string[];
  row?: GridRow;
  continues: boolean;
}): View {
  const { columns, roles } = index.grid;
  const cell = (column: number | null): string => cells[column ?? -1] ?? "";
  if (!roles) {
    const name = columns.findIndex((own) => /^(name|title)$/i.test(own));
    const lead = Math.max(0, name);
    // Its other names would crowd out what the row says.
    const isShown = (own: string, column: number): boolean =>
      column !== lead && cell(column) !== "" && !(name >= 0 && /^(id|name[_ -].*)$/i.test(own));
    return (
      <>
        <bdi class="lead">{cell(lead)}</bdi>
        <span class="details">
          {columns.map(
            (own, column) =>
              isShown(own, column) && (
                <span key={own}>
                  {name >= 0 && <i>{own} </i>}
                  <bdi>{cell(column)}</bdi>{" "}
                </span>
              ),
          )}
        </span>
      </>
    );
  }
  const question = [roles, ...roles.translations].map((own) => cell(own.question)).find(Boolean);
  const [column, givesAnswers] = [roles.text ?? roles.label, index.sheet.role === "questions"];
  const text = givesAnswers
    ? cell(column) || index.holder(row)?.cells[column]
    : named(index.topics, cell(roles.label) || cell(roles.text));
  return (
    <>
      <bdi class="lead">
        {question} {cell(roles.asked_by) && <small class="id">a visitor’s words</small>}
      </bdi>
      {!continues && (
        <span class="details">
          {givesAnswers && roles.text !== null && cell(roles.label) && (
            <bdi class="id">{cell(roles.label)}</bdi>
          )}{" "}
          <bdi>{text}</bdi>
        </span>
      )}
    </>
  );
}

function Row({
  index,
  rowKey,
  above,
  filter,
}: {
  index: Index;
  rowKey: string;
  above?: string;
  filter: Filter;
}): View {
  const [{ sheet, grid, topics }, row] = [index, index.byKey.get(rowKey)];
  const own = drafted.value.includes(rowKey) ? rowDraft(rowKey).value : undefined;
  if (own && opened().value === rowKey) {
    const near = row ?? (own.given && index.byKey.get(own.below ?? ""));
    const holder = index.holder(near);
    // Another way to ask has its answer from the row above, even if that is not saved yet.
    const blank = { key: own.below ?? "", line: 0, number: 0, cells: [], first: null };
    const isShared = holder !== row && !own.typed[grid.columns[grid.roles?.text ?? -1] ?? ""];
    const subject = {
      sheet,
      grid,
      own,
      row,
      topics,
      sharers: index.siblings(near).length,
      remarks: index.remarksAt(row?.line),
    };
    return (
      <Editor
        {...subject}
        holder={own.given && !own.seen ? (holder ?? blank) : isShared ? holder : undefined}
      />
    );
  }
  const cells = grid.columns.map(
    (name, column) =>
      own?.typed[name] ?? own?.given?.[name] ?? row?.cells[column] ?? own?.seen?.[name] ?? "",
  );
  const continues = !own && row?.first != null && row.first === index.byKey.get(above ?? "")?.first;
  const remarks = index
    .remarksAt(row?.line)
    .filter(({ severity }) => (severity === "hint") === (filter === "thin"));
  const edit = (): void =>
    open(sheet.name, { key: rowKey, below: above ?? null, seen: cellsOf(grid, row) });
  return (
    <button
      type="button"
      class={continues ? "row continues" : "row"}
      data-row={rowKey}
      onClick={edit}
      onKeyDown={step}
    >
      <span class="number">{row?.number}</span>
      <Cells index={index} cells={cells} row={row} continues={continues} />
      {own && !own.isDue && <span class="remark warning">Not saved yet.</span>}
      {remarks.map(({ severity, message }) => (
        <span key={message} class={`remark ${severity}`}>
          {sentence(message)}
        </span>
      ))}
    </button>
  );
}

/** The arrow keys go from row to row. */
function step(event: KeyboardEvent): void {
  const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!offset) return;
  event.preventDefault();
  const rows = [...document.querySelectorAll<HTMLElement>(".row")];
  rows[rows.indexOf(event.target as HTMLElement) + offset]?.focus();
}

export function Rows(props: {
  sheet: Sheet;
  grid: Grid;
  topics: Topic[];
  query: string;
  filter: Filter;
}): View {
  const { sheet, grid, topics, filter } = props;
  const [index, query] = [
    useMemo(() => new Index(sheet, grid, topics), [sheet, topics]),
    props.query.trim().toLowerCase(),
  ];
  const isFound = (row: GridRow): boolean =>
    index.remarksAt(row.line).some((own) => (own.severity === "hint") === (filter === "thin"));
  const keys = listed(
    index,
    (row) =>
      (filter === "all" || isFound(row)) &&
      row.cells.some((cell) => cell.toLowerCase().includes(query)),
  );

  // The focus stays with its row, through a move and when its editor closes.
  const [focused, last] = [document.activeElement as HTMLElement | null, useRef<string>(undefined)];
  const held = opened().value ?? last.current;
  useLayoutEffect(() => {
    last.current = held;
    if (document.activeElement !== document.body || !focused?.closest(".sheet")) return;
    const row = document.querySelector<HTMLElement>(`[data-row="${CSS.escape(held ?? "")}"]`);
    (focused.isConnected ? focused : row)?.focus({ preventScroll: true });
  });
  return (
    <>
      <Windowed
        count={keys.length}
        held={keys.indexOf(held ?? "")}
        draw={(at) => (
          <Row
            key={keys[at]}
            index={index}
            rowKey={keys[at] ?? ""}
            above={keys[at - 1]}
            filter={filter}
          />
        )}
      />
      {keys.length === 0 && (
        <p class="empty">
          {grid.rows.length > 0 ? "No row matches." : "This sheet has no rows yet."}
        </p>
      )}
    </>
  );
}
