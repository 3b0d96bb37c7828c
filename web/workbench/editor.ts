// The form for one row. What was typed is never lost: not to an error, nor to another program's edit.

import { pictureButton } from "./adding.ts";
import { attempt, button, form, submit, tell } from "./controls.ts";
import { type Child, field, fill, h, notice, row, textArea, words } from "./dom.ts";
import { ask, get, refresh } from "./server.ts";
import type { Conflict, Edit, Grid, Remark, Row, Sheet } from "./types.ts";
import { languageName, sentence } from "./wording.ts";

interface Subject {
  sheet: string;
  grid: Grid;
  isEditable: boolean;
  isTest: boolean;
  /** `null` for a new row. */
  row: Row | null;
  below: Row | null;
  cells: string[];
  /** The row that has the answer's text, and how many rows share that. */
  holder: Row | undefined;
  sharers: number;
  remarks: Remark[];
  onOpen(row: Row): Promise<void>;
  onAdd(row: Row): Promise<void>;
  /** With the sheet as it now is, if it was changed, and the number of the row to return to. */
  onClose(fresh: Promise<Sheet | undefined> | undefined, number: number): void;
}

let unsaved: () => boolean = () => false;
addEventListener("beforeunload", (event) => {
  if (unsaved()) event.preventDefault();
});

export class Editor {
  readonly element: HTMLFormElement;
  private readonly areas = new Map<number, HTMLTextAreaElement>();
  private readonly fault = h("div", { role: "alert" });
  private saving?: Promise<boolean>;

