// Takes in the files that the keeper drops or chooses.

import { attempt, button, prompt, tell } from "./controls.ts";
import { h, option } from "./dom.ts";
import { overview, post } from "./server.ts";
import type { Role, Taken } from "./types.ts";
import { sheetAddress } from "./view.ts";
import { ROLES } from "./wording.ts";

type Query = Record<string, string>;

export function upload(file: File, query: Query = {}): Promise<Taken> {
  return post(`file?${new URLSearchParams({ name: file.name, ...query }).toString()}`, file);
}

/** Asks what a further sheet is for. */
function clarify(file: File, guess: Role): Promise<Taken | undefined> {
  const { sheets } = overview();
  const stem = (name: string): string => name.replace(/( ?\(\d+\))?\.\w+$/, "").toLowerCase();
  const namesake = sheets.find((sheet) => stem(sheet.name) === stem(file.name));
  let chosen: Query = {};
  const choice = (query: Query, label: string, isChosen: boolean): HTMLElement => {
    const input = h("input", { type: "radio", name: "role", checked: isChosen });
    input.addEventListener("change", () => (chosen = query));
    if (isChosen) chosen = query;
    return option(input, label);
  };
  const roles = (["questions", "table", "synonyms", "tests"] as Role[]).concat(
    guess === "passages" ? [guess] : [],
  );
  const choices = [
    ...sheets.map((own) => choice({ replaces: own.name }, `A newer ${own.name}`, own === namesake)),
    ...roles.map((role) => choice({ role }, ROLES[role], !namesake && role === guess)),
  ];
  const group = h("div", { role: "radiogroup", "aria-label": "What it holds" }, ...choices);
  return prompt(`What is ${file.name}?`, "Add it", () => upload(file, chosen), group);
}

export async function take(files: File[], query: Query = {}): Promise<void> {
  // Files that start a project together belong together, as Rasa's do.
  const areFirst = overview().is_new;
  const isTable = (file: File): number => Number(/^directory\b/i.test(file.name));
  for (const file of files.sort((a, b) => isTable(a) - isTable(b))) {
    let taken: Taken | undefined = await upload(file, query);
    if (taken.kind === "unclear") {
      taken = await (areFirst ? upload(file, { role: taken.role }) : clarify(file, taken.role));
    }
    if (!taken || taken.kind === "unclear") continue;
    tell(`Added ${taken.name}.`, true);
    if (taken.kind === "log") location.hash = "#review";
    const first = areFirst ? overview().sheets[0]?.name : undefined;
    if (taken.kind === "sheet") location.hash = sheetAddress({ file: first ?? taken.name });
  }
}

export function fileButton(
  label: string,
  onChosen: (files: File[]) => unknown,
  { className = "", accept = "" } = {},
): HTMLButtonElement {
  const choose = (): void => {
    const input = h("input", { type: "file", accept, multiple: accept === "" });
    input.addEventListener("change", () => void attempt(() => onChosen([...(input.files ?? [])])));
    input.click();
  };
  return button(label, choose, className);
}

/** Gives the path of the picture, once it is in the project's folder. */
export function pictureButton(
  label: string,
  onAdded: (path: string) => unknown,
): HTMLButtonElement {
  const add = async ([file]: File[]): Promise<void> => {
    const taken = file && (await upload(file, { picture: "" }));
    if (taken?.kind === "picture") await onAdded(taken.name);
  };
  return fileButton(label, add, { accept: "image/*" });
}

/** Lets a file be dropped anywhere on the page. */
export function acceptDrops(): void {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) classList.remove("dropping");
  });
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void attempt(() => take(files));
  });
}

export async function startSheet(request: object): Promise<void> {
  location.hash = sheetAddress({ file: await post<string>("new", request) });
}
