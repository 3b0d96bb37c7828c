// The pieces that views are laid out with. Text only ever becomes a text node.

import type { ComponentChildren as Children, JSX, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { sentence } from "./wording.ts";

export type View = VNode | null;

export interface Parent {
  children?: Children;
}

interface Labelled extends Parent {
  label: Children;
  help?: string | undefined;
}

/** A control, which `children` makes from the attributes that tie it to its label and its help. */
export function Field(
  props: Omit<Labelled, "children"> & { children(tie: { id: string }): VNode },
): View {
  const id = useId();
  const tie = { id, "aria-describedby": props.help && `${id}-help` };
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children(tie)}
      {props.help && <small id={`${id}-help`}>{props.help}</small>}
    </div>
  );
}

interface Typed extends Labelled {
  value: string | undefined;
  onText?: ((text: string) => void) | undefined;
}

export function Input({
  label,
  help,
  value,
  onText,
  ...rest
}: Typed & JSX.IntrinsicElements["input"]): View {
  return (
    <Field label={label} help={help}>
      {(tie) => (
        <input
          dir="auto"
          {...tie}
          {...rest}
          value={value ?? ""}
          onInput={(event) => onText?.(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

/** As tall as its text. With no `onText`, it can only be read. */
export function TextArea({
  label,
  help,
  value,
  onText,
  ...rest
}: Typed & JSX.IntrinsicElements["textarea"]): View {
  const area = useRef<HTMLTextAreaElement>(null);
  const fit = (): void => {
    if (!area.current) return;
    area.current.style.height = "auto";
    if (area.current.scrollHeight > 0)
      area.current.style.height = `${area.current.scrollHeight + 2}px`;
  };
  useLayoutEffect(fit, [value]);
  const attributes = { rows: 1, readOnly: !onText, value: value ?? "", onFocus: fit, ...rest };
  return (
    <Field label={label} help={help}>
      {(tie) => (
        <textarea
          ref={area}
          dir="auto"
          {...tie}
          {...attributes}
          onInput={(event) => onText?.(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

/** Each choice is a value and its name. */
export type Choices = readonly (readonly [string, string])[];

export function Select({
  label,
  help,
  value,
  onText,
  choices,
}: Typed & { choices: Choices }): View {
  return (
    <Field label={label} help={help}>
      {(tie) => (
        <select
          {...tie}
          value={value ?? ""}
          onChange={(event) => onText?.(event.currentTarget.value)}
        >
          {choices.map(([own, name]) => (
            <option key={own} value={own}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** A check box, or with a `name` a radio button. */
export function Tick(
  props: Labelled & { isOn: boolean; onTick(isOn: boolean): void; name?: string },
): View {
  const { label, help, isOn, name } = props;
  return (
    <label class="option">
      <input
        type={name ? "radio" : "checkbox"}
        name={name}
        checked={isOn}
        onClick={(event) => props.onTick(event.currentTarget.checked)}
      />
      <span>
        {label}
        {help && <small>{help}</small>}
      </span>
    </label>
  );
}

export function Fault({ message }: { message: string | undefined }): View {
  return message ? (
    <div class="notice error lines-kept" role="alert">
      {sentence(message)}
    </div>
  ) : null;
}

export function Card({ title, children }: Parent & { title: string }): View {
  return (
    <section class="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Heading({
  title,
  lead,
  children,
}: Parent & { title: string; lead?: string }): View {
  return (
    <div class="heading">
      <div>
        <h1 tabIndex={-1}>{title}</h1>
        {lead && <p>{lead}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

/** Each is a name, its value, and any earlier value. */
export function Figures({ figures }: { figures: [string, string, string?][] }): View {
  return (
    <dl class="figures">
      {figures.map(([name, value, old]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value} {old && old !== value && <small>was {old}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