  constructor(readonly subject: Subject) {
    const { row: own, isEditable, remarks, grid } = subject;
    const cancel = button(isEditable ? "Cancel" : "Close", () => this.close());
    const addAnother = async (): Promise<void> => {
      if (own && (await this.save())) await subject.onAdd(own);
    };
    const remove = (): unknown => own && this.send({ kind: "remove", row: own });
    const title = own ? `Row ${own.number}` : subject.below ? "Another way to ask" : "New row";
    const hints = remarks.filter((remark) => remark.severity === "hint");
    const faults = remarks.filter((remark) => remark.severity !== "hint");
    this.element = form(
      () => this.save(),
      h(
        "div",
        { class: "caption" },
        h("h2", {}, title),
        ...hints.map((hint) => h("small", {}, sentence(hint.message))),
      ),
      ...faults.map((fault) => notice(fault.severity, sentence(fault.message))),
      ...this.fields(),
      this.fault,
      row(
        isEditable && submit(own ? "Save" : "Add"),
        cancel,
        isEditable && own && grid.roles && button("Add another way to ask", addAnother),
        isEditable && own && button("Delete row", remove, "quiet danger end"),
      ),
    );
    this.element.className = "editor";
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.close();
      if (event.key !== "Enter" || event.isComposing || event.shiftKey) return;
      if (!(event.target instanceof HTMLTextAreaElement)) return;
      if (event.target.rows > 1 && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      void attempt(() => this.save());
    });
    unsaved = () => this.element.isConnected && this.isChanged();
  }

  focus(): void {
    const [first] = this.areas.values();
    first?.focus({ preventScroll: true });
    first?.setSelectionRange(first.value.length, first.value.length);
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** Gives whether it has closed. */
  save(): Promise<boolean> {
    const { row: own, below } = this.subject;
    if (!this.isChanged()) {
      this.close();
      return Promise.resolve(true);
    }
    const cells = this.typed();
    return this.send(own ? { kind: "change", row: own, cells } : { kind: "add", below, cells });
  }

  private typed(base = this.subject.cells): string[] {
    return base.map((cell, column) => {
      const area = this.areas.get(column);
      return area && area.value !== this.subject.cells[column] ? area.value : cell;
    });
  }

  private isChanged(): boolean {
    return this.typed().some((cell, column) => cell !== this.subject.cells[column]);
  }

  private close(): void {
    this.subject.onClose(undefined, (this.subject.row ?? this.subject.below)?.number ?? 0);
  }

  private send(edit: Edit): Promise<boolean> {
    this.saving ??= this.write(edit).finally(() => (this.saving = undefined));
    return this.saving;
  }

  private async write(edit: Edit): Promise<boolean> {
    const { sheet, grid } = this.subject;
    try {
      const conflict = await ask<Conflict | null>("edit", {
        sheet,
        columns: grid.columns,
        ...edit,
      });
      if (conflict) {
        await this.explain(conflict, edit);
        return false;
      }
    } catch (error) {
      fill(this.fault, notice("error", sentence((error as Error).message)));
      return false;
    }
    const added = edit.kind === "add" && (edit.below ? edit.below.number + 1 : Infinity);
    const fresh = get<Sheet>("sheet", { name: sheet }).catch(() => undefined);
    void fresh.then(refresh);
    // A changed row can be shown at once, as no other moves.
    if (edit.kind === "change" && this.subject.row) this.subject.row.cells = edit.cells;
    else await fresh;
    this.subject.onClose(fresh, added || (this.subject.row?.number ?? 0));
    tell(edit.kind === "remove" ? "Deleted the row." : `Saved ${sheet}.`, true);
    return true;
  }

  private async explain({ now }: Conflict, edit: Edit): Promise<void> {
    const { sheet, grid, cells } = this.subject;
    const columns = (await get<Sheet>("sheet", { name: sheet })).grid?.columns ?? grid.columns;
    const changes = grid.columns.map((name, column) => {
      const theirs = now?.cells[column] ?? "";
      const isChanged = now && theirs !== cells[column];
      return isChanged && h("li", {}, `Its ${name} is now: `, words(theirs || "(empty)"));
    });
    const addAgain = (): Promise<boolean> => {
      const typed = this.typed();
      const moved = columns.map((name) => typed[grid.columns.indexOf(name)] ?? "");
      this.subject.grid = { ...grid, columns };
      return this.send({ kind: "add", below: null, cells: moved });
    };
    const mine = now
      ? button("Save my changes over it", () => {
          return this.send({ kind: "change", row: now, cells: this.typed(now.cells) });
        })
      : button("Add mine as a new row", addAgain);
    const what = now ? "this row" : "this row or the columns";
    fill(
      this.fault,
      notice(
        "warning",
        h("b", {}, `Another program has changed ${what} of ${sheet}, so nothing was saved.`),
        now && h("ul", {}, ...changes),
        row(
          button("Keep the file as it is", () => this.close()),
          edit.kind !== "remove" && mine,
        ),
      ),
    );
    this.fault.scrollIntoView({ block: "nearest" });
  }

  private field(column: number | null, label: string, help?: string, rows = 1): Child {
    if (column === null || this.areas.has(column)) return null;
    const area = textArea(this.subject.cells[column], rows);
    area.readOnly = !this.subject.isEditable;
    this.areas.set(column, area);
    return field(label, area, this.subject.isEditable ? help : undefined);
  }

  private fields(): Child[] {
    const { grid, cells, isTest } = this.subject;
    const rest = (skipped: (number | null)[] = []): Child[] =>
      grid.columns.map((name, column) => {
        const help = /^aliases$/i.test(name) ? "Other names; like this." : undefined;
        return (
          !skipped.includes(column) && this.field(column, name || `Column ${column + 1}`, help)
        );
      });
    const { roles } = grid;
    if (!roles) return [h("div", { class: "columns" }, ...rest())];

    const shared = this.sharedAnswer();
    const main = [
      this.field(roles.question, "Question"),
      shared ?? (isTest ? this.expected() : this.answer()),
      ...roles.translations.map(({ language, question, text }) => {
        const name = languageName(language);
        const asked = this.field(question, `Question in ${name}`);
        const isShown = !shared || cells[text ?? -1];
        const said = isShown && this.field(text, `Answer in ${name}`, undefined, 2);
        return h("div", { class: "columns" }, asked, said);
      }),
    ];
    const listed = "with semicolons between";
    const others = [
      this.field(roles.label, "Id", "Rows with the same id share an answer. (decline) means none."),
      this.field(
        roles.always,
        "Always",
        `Phrases that give this answer in any question, ${listed}.`,
      ),
      this.field(roles.choices, "Choices", `Ids to offer after this answer, ${listed}.`),
      this.field(roles.after, "After", "The question counts only straight after these ids."),
      ...rest([roles.text, ...roles.translations.map((own) => own.text)]),
    ].filter(Boolean);
    const more = h("div", { class: "columns" }, ...others);
    const summary = h("summary", {}, "More columns");
    const isOpen = this.subject.remarks.some((remark) => remark.severity !== "hint");
    return [...main, others.length > 1 ? h("details", { open: isOpen }, summary, more) : more];
  }

  private expected(): Child {
    const { roles } = this.subject.grid;
    const help = "An answer's id or its whole text. (decline) means that none should be given.";
    return roles && this.field(roles.text ?? roles.label, "Expected answer", help);
  }

  private answer(): Child {
    const { grid, sharers, isEditable } = this.subject;
    const column = grid.roles?.text ?? grid.roles?.label ?? 0;
    const shared = sharers > 1 ? `${sharers} questions share this answer. ` : "";
    const help = `${shared}It may use **bold**, lists and pictures.`;
    const element = this.field(column, "Answer", help, 3);
    const addPicture = (path: string): void => {
      const area = this.areas.get(column);
      if (!area) return;
      const [start, description] = [`${area.value.trimEnd()}\n\n![`.trimStart(), "What it shows"];
      area.value = `${start}${description}](<${path}>)`;
      area.focus();
      area.setSelectionRange(start.length, start.length + description.length);
    };
    const picture = isEditable && pictureButton("Add a picture", addPicture);
    if (picture) picture.className = "link corner";
    return h("div", { class: "cornered" }, element, picture);
  }

  /** The answer of a row that leaves its text to another. */
  private sharedAnswer(): HTMLElement | undefined {
    const { grid, holder, cells, row: own, isEditable } = this.subject;
    const column = grid.roles?.text ?? grid.roles?.label ?? 0;
    if (!holder || (own && cells[column])) return undefined;
    const open = (): Promise<void> => this.subject.onOpen(holder);
    return h(
      "div",
      { class: "field cornered" },
      h("b", {}, "Answer"),
      h("p", { class: "shared" }, words(holder.cells[column] ?? "")),
      isEditable && button(`Edit it in row ${holder.number}`, open, "link corner"),
    );
  }
}
