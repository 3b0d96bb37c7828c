// What the keeper can do about a question that a visitor, or the keeper, has asked.

import { signal } from "@preact/signals";

import type { Asked, Decision } from "./api.ts";
import { Button, prompt, tell } from "./controls.tsx";
import { draft } from "./drafts.ts";
import { Input, TextArea, type View } from "./parts.tsx";
import { pick } from "./picker.tsx";
import { overview, post } from "./server.ts";
import { counted, languageName } from "./wording.ts";

export interface Matter {
  /** What its draft is kept under, which must hold none of a visitor's words. */
  id: string;
  questions: Asked[];
  /** How many other wordings were not ticked. */
  left: number;
}

export async function settle({ questions, left }: Matter, decision: Decision): Promise<void> {
  const done = await post("settle", { questions, decision });
  const rest = left > 0 ? `. That leaves ${counted(left, "other wording")} to review` : "";
  tell({ ...done, message: done.message + rest });
}

export async function giveAnswer(matter: Matter): Promise<void> {
  const topic = await pick("Which answer should it get?");
  if (!topic) return;
  const { directory, label } = topic;
  if (directory === null) return settle(matter, { kind: "answer", answer: label, row: null });
  const alias = signal(matter.questions[0]?.question ?? "");
  const add = (): Promise<void> =>
    settle(matter, { kind: "alias", directory, row: label, alias: alias.value });
  await prompt(`Another name for ${topic.question}`, "Add the name", add, () => (
    <Input
      label="Visitors call it"
      help="Keep only the name, without the rest of the question."
      required
      value={alias.value}
      onText={(text) => (alias.value = text)}
    />
  ));
}

export async function writeAnswer(matter: Matter): Promise<void> {
  const [{ languages }, asked = ""] = [overview(), matter.questions[0]?.question];
  const texts = draft<Record<string, [string, string]>>(`answer ${matter.id}`);
  const set = (language: string, place: number, text: string): void => {
    const pair = (texts.value?.[language] ?? ["", ""]).with(place, text) as [string, string];
    texts.value = { ...texts.value, [language]: pair };
  };
  const add = async (): Promise<void> => {
    await settle(matter, { kind: "new", texts: texts.value ?? {} });
    texts.value = undefined;
  };
  const language =
    languages.find((own) => own === matter.questions[0]?.language) ?? languages[0] ?? "";
  await prompt("Write a new answer", "Add the answer", add, () => (
    <>
      {languages.flatMap((code, at) =>
        ["Question", "Answer"].map((label, place) => (
          <TextArea
            key={code + label}
            label={at > 0 ? `${label} in ${languageName(code)}` : label}
            required={at === 0}
            rows={1 + 2 * place}
            help={
              at + place === 0
                ? "In your own words, as every visitor may see it on a button."
                : undefined
            }
            value={texts.value?.[code]?.[place]}
            onText={(text) => set(code, place, text)}
          />
        )),
      )}
      <p class="muted">
        Asked as: <bdi>{asked}</bdi>{" "}
        <Button class="link" act={() => set(language, 0, asked)}>
          Use these words
        </Button>
      </p>
    </>
  ));
}

/** The ways to mend a question that got no answer, or the wrong one. */
export function Remedies({ matter }: { matter: Matter }): View {
  return (
    <>
      <Button act={() => giveAnswer(matter)}>Choose an answer…</Button>
      <Button act={() => writeAnswer(matter)}>New answer…</Button>
      <Button act={() => settle(matter, { kind: "decline" })}>Decline it</Button>
    </>
  );
}
