// The Suggest tab: has a language model write more ways to ask.

import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

import { sheetAddress } from "./address.ts";
import type { Prompt } from "./api.ts";
import { Button, Form, Progress, tell } from "./controls.tsx";
import { draft } from "./drafts.ts";
import { Card, Fault, Field, Heading, Input, TextArea, type View } from "./parts.tsx";
import { get, job, post, useLoaded } from "./server.ts";
import { counted } from "./wording.ts";

/** It is never stored. */
const key = signal("");

function ByPaste({ parts, answers }: Prompt): View {
  const [reply, sent, [text = ""], state] = [
    draft("reply"),
    useRef<string>(undefined),
    parts,
    job("suggest")?.state,
  ];
  useEffect(() => {
    if (state === "done" && reply.value === sent.current) reply.value = undefined;
  });
  const send = async (): Promise<void> => {
    const pasted = reply.value ?? "";
    await post("suggest", { reply: pasted });
    sent.current = pasted;
    if (job("suggest")?.state === "done") reply.value = undefined;
  };
  const left =
    answers > 0
      ? `${counted(answers, "answer")} to ask about`
      : "Only the questions to decline are left";
  const rounds =
    parts.length > 1 ? `, in ${parts.length} rounds. The next appears here after each reply` : "";
  return (
    <Card title="With any chat assistant">
      <Field
        label="1. Copy this into the assistant"
        help={`${left}${rounds}. The assistant will see your answers.`}
      >
        {(tie) => <textarea {...tie} rows={3} readOnly value={text} />}
      </Field>
      <div class="actions">
        <Button act={() => navigator.clipboard.writeText(text).then(() => tell("Copied."))}>
          Copy
        </Button>
      </div>
      <Form act={send}>
        <TextArea
          label="2. Paste all that it writes back"
          rows={5}
          required
          value={reply.value}
          onText={(typed) => (reply.value = typed)}
        />
        <div class="actions">
          <button class="primary">Add the questions</button>
        </div>
      </Form>
    </Card>
  );
}

function ByServer(): View {
  const [endpoint, model] = [draft("endpoint"), draft("model")];
  return (
    <Card title="Or from a server">
      <Form
        act={() =>
          post("suggest", {
            endpoint: endpoint.value ?? "",
            model: model.value ?? "",
            key: key.value,
          })
        }
      >
        <p>
          Any server with OpenAI's API will do, such as Ollama on this computer. It is sent your
          questions and answers.
        </p>
        <div class="columns">
          <Input
            label="Address"
            type="url"
            required
            placeholder="http://localhost:11434/v1"
            value={endpoint.value}
            onText={(text) => (endpoint.value = text)}
          />
          <Input
            label="Model"
            required
            placeholder="llama3.2"
            value={model.value}
            onText={(text) => (model.value = text)}
          />
        </div>
        <Input
          label="Key"
          help="Only if the server needs one. It is not saved."
          type="password"
          autocomplete="off"
          value={key.value}
          onText={(text) => (key.value = text)}
        />
        <div class="actions">
          <button class="primary">Send and ask</button>
        </div>
      </Form>
    </Card>
  );
}

export function SuggestView(): View {
  const own = job("suggest");
  const { value, error } = useLoaded(
    () => get("prompt", null),
    JSON.stringify(own?.state === "running" || own),
  );
  useEffect(
    () => document.querySelector("main .job")?.scrollIntoView({ block: "nearest" }),
    [own?.state],
  );
  return (
    <div class="view">
      <Heading
        title="Suggest"
        lead="You wrote “Where is the loo?”, and a visitor types “restroom”. A language model can write the other ways to ask. Your own sheet is not touched."
      />
      <Progress job={own} />
      <Fault message={error} />
      {value && value.rows > 0 && (
        <div class="notice hint">
          <span>
            {value.sheet} holds {counted(value.rows, "suggestion")}.
          </span>
          <a href={sheetAddress({ file: value.sheet })}>Read them, and delete the wrong ones</a>
        </div>
      )}
      {value?.parts.length === 0 && (
        <div class="notice good">Nothing is left to ask, until an answer is added or changed.</div>
      )}
      {value?.parts[0] && (
        <>
          <ByPaste {...value} />
          <ByServer />
        </>
      )}
    </div>
  );
}
