// Lets the keeper find one of the answers.

import { button, dialog } from "./controls.ts";
import { fill, h, row, stack, words } from "./dom.ts";
import { get } from "./server.ts";
import type { Answer } from "./types.ts";

const SHOWN = 40;

/** An answer that needs a directory's row is left out, as nothing here names one. */
export async function pickAnswer(title: string): Promise<Answer | undefined> {
  const answers = (await get<Answer[]>("answers")).filter(
    (own) => !/\{[^{}]+\}/.test(own.question),
  );
  return dialog<Answer>(title, (close) => {
    const search = h("input", {
      type: "search",
      "aria-label": "Search the answers",
      placeholder: "Search",
    });
    const list = h("div", { class: "picks" });
    const draw = (): void => {
      const terms = search.value.toLowerCase().split(/\s+/);
      const found = answers.filter(({ label, question, text }) => {
        const all = `${label} ${question} ${text}`.toLowerCase();
        return terms.every((term) => all.includes(term));
      });
      const picks = found.slice(0, SHOWN).map((answer) => {
        const content = h(
          "span",
          {},
          words(answer.question, "lead"),
          words(answer.text, "details"),
        );
        return button(content, () => close(answer), "choice");
      });
      const rest = found.length > SHOWN ? `Search to see the other ${found.length - SHOWN}.` : "";
      fill(
        list,
        ...picks,
        h("p", { class: "muted" }, found.length > 0 ? rest : "No answer matches."),
      );
    };
    search.addEventListener("input", draw);
    draw();
    return stack(search, list, row(button("Cancel", () => close())));
  });
}
