// Lets the keeper say what a file is, and how to read it.

import { useState } from "preact/hooks";

import type { Role, Sheet } from "./api.ts";
import { Form, tell } from "./controls.tsx";
import { Card, type Choices, Select, Tick, type View } from "./parts.tsx";
import { post } from "./server.ts";
import { ROLES } from "./wording.ts";

const ENCODINGS: Choices = [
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
];

const FILTERED: Choices = [
  ["", "Ask me"],
  ["keep", "Use them"],
  ["drop", "Leave them out"],
];

/** What to ask if the file cannot be read, and the likeliest reply. */
export function doubt({
  findings,
  headings,
  tabs,
  grid,
  options,
}: Sheet): [string, Sheet["options"]] | undefined {
  const names = (option: string): boolean =>
    findings.some((own) => own.severity === "error" && own.options.includes(option));
  const [first, second] = headings.filter(Boolean);
  if (names("encoding"))
    return [
      "Its letters are stored in an older way. Which is it? Check the accents afterwards.",
      { encoding: "windows-1252" },
    ];
  if (names("filtered-rows"))
    return [
      "A filter hides some of its rows. Should visitors get those?",
      { "filtered-rows": "drop" },
    ];
  if (names("sheet") && tabs.length > 1)
    return ["The workbook has several tabs.", { sheet: tabs[0] }];
  if (names("name-column") && first)
    return ["Which column holds what visitors call each row?", { "name-column": first }];
  if ((names("question-column") || names("answer-column")) && second && !grid?.roles) {
    const columns = {
      "question-column": options["question-column"] ?? first,
      "answer-column": options["answer-column"] ?? second,
    };
    return ["Its columns are not called “question” and “answer”. Which are they?", columns];
  }
  return undefined;
}

export function ReadingForm({ sheet }: { sheet: Sheet }): View {
  const [lead, likeliest] = doubt(sheet) ?? [];
  const [role, setRole] = useState<string>(sheet.role);
  const [chosen, setChosen] = useState<Sheet["options"]>({});
  const options = { ...sheet.options, ...likeliest, ...chosen };
  const choose = (key: string, label: string, choices: Choices): View => (
    <Select
      label={label}
      choices={choices}
      value={options[key] as string | undefined}
      onText={(text) => setChosen({ ...chosen, [key]: text || null })}
    />
  );
  const tick = (key: string, label: string): View => (
    <Tick
      label={label}
      isOn={options[key] === true}
      onTick={(isOn) => setChosen({ ...chosen, [key]: isOn })}
    />
  );
  const among = (names: string[]): Choices => [
    ["", "Whichever fits"],
    ...names.filter(Boolean).map((name) => [name, name.slice(0, 80)] as const),
  ];
  const hasColumns = sheet.headings.length > 1;
  const hasQuestions = hasColumns && ["questions", "tests"].includes(role);
  const save = async (): Promise<void> => {
    const unnamed =
      options["no-header"] || !hasQuestions
        ? { "question-column": null, "answer-column": null }
        : {};
    tell(
      await post("read-as", {
        name: sheet.name,
        role: role as Role,
        options: { ...options, ...unnamed },
      }),
    );
    setChosen({});
  };
  const form = (
    <Form act={save}>
      {lead && <p>{lead}</p>}
      <div class="columns">
        <Select label="It holds" choices={Object.entries(ROLES)} value={role} onText={setRole} />
        {sheet.has_encoding && choose("encoding", "Its letters are", ENCODINGS)}
        {sheet.tabs.length > 1 && choose("sheet", "Its tab is", among(sheet.tabs))}
        {options["filtered-rows"] != null &&
          choose("filtered-rows", "Rows that a filter hides", FILTERED)}
        {hasColumns &&
          role === "table" &&
          choose("name-column", "The names are under", among(sheet.headings))}
        {hasQuestions &&
          choose("question-column", "The questions are under", among(sheet.headings))}
        {hasQuestions && choose("answer-column", "The answers are under", among(sheet.headings))}
      </div>
      {hasQuestions &&
        tick("no-header", "There are no headings: questions come first, then answers")}
      {hasQuestions && tick("fill-down", "An empty cell means the answer above it")}
      <div class="actions">
        <button class="primary">Read it this way</button>
      </div>
    </Form>
  );
  if (lead) return <Card title={`How should ${sheet.name} be read?`}>{form}</Card>;
  return (
    <details>
      <summary>What this file is, and how it is read</summary>
      {form}
    </details>
  );
}
