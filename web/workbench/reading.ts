// Asks the keeper how to read a file that the trainer could not make out.

import { form, submit } from "./controls.ts";
import { card, field, h, option, row, select } from "./dom.ts";
import { overview, set } from "./server.ts";
import type { Setting, Sheet } from "./types.ts";

const ENCODINGS = [
  ["", "Unicode (CSV UTF-8)"],
  ["windows-1252", "Western European (Excel on Windows)"],
  ["macintosh", "Western European (older Excel on a Mac)"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["shift_jis", "Japanese"],
  ["gbk", "Simplified Chinese"],
  ["big5", "Traditional Chinese"],
  ["euc-kr", "Korean"],
  ["utf-16le", "UTF-16"],
] as const;

/** The trainer's messages name the options that would help, and each has a control here. */
export function readingForm(sheet: Sheet): HTMLElement | undefined {
  const errors = [sheet.error, ...sheet.findings.map((own) => own.message)].join(" ");
  const current = overview().settings?.read ?? {};
  const values: Record<string, () => Setting> = {};
  const choose = (
    key: string,
    label: string,
    choices: (readonly [string, string])[],
    usual = "",
  ): Node => {
    const control = select(choices, typeof current[key] === "string" ? current[key] : usual);
    values[key] = () => control.value || null;
    return field(label, control);
  };
  const tick = (key: string, label: string): Node => {
    const box = h("input", { type: "checkbox", checked: current[key] === true });
    values[key] = () => box.checked || null;
    return option(box, label);
  };
  const named = (names: string[] = []): [string, string][] => {
    return names.filter(Boolean).map((name) => [name, name.slice(0, 80)]);
  };
  const [tabs, headings] = [named(sheet.tabs), named(sheet.headings)];

  let lead: string;
  let controls: Node[];
  if (errors.includes("--encoding")) {
    lead = "Its letters are stored in an older way. Which is it? Check the accents afterwards.";
    controls = [choose("encoding", "Encoding", [...ENCODINGS], "windows-1252")];
  } else if (tabs.length > 1 && /--sheet|has no sheet/.test(errors)) {
    lead = "The workbook has several tabs.";
    controls = [choose("sheet", "The questions are on", tabs)];
  } else if (headings.length > 1 && !sheet.grid?.roles) {
    lead = "Its columns are not called “question” and “answer”. Which are they?";
    const columns = h(
      "div",
      { class: "columns" },
      choose("question-column", "The questions are under", headings),
      choose("answer-column", "The answers are under", headings, headings[1]?.[0]),
    );
    controls = [
      columns,
      tick("no-header", "There are no headings: questions come first, then answers"),
    ];
  } else if (errors.includes("--fill-down") && current["fill-down"] !== true && sheet.headings) {
    lead = "A question has no answer beside it. Write one in its row, or:";
    controls = [tick("fill-down", "An empty cell means the answer above it")];
  } else {
    return undefined;
  }
  const save = (): Promise<null> => {
    const entries = Object.fromEntries(Object.entries(values).map(([key, own]) => [key, own()]));
    if (entries["no-header"])
      Object.assign(entries, { "question-column": null, "answer-column": null });
    return set("read", entries);
  };
  const body = form(save, h("p", {}, lead), ...controls, row(submit("Read it this way")));
  return card(`How should ${sheet.name} be read?`, body);
}
