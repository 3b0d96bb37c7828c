// What the keeper can do about a question that a visitor, or the keeper, has asked.

import { prompt, tell } from "./controls.ts";
import { field, h, textArea, words } from "./dom.ts";
import { pickAnswer } from "./picker.ts";
import { post } from "./server.ts";
import type { Decision } from "./types.ts";
import { counted } from "./wording.ts";

/** Each is a question and its language. */
export type Questions = [string, string][];

export async function settle(questions: Questions, decision: Decision): Promise<void> {
  const sheet = await post<string | null>("settle", { questions, ...decision });
  const what =
    counted(questions.length, "question") + (decision.kind === "decline" ? " to decline" : "");
  tell(sheet ? `Added ${what} to ${sheet}.` : "Set aside.", true);
}

export async function giveAnswer(questions: Questions): Promise<void> {
  const answer = await pickAnswer("Which answer should it get?");
  if (answer) await settle(questions, { kind: "answer", answer: answer.label, row: null });
}

export async function writeAnswer(questions: Questions): Promise<void> {
  const [[asked, language] = ["", ""]] = questions;
  const [question, text] = [textArea(asked), textArea("", 4)];
  question.required = text.required = text.autofocus = true;
  const add = (): Promise<void> => {
    // The keeper's own wording comes first, and so is the one that visitors see on a button.
    const own: Questions = question.value === asked ? [] : [[question.value, language]];
    return settle([...own, ...questions], { kind: "new", text: text.value });
  };
  await prompt(
    "Write a new answer",
    "Add the answer",
    add,
    h("p", { class: "muted" }, "Asked as: ", words(asked)),
    field("Question", question, "Visitors may see this on a button, so mend its spelling."),
    field("Answer", text),
  );
}
