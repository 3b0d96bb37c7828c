// A sheet's rows, with their findings, of which one at a time opens for editing.

import { attempt } from "./controls.ts";
import { type Child, h, words } from "./dom.ts";
import { Editor } from "./editor.ts";
import type { Grid, Remark, Row, Sheet } from "./types.ts";
import { Windowed } from "./windowed.ts";
import { sentence } from "./wording.ts";

export type Filter = "all" | "mend" | "thin";

export class Rows {
  readonly element: HTMLElement;
  private readonly list: Windowed;
  private sheet?: Sheet;
  private grid: Grid = { columns: [], rows: [], roles: null };
  /** By line. */
  private remarks = new Map<number | null, Remark[]>();
  /** For each answer's first row, the position of the row that has its text. */
  private holders = new Map<number | null, number>();
  /** The positions of the rows that the search and the filter let through. */
  private positions: number[] = [];
  private query = "";
  private filter: Filter = "all";
  private editor?: Editor;
  /** A newer sheet waits until the editor closes, so that nothing moves under the keeper's hands. */
  private waiting?: Sheet;
  /** Until the sheet has come after a save, other rows may be out of date. */
  private loading?: Promise<void>;

  constructor(
    scroller: Element,
    private readonly onCount: (shown: number) => void,
  ) {
    this.list = new Windowed(scroller);
    this.element = h("div", { class: "sheet" }, this.list.element);
    this.element.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const { index } = (event.target as HTMLElement).dataset;
      if (!step || !index) return;
      event.preventDefault();
      this.list.at(Number(index) + step)?.focus();
    });
  }

  show(sheet: Sheet): void {
    this.waiting = this.editor ? sheet : undefined;
    if (this.editor || !sheet.grid) return;
    [this.sheet, this.grid] = [sheet, sheet.grid];
    this.remarks = new Map();
    for (const remark of sheet.findings) {
      this.remarks.set(remark.line, [...(this.remarks.get(remark.line) ?? []), remark]);
    }
    this.holders = new Map();
    const { rows, roles } = this.grid;
    rows.forEach(({ cells, first }, position) => {
      const holds = roles && first !== null && cells[roles.text ?? roles.label];
      if (holds && !this.holders.has(first)) this.holders.set(first, position);
    });
    this.draw();
  }

  async narrow(query: string, filter: Filter): Promise<void> {
    if (!(await this.close())) return;
    [this.query, this.filter] = [query.trim().toLowerCase(), filter];
    this.draw();
  }

  /** Saves and closes the editor, and gives whether it could. */
  async close(): Promise<boolean> {
    const isClosed = (await this.editor?.save()) ?? true;
    await this.loading;
    return isClosed;
  }

  async openLine(line: number): Promise<void> {
    const row = this.grid.rows.find((own) => own.line === line);
    if (row) await this.open(row);
  }

  /** Starts a row at the top, to go at the end, or one below `row` that shares its answer. */
  async add(row?: Row): Promise<void> {
    if (!(await this.close()) || !this.sheet) return;
    const { columns, roles, rows } = this.grid;
    const cells = columns.map(() => "");
    const above = rows.find((own) => own.number === row?.number);
    const holder = above && this.holderOf(above);
    if (roles && above) {
      const source = above.cells[roles.label] ? above : (holder ?? above);
      const column = source.cells[roles.label] ? roles.label : (roles.text ?? roles.label);
      cells[column] = source.cells[column] ?? "";
    }
    const editor = this.start({ row: null, below: above ?? null, cells, holder });
    const anchor = above && this.elementOf(above);
    if (anchor) anchor.after(editor.element);
    else this.element.prepend(editor.element);
    editor.focus();
  }

  private async open(clicked: Row): Promise<void> {
    if (!(await this.close())) return;
    const row = this.grid.rows.find((own) => own.number === clicked.number);
    if (!row) return;
    if (!this.elementOf(row)) await this.narrow("", "all");
    const [anchor, holder] = [this.elementOf(row), this.holderOf(row)];
    if (!anchor) return;
    const editor = this.start({ row, below: null, cells: row.cells, holder });
    anchor.hidden = true;
    anchor.after(editor.element);
    editor.focus();
  }

  private start(subject: Pick<Editor["subject"], "row" | "below" | "cells" | "holder">): Editor {
    const near = subject.row ?? subject.below;
    const siblings = this.grid.rows.filter(
      (own) => own.first !== null && own.first === near?.first,
    );
    this.editor = new Editor({
      ...subject,
      sheet: this.sheet?.name ?? "",
      grid: this.grid,
      isEditable: this.sheet?.is_editable ?? false,
      isTest: this.sheet?.role === "tests",
      sharers: siblings.length,
      remarks: (subject.row && this.remarks.get(subject.row.line)) ?? [],
      onOpen: (row) => this.open(row),
      onAdd: (row) => this.add(row),
      onClose: (fresh, number) => {
        this.editor?.element.remove();
        this.editor = undefined;
        const showAt = (sheet: Sheet | undefined): void => {
          if (sheet) this.show(sheet);
          const row = this.grid.rows.find((own) => own.number >= number) ?? this.grid.rows.at(-1);
          const isAdrift =
            document.activeElement === document.body || this.element.matches(":focus-within");
          if (row && number > 0 && isAdrift) this.elementOf(row)?.focus();
        };
        showAt(fresh ? this.sheet : (this.waiting ?? this.sheet));
        this.loading = fresh?.then(showAt);
      },
    });
    return this.editor;
  }

  private holderOf(row: Row): Row | undefined {
    return this.grid.rows[this.holders.get(row.first) ?? -1];
  }

  private elementOf(row: Row): HTMLElement | undefined {
    return this.list.at(this.positions.indexOf(this.grid.rows.indexOf(row)));
  }

  private draw(): void {
    const isShown = (row: Row): boolean =>
      (this.filter === "all" || this.remarksOn(row).length > 0) &&
      (!this.query || row.cells.some((cell) => cell.toLowerCase().includes(this.query)));
    const { index } = (document.activeElement as HTMLElement | null)?.dataset ?? {};
    this.positions = this.grid.rows.flatMap((row, position) => (isShown(row) ? [position] : []));
    this.list.set(this.positions.length, (at) => this.render(at));
    if (index) this.list.at(Number(index))?.focus({ preventScroll: true });
    this.onCount(this.positions.length);
  }

  private remarksOn(row: Row): Remark[] {
    const isListed = (own: Remark): boolean =>
      (own.severity === "hint") === (this.filter === "thin");
    return this.remarks.get(row.line)?.filter(isListed) ?? [];
  }

  private render(index: number): HTMLElement {
    const [above, row] = [index - 1, index].map((at) => this.grid.rows[this.positions[at] ?? -1]);
    if (!row) return h("div");
    const continues = row.first !== null && row.first === above?.first;
    const remarks = this.remarksOn(row).map((own) => {
      return h("span", { class: `remark ${own.severity}` }, sentence(own.message));
    });
    const element = h(
      "button",
      { type: "button", class: continues ? "row continues" : "row" },
      h("span", { class: "number" }, String(row.number)),
      ...this.cellsOf(row, continues),
      ...remarks,
    );
    element.addEventListener("click", () => void attempt(() => this.open(row)));
    return element;
  }

  private cellsOf(row: Row, continues: boolean): Child[] {
    const { columns, roles } = this.grid;
    const cell = (column: number | null, of = row): string => of.cells[column ?? -1] ?? "";
    if (!roles) {
      const named = columns.findIndex((name) => /^(name|title)$/i.test(name));
      const lead = Math.max(0, named);
      const others = columns.map((name, column) => {
        const label = named >= 0 && h("i", {}, `${name} `);
        // Its other names would crowd out what the row says.
        const isShown =
          column !== lead && cell(column) && !(named >= 0 && /^(id|name[_ -].*)$/i.test(name));
        return isShown && h("span", {}, label, words(cell(column)), " ");
      });
      return [words(cell(lead), "lead"), h("span", { class: "details" }, ...others)];
    }
    const questions = [roles.question, ...roles.translations.map((own) => own.question)];
    const lead = words(questions.map((column) => cell(column)).find(Boolean) ?? "", "lead");
    if (continues) return [lead];
    const text = cell(roles.text ?? roles.label, this.holderOf(row));
    const id = roles.text !== null && cell(roles.label) && words(cell(roles.label), "id");
    return [lead, h("span", { class: "details" }, id, " ", words(text))];
  }
}
