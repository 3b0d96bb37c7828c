// What a folder with no questions shows.

import { FileButton, startSheet, take } from "./adding.tsx";
import { Button } from "./controls.tsx";
import { Heading, type View } from "./parts.tsx";
import { overview } from "./server.ts";

const STEPS = [
  ["Bring your questions", "One row for each answer is enough to start."],
  ["Try it as a visitor", "See what it answers, and why."],
  ["Publish", "Take it to any screen. It needs no network."],
] as const;

export function WelcomeView(): View {
  const { found, folder } = overview();
  // As if it were dropped, so that a document's reading is shown first.
  const use = async (name: string): Promise<void> => {
    await take([new File([await (await fetch(`found/${encodeURIComponent(name)}`)).blob()], name)]);
  };
  return (
    <div class="view welcome">
      <Heading title="Turn your questions and answers into a kiosk" />
      <div class="dropzone">
        <strong>Drop your spreadsheet here</strong>
        <p>Excel or CSV, with a column of questions and a column of answers.</p>
        <FileButton class="primary" act={take}>
          Choose a file
        </FileButton>
        <small>Word, PDF, saved web pages and chatbot exports work too.</small>
      </div>
      {found?.[0] && (
        <div class="actions found">
          <span class="muted">Or use one from this folder:</span>
          {found.map((name) => (
            <Button key={name} act={() => use(name)}>
              <bdi>{name}</bdi>
            </Button>
          ))}
        </div>
      )}
      <div class="actions">
        <span class="muted">No file yet?</span>
        <Button act={() => startSheet({ kind: "example" })}>Start from an example</Button>
        <Button act={() => startSheet({ kind: "empty", role: "questions" })}>
          Start with an empty sheet
        </Button>
      </div>
      <ol class="steps">
        {STEPS.map(([name, text]) => (
          <li key={name}>
            <b>{name}</b>
            <span>{text}</span>
          </li>
        ))}
      </ol>
      <p class="muted">
        Everything stays on this computer, in <bdi class="path">{folder}</bdi>.
      </p>
    </div>
  );
}
