// The rows that are being edited or saved. Nothing here waits for the trainer: a row closes at once,
// and stays a draft until its file has it.

import { batch, type Signal, signal } from "@preact/signals";

import type { Edit, Grid, GridRow, Obstacle, Put, Sheet } from "./api.ts";
import { tell } from "./controls.tsx";
import { draft, draftsNamed } from "./drafts.ts";
import { ask, get, inTurn, isOffline, refresh, Unreachable } from "./server.ts";

export type Cells = Put["typed"];

export interface RowDraft extends Put {
  sheet: string;
  /** When it was begun, which orders new rows. */
  time: number;
  /** Whether the keeper has asked for it to be saved. */
  isDue: boolean;
  /** What a new row starts with. */
  given?: Cells;
  obstacle?: Obstacle;
  fault?: string;
}

/** Each sheet, as the trainer last sent it. */
export const sheets = signal<Partial<Record<string, Sheet>>>({});

/** The keys of the rows that have a draft, the oldest first. */
export const drafted = signal<string[]>([]);

export const rowDraft = (key: string): Signal<RowDraft | undefined> =>
  draft<RowDraft>(`row ${key}`);

/** The key of the row whose editor is open. */
export const opened = (): Signal<string | undefined> => draft("open row");

export function cellsOf({ columns }: Grid, row: GridRow | undefined): Cells {
  return Object.fromEntries(columns.map((name, column) => [name, row?.cells[column] ?? ""]));
}

export function isChanged({ typed, seen, given }: RowDraft): boolean {
  return Object.entries(typed).some(([name, text]) => text !== ((seen ?? given)?.[name] ?? ""));
}

export function change(key: string, fields: Partial<RowDraft>): void {
  const own = rowDraft(key);
  if (own.value) own.value = { ...own.value, ...fields };
}

export function load(name: string): Promise<void> {
  return inTurn(
    async () => void (sheets.value = { ...sheets.peek(), [name]: await get("sheet", { name }) }),
  );
}

/** Takes up the drafts of an earlier visit, and sends those that are due whenever the trainer is back. */
export function resume(): void {
  const keys = draftsNamed("row ").map((name) => name.slice("row ".length));
  drafted.value = keys.sort(
    (a, b) => (rowDraft(a).value?.time ?? 0) - (rowDraft(b).value?.time ?? 0),
  );
  isOffline.subscribe((isAway) => {
    for (const key of isAway ? [] : drafted.peek()) if (rowDraft(key).peek()?.isDue) send(key);
  });
}

/** Opens a row, or with no key a new one, and saves whichever was open. */
export function open(sheet: string, start: Partial<RowDraft>): void {
  const { key = crypto.randomUUID() } = start;
  batch(() => {
    if (opened().value !== key) save();
    const blank = {
      below: null,
      seen: null,
      typed: {},
      scope: null,
      ends_answer: false,
      isDue: false,
    };
    rowDraft(key).value ??= { ...blank, ...start, key, sheet, time: Date.now() };
    if (!drafted.value.includes(key)) drafted.value = [...drafted.value, key];
    opened().value = key;
  });
}

export function discard(key: string): void {
  batch(() => {
    if (opened().value === key) opened().value = undefined;
    drafted.value = drafted.value.filter((own) => own !== key);
    rowDraft(key).value = undefined;
  });
}

/** Closes the open row, and keeps what was typed in it as a draft. */
export function close(): RowDraft | undefined {
  const own = rowDraft(opened().value ?? "").value;
  opened().value = undefined;
  if (own && !isChanged(own) && !own.isDue) discard(own.key);
  return own && rowDraft(own.key).value;
}

/** Closes the open row and saves it, with the keeper's `replies` to any obstacle. */
export function save(replies?: Partial<RowDraft>): void {
  if (replies) change(opened().value ?? "", { ...replies, obstacle: undefined });
  const own = close();
  if (!own || own.obstacle) return;
  change(own.key, { isDue: true, fault: undefined });
  send(own.key);
}

/** Gives any obstacle. */
export async function write(
  sheet: string,
  edit: Edit,
  then?: (now: Sheet) => void,
): Promise<Obstacle | null> {
  const edited = await ask("edit", { sheet, edit });
  batch(() => {
    sheets.value = { ...sheets.value, [sheet]: edited.sheet };
    if (!edited.obstacle) then?.(edited.sheet);
  });
  if (edited.done.step !== null) tell(edited.done);
  void refresh();
  return edited.obstacle;
}

function send(key: string): void {
  const stop = (fields: Partial<RowDraft>): void => {
    change(key, { ...fields, isDue: false });
    // Whoever is typing in another row is not interrupted.
    opened().value ??= rowDraft(key).value?.key;
  };
  void inTurn(async () => {
    const sent = rowDraft(key).value;
    if (!sent?.isDue) return;
    const typed = Object.entries({ ...sent.given, ...sent.typed }).filter(
      ([name, text]) => text !== (sent.seen?.[name] ?? ""),
    );
    const saved = ({ grid }: Sheet): void => {
      const [now, row] = [rowDraft(key).value, grid?.rows.find((own) => own.key === key)];
      const later = Object.entries(now?.typed ?? {}).filter(
        ([name, text]) => text !== sent.typed[name],
      );
      if (!grid || (later.length === 0 && opened().value !== key)) {
        discard(key);
        return;
      }
      // The row was opened again meanwhile.
      const fresh = {
        seen: cellsOf(grid, row),
        typed: Object.fromEntries(later),
        given: {},
        scope: null,
      };
      change(key, { ...fresh, isDue: later.length > 0 && now?.isDue === true });
    };
    try {
      const obstacle = await write(
        sent.sheet,
        { ...sent, kind: "put", typed: Object.fromEntries(typed) },
        saved,
      );
      if (obstacle) stop({ obstacle });
    } catch (error) {
      if (error instanceof Unreachable) isOffline.value = true;
      else stop({ fault: (error as Error).message });
    }
  });
}
