// Builds elements. Text only ever becomes a text node, so no sheet or log can add markup.

export type Child = Node | string | false | null | undefined;

type Attributes = Record<string, string | number | boolean | undefined>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** A keeper's or a visitor's words, which keep their own direction. */
export function words(text: string, className?: string): HTMLElement {
  return h("bdi", { class: className }, text);
}

let fields = 0;

/** A control under its label, and above a line of help. */
export function field(label: string, control: HTMLElement, help?: string): HTMLElement {
  control.id = `field-${++fields}`;
  if (help) control.setAttribute("aria-describedby", `${control.id}-help`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    control,
    help && h("small", { id: `${control.id}-help` }, help),
  );
}

/** A check box or a radio button beside its label. */
export function option(input: HTMLInputElement, label: Child, help?: string): HTMLElement {
  const text = h("span", {}, label, help && h("small", {}, help));
  return h("label", { class: "option" }, input, text);
}

/** Each choice is a value and its name. */
export function select(choices: (readonly [string, string])[], chosen = ""): HTMLSelectElement {
  const options = choices.map(([value, name]) => {
    return h("option", { value, selected: value === chosen }, name);
  });
  return h("select", {}, ...options);
}

/** As tall as its text. */
export function textArea(value = "", rows = 1): HTMLTextAreaElement {
  const area = h("textarea", { rows, dir: "auto" }, value);
  const fit = (): void => {
    area.style.height = "auto";
    if (area.scrollHeight > 0) area.style.height = `${area.scrollHeight + 2}px`;
  };
  area.addEventListener("input", fit);
  area.addEventListener("focus", fit);
  requestAnimationFrame(fit);
  return area;
}

export function notice(
  kind: "error" | "warning" | "hint" | "good",
  ...children: Child[]
): HTMLElement {
  return h("div", { class: `notice ${kind}` }, ...children);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

export function heading(title: string, lead?: Child, ...actions: Child[]): HTMLElement {
  const text = h("div", {}, h("h1", { tabindex: -1 }, title), lead && h("p", {}, lead));
  return h("div", { class: "heading" }, text, actions.length > 0 && row(...actions));
}

export function row(...children: Child[]): HTMLElement {
  return h("div", { class: "actions" }, ...children);
}

export function stack(...children: Child[]): HTMLElement {
  return h("div", { class: "stack" }, ...children);
}
