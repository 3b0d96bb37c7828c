// The Suggest tab: has a language model write more ways to ask.

import { button, form, Progress, submit, tell } from "./controls.ts";
import { card, field, fill, h, heading, notice, row, stack } from "./dom.ts";
import { get, loader, post } from "./server.ts";
import type { Prompt } from "./types.ts";
import { sheetAddress, type View } from "./view.ts";
import { counted, sentence } from "./wording.ts";

function endpointForm(): HTMLElement {
  const remembered = (name: string, attributes: Record<string, string>): HTMLInputElement => {
    const input = h("input", {
      ...attributes,
      required: true,
      value: localStorage.getItem(name) ?? "",
    });
    input.addEventListener("change", () => localStorage.setItem(name, input.value));
    return input;
  };
  const endpoint = remembered("endpoint", {
    type: "url",
    placeholder: "http://localhost:11434/v1",
  });
  const model = remembered("model", { placeholder: "llama3.2" });
  const key = h("input", { type: "password", autocomplete: "off" });
  return form(
    () => post("suggest", { endpoint: endpoint.value, model: model.value, key: key.value }),
    h(
      "p",
      {},
      "Any server with OpenAI's API will do, such as Ollama on this computer. It is sent your questions and answers.",
    ),
    h("div", { class: "columns" }, field("Address", endpoint), field("Model", model)),
    field("Key", key, "Only if the server needs one. It is not saved."),
    row(submit("Send and ask")),
  );
}

export function suggestView(): View {
  const [status, copier, progress] = [stack(), stack(), new Progress()];
  const reply = h("textarea", { rows: 5, required: true, dir: "auto" });
  const paste = form(
    () => post("suggest", { reply: reply.value }),
    field("2. Paste all that it writes back", reply),
    row(submit("Add the questions")),
  );
  const ways = h(
    "div",
    { class: "stack", hidden: true },
    card("With any chat assistant", copier, paste),
    card("Or from a server", endpointForm()),
  );

  function show(prompt: Prompt | Error): void {
    ways.hidden = prompt instanceof Error || prompt.parts.length === 0;
    if (prompt instanceof Error) {
      fill(status, notice("error", sentence(prompt.message)));
      return;
    }
    const { parts, answers, rows, sheet } = prompt;
    const [text = ""] = parts;
    const link = h(
      "a",
      { href: sheetAddress({ file: sheet }) },
      "Read them, and delete the wrong ones",
    );
    fill(
      status,
      rows > 0 &&
        notice("hint", h("span", {}, `${sheet} holds ${counted(rows, "suggestion")}.`), link),
      parts.length === 0 &&
        notice("good", "Nothing is left to ask, until an answer is added or changed."),
    );
    const copy = (): Promise<void> =>
      navigator.clipboard.writeText(text).then(() => tell("Copied."));
    const left =
      answers > 0
        ? `${counted(answers, "answer")} to ask about`
        : "Only the questions to decline are left";
    const rounds =
      parts.length > 1 ? `, in ${parts.length} rounds. The next appears here after each reply` : "";
    const area = h("textarea", { rows: 3, readonly: true }, text);
    fill(
      copier,
      field(
        "1. Copy this into the assistant",
        area,
        `${left}${rounds}. The assistant will see your answers.`,
      ),
      row(button("Copy", copy)),
    );
  }

  const load = loader(() => get<Prompt>("prompt"), show);
  const lead =
    "You wrote “Where is the loo?”, and a visitor types “restroom”. A language model can write the other ways to ask. Your own sheet is not touched.";
  let last = "";
  return {
    element: h("div", { class: "view" }, heading("Suggest", lead), progress.element, status, ways),
    update({ stamp, jobs }) {
      const job = jobs.find((own) => own.kind === "suggest");
      const outcome = JSON.stringify([job?.state, job?.message]);
      if (outcome !== last && job) progress.element.scrollIntoView({ block: "nearest" });
      if (outcome !== last && job?.state === "done") reply.value = "";
      last = outcome;
      progress.show(job);
      load(`${stamp} ${outcome}`);
    },
  };
}
