// Takes in the files that the keeper drops or chooses.

import { signal } from "@preact/signals";

import { sheetAddress } from "./address.ts";
import type { NewSheet, Role, Taken, Upload } from "./api.ts";
import { attempt, Button, prompt, tell } from "./controls.tsx";
import { type Parent, Tick, type View } from "./parts.tsx";
import { overview, post, upload } from "./server.ts";
import { counted, ROLES } from "./wording.ts";

type Said = Omit<Upload, "name">;

/** Asks what a further sheet is for. */
async function clarify(file: File, guess: Role): Promise<Said | undefined> {
  const { sheets } = overview();
  const stem = (name: string): string => name.replace(/( ?\(\d+\))?\.\w+$/, "").toLowerCase();
  const roles = new Set<Role>(["questions", "table", "synonyms", "tests", guess]);
  const choices: [string, Said][] = [
    ...sheets.map(({ name }): [string, Said] => [`A newer ${name}`, { replaces: name }]),
    ...[...roles].map((role): [string, Said] => [ROLES[role], { role }]),
  ];
  const namesake = choices.find(
    ([, { replaces }]) => replaces && stem(replaces) === stem(file.name),
  );
  const chosen = signal(namesake ?? choices.find((own) => own[1].role === guess));
  return prompt(
    `What is ${file.name}?`,
    "Use it",
    () => Promise.resolve(chosen.value?.[1]),
    () => (
      <div role="radiogroup" aria-label="What it holds">
        {choices.map((own) => (
          <Tick
            key={own[0]}
            name="role"
            label={own[0]}
            isOn={chosen.value === own}
            onTick={() => (chosen.value = own)}
          />
        ))}
      </div>
    ),
  );
}

/** A document has no columns, so how it was read is a guess. */
function confirmPairs(
  file: File,
  said: Said,
  pairs: [string, string][],
): Promise<Taken | undefined> {
  return prompt(
    `Is ${file.name} read rightly?`,
    "Use these",
    () => upload(file, { ...said, is_checked: true }),
    () => (
      <>
        <p>
          It seems to hold {counted(pairs.length, "question")}. Check that each has its own answer.
        </p>
        <dl class="picks pairs" tabIndex={0}>
          {pairs.map(([question, answer], at) => (
            <div key={at}>
              <dt>
                <bdi class="lead">{question}</bdi>
              </dt>
              <dd>
                <bdi class="lines-kept">{answer}</bdi>
              </dd>
            </div>
          ))}
        </dl>
      </>
    ),
  );
}

/** The keeper may have edited the copy here, and then dropped their own file again. */
function confirmLoss(file: File, said: Said, rows: string[][]): Promise<Taken | undefined> {
  return prompt(
    `${file.name} lacks ${counted(rows.length, "row")} of the copy here`,
    "Replace the copy",
    () => upload(file, { ...said, is_checked: true }),
    () => (
      <>
        <p>These would go. To keep them, cancel, and make your changes in this page instead.</p>
        <ul class="picks pairs" tabIndex={0}>
          {rows.map((cells, at) => (
            <li key={at}>
              <bdi>{cells.join(" · ")}</bdi>
            </li>
          ))}
        </ul>
      </>
    ),
  );
}

export async function take(files: File[], wanted: Said = {}): Promise<void> {
  // Files that start a project together belong together, as Rasa's do.
  const areFirst = overview().found !== null;
  for (const file of files) {
    let said: Said | undefined = wanted;
    let taken: Taken | undefined = await upload(file, said);
    if (taken.kind === "unclear") {
      said = areFirst ? { role: taken.role } : await clarify(file, taken.role);
      taken = said && (await upload(file, said));
    }
    if (said && taken?.kind === "unchecked") taken = await confirmPairs(file, said, taken.pairs);
    if (said && taken?.kind === "lacking") taken = await confirmLoss(file, said, taken.rows);
    if (!taken || !("message" in taken)) continue;
    tell(taken);
    if (taken.kind === "log") location.hash = "#review";
    if (taken.kind === "firmware") location.hash = "#publish";
    if (taken.kind === "sheet") location.hash = sheetAddress(areFirst ? { file: null } : taken);
  }
}

export function FileButton(
  props: Parent & { act(files: File[]): unknown; class?: string; accept?: string },
): View {
  const choose = (): void => {
    const { accept = "" } = props;
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      accept,
      multiple: !accept,
    });
    input.addEventListener("change", () => void attempt(() => props.act([...(input.files ?? [])])));
    input.click();
  };
  return (
    <Button class={props.class} act={choose}>
      {props.children}
    </Button>
  );
}

/** Gives the path of the picture, once it is in the project's folder. */
export function PictureButton(
  props: Parent & { act(path: string): unknown; class?: string },
): View {
  const add = async ([file]: File[]): Promise<void> => {
    if (!file) return;
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    await image.decode().catch(() => {
      throw new Error(
        `${file.name} is damaged, or is no picture; save it again as PNG, JPEG or SVG`,
      );
    });
    const taken = await upload(file, { wanted: "picture" });
    if (taken.kind === "picture" && taken.file) await props.act(taken.file);
  };
  return <FileButton {...props} act={add} accept="image/*" />;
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

export async function startSheet(request: NewSheet): Promise<void> {
  location.hash = sheetAddress(await post("new", request));
}
