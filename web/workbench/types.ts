// What the server sends. `trainer/src/serve` is the other half.

export type Role = "questions" | "passages" | "table" | "synonyms" | "suggested" | "tests";
export type JobKind = "build" | "suggest" | "report" | "device";
export type Setting = string | number | boolean | string[] | Record<string, string> | null;

export interface Place {
  file: string;
  line: number;
}

export interface Remark {
  severity: "error" | "warning" | "hint";
  file: string;
  line: number | null;
  message: string;
}

export interface Job {
  kind: JobKind;
  state: "running" | "done" | "failed" | "cancelled";
  message?: string;
  task: string;
  share: number;
  warnings: string[];
}

export interface Overview {
  /** Changes with any file of the project. */
  stamp: string;
  folder: string;
  is_new: boolean;
  found: string[];
  sheets: { name: string; role: Role; findings: number; is_open: boolean }[];
  errors: Remark[];
  notes: string[];
  is_readable: boolean;
  questions: number;
  answers: number;
  thin: number;
  languages: string[];
  settings: Partial<Record<string, Partial<Record<string, Setting>>>> | null;
  teacher: string | null;
  draft: { preview: string | null; is_fresh: boolean; is_attempted: boolean; is_due: boolean };
  jobs: Job[];
  version: number | null;
  undo: string | null;
  redo: string | null;
}

export interface Row {
  line: number;
  number: number;
  cells: string[];
  /** The position of the first row with the same answer. */
  first: number | null;
}

export interface Roles {
  question: number;
  label: number;
  text: number | null;
  always: number | null;
  choices: number | null;
  after: number | null;
  translations: { language: string; question: number | null; text: number | null }[];
}

export interface Grid {
  columns: string[];
  rows: Row[];
  roles: Roles | null;
}

export interface Sheet {
  name: string;
  role: Role;
  findings: Remark[];
  grid?: Grid;
  is_editable?: boolean;
  error?: string;
  /** These two come only with a sheet that could not be read. */
  headings?: string[];
  tabs?: string[];
}

export type Edit =
  | { kind: "change"; row: Row; cells: string[] }
  | { kind: "add"; below: Row | null; cells: string[] }
  | { kind: "remove"; row: Row }
  | { kind: "add-column"; name: string };

export interface Conflict {
  now: Row | null;
}

export type Taken =
  { kind: "sheet" | "log" | "picture"; name: string } | { kind: "unclear"; role: Role };

export interface Answer {
  label: string;
  text: string;
  question: string;
  place: Place | null;
}

export interface Asked {
  question: string;
  before: string[];
  language: string;
}

export interface Why {
  reply: {
    answer: string | null;
    confidence: number;
    top: { answer: string; probability: number }[];
    choices: unknown[];
    explanation: { word: string; weight: number }[];
  };
  texts: (string | null)[];
  threshold: number;
  listed: Place | null;
  trigger: string | null;
}

export interface Likely {
  answer: string;
  row: string | null;
  text: string;
  taps: number;
  is_given: boolean;
}

export interface Wording {
  question: string;
  language: string;
  count: number;
  is_alike: boolean;
}

export interface Group {
  wordings: [Wording, ...Wording[]];
  count: number;
  declined: number;
  offered: number;
  unhelpful: number;
  rejected: Likely | null;
  place: Place | null;
  likely: Likely[];
}

export interface Misses {
  review: {
    questions: number;
    answered: number;
    settled: number;
    days: [string, string] | null;
    groups: Group[];
  };
  pending: number;
  logs: string[];
  faults: string[];
}

export type Decision =
  | { kind: "answer"; answer: string; row: string | null }
  | { kind: "new"; text: string }
  | { kind: "decline" | "set-aside" };

export interface Prompt {
  parts: string[];
  answers: number;
  rows: number;
  sheet: string;
}

export interface Profile {
  content_version: string;
  size_bytes: number;
  answers: number;
  threshold: number;
  choice_threshold: number | null;
}

export interface Version extends Profile {
  number: number;
  time: number;
  note: string;
  site_digest: string | null;
}

export interface Difference {
  item:
    "answer" | "translation" | "row" | "question" | "trigger" | "choice" | "synonym" | "setting";
  name: string;
  old: string | null;
  new: string | null;
}

export interface Said {
  label: string;
  text: string | null;
}

export interface TestResult extends Place {
  standing: "broken" | "failing" | "fixed";
  question: string;
  expected: Said | null;
  got: Said | null;
  choices: Said[];
}

export interface Comparison {
  since: number | null;
  old: Profile | null;
  new: Profile;
  is_same: boolean;
  differences: Difference[];
  replies: {
    questions: number;
    changes: { question: string; old: string | null; new: string | null }[];
  } | null;
  tests: { total: number; passed: number; results: TestResult[] } | null;
  warnings: string[];
}
