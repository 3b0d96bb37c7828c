// The Publish tab: checks the draft, publishes it, and takes a version to the kiosk.

import { FileButton, take } from "./adding.tsx";
import { sheetAddress } from "./address.ts";
import type { Checked, Version } from "./api.ts";
import { ChangesCard, TestsCard } from "./changes.tsx";
import { Button, Form, Progress, prompt, tell, Warnings } from "./controls.tsx";
import { chooseDevice } from "./device.tsx";
import { draft } from "./drafts.ts";
import { Card, Fault, Heading, Input, type View } from "./parts.tsx";
import { build } from "./preview.tsx";
import { get, job, overview, post, useLoaded } from "./server.ts";
import { counted, size } from "./wording.ts";

function Verdict({ comparison, warnings, isFresh }: Checked & { isFresh: boolean }): View {
  const count = (standing: string): number =>
    comparison.tests?.results.filter((own) => own.standing === standing).length ?? 0;
  const [broken, failing, note] = [count("broken"), count("failing"), draft("note")];
  if (comparison.is_same && broken === 0)
    return (
      <div class="notice good">
        Version {comparison.since} is published, and nothing has changed since.
      </div>
    );
  const publish = async (): Promise<void> => {
    tell(
      `Published version ${await post("publish", { note: note.value ?? "", allows_failing: failing > 0 })}.`,
    );
    note.value = undefined;
  };
  const unmended = overview().sheets.find((sheet) => sheet.findings > 0);
  const cards = [
    <ChangesCard key="changes" {...comparison} />,
    <TestsCard key="tests" {...comparison} />,
  ];
  return (
    <>
      {broken > 0 ? (
        <Fault
          message={`The draft breaks ${counted(broken, "test")}, so the published model stays as it is. Mend the sheet, or the test if it is out of date.`}
        />
      ) : (
        <Card title={failing > 0 ? "Not every test passes" : "Ready to publish"}>
          <Form act={publish}>
            {failing > 0 && (
              <div class="notice warning">
                The draft fails {counted(failing, "test")}. No published model did better.
              </div>
            )}
            {unmended && (
              <div class="notice warning">
                <span>
                  {unmended.name} has {counted(unmended.findings, "thing")} to mend.
                </span>
                <a href={sheetAddress({ file: unmended.name })}>Show it</a>
              </div>
            )}
            <Warnings lines={warnings} />
            <div class="inline">
              <Input
                label="A note, to know this version by"
                maxLength={200}
                placeholder="Summer opening hours"
                value={note.value}
                onText={(text) => (note.value = text)}
              />
              <button class="primary" disabled={!isFresh}>
                {failing > 0 ? "Publish anyway" : "Publish"}
              </button>
            </div>
          </Form>
        </Card>
      )}
      {broken + failing > 0 ? cards.reverse() : cards}
    </>
  );
}

function Waiting(): View {
  if (!overview().is_readable)
    return (
      <div class="notice error">
        <span>A sheet must be mended first.</span>
        <a href="#sheets">Show it</a>
      </div>
    );
  if (job("build")?.state === "running" || overview().draft.is_due)
    return <div class="notice hint">The draft is being built.</div>;
  return (
    <div class="notice hint">
      <span>The draft is out of date.</span>
      <Button class="primary" act={build}>
        Build and check
      </Button>
    </div>
  );
}

function restore(number: number): Promise<unknown> {
  const act = (): Promise<void> =>
    post("restore", number).then(() => tell(`Version ${number} is published again.`));
  return prompt(`Restore version ${number}?`, "Restore", act, () => (
    <p>
      It becomes the published version, to download or send. Your sheets stay as they are, and so do
      the later versions.
    </p>
  ));
}

/** For a board that takes a file by drag and drop. */
function WithFirmware({ number }: { number: number }): View {
  const { value, error } = useLoaded(() => get("firmware", null));
  if (!value && !error) return <></>;
  return (
    <>
      <p>
        {value?.file
          ? `One file holds both this version and the firmware ${value.file}. Hold the board's BOOTSEL button while you plug it in, and drag the file onto the drive that appears.`
          : "Add the board's firmware, a .uf2 file, to get one file that sets up a new board."}
      </p>
      <Fault message={error} />
      <div class="actions">
        {value?.file && (
          <a href={`download/${number}/kiosk.uf2`} download class="button primary">
            Download firmware and model
          </a>
        )}
        <FileButton act={take} accept=".uf2">
          {value?.file ? "Change the firmware…" : "Add the firmware…"}
        </FileButton>
      </div>
    </>
  );
}

function Versions({ versions }: { versions: Version[] }): View {
  const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const current = versions.find(({ number }) => number === overview().version);
  return (
    <>
      {current && (
        <Card title={`Take version ${current.number} to the kiosk`}>
          <p>
            Unpack the site on the kiosk, and open its index.html. The model alone is for firmware.
          </p>
          <div class="actions">
            {current.site_digest && (
              <a href={`download/${current.number}/site.zip`} download class="button primary">
                Download the site
              </a>
            )}
            <a href={`download/${current.number}/model.hcnn`} download class="button">
              Download the model
            </a>
            <Button act={() => chooseDevice("push")}>Send to a device…</Button>
          </div>
          <Progress job={job("device")} />
          <WithFirmware number={current.number} />
        </Card>
      )}
      <Card title="Versions">
        <ul class="lines">
          {versions.toReversed().map(({ number, time, note, answers, size_bytes }) => (
            <li key={number}>
              <div>
                <b>Version {number} </b>
                <bdi>{note}</bdi>
                <small>
                  {when.format(1000 * time)} · {counted(answers, "answer")} · {size(size_bytes)}
                </small>
              </div>
              {number === current?.number ? (
                <span class="badge good">Published</span>
              ) : (
                <Button aria-label={`Restore version ${number}`} act={() => restore(number)}>
                  Restore
                </Button>
              )}
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}

export function PublishView(): View {
  const [{ draft: status, stamp }, report] = [overview(), job("report")];
  const key = JSON.stringify([stamp, status.is_fresh, status.preview]);
  // The last comparison stays while the draft is rebuilt, as its note may be being typed.
  const compare = async (): Promise<[Checked, string]> =>
    status.is_fresh ? [await get("comparison", null), key] : new Promise(() => undefined);
  const [checked, versions] = [useLoaded(compare, key), useLoaded(() => get("versions", null))];
  return (
    <div class="view">
      <Heading
        title="Publish"
        lead="Visitors see nothing of your edits until you publish, and take the result to the kiosk."
      />
      {status.is_fresh ? <Fault message={checked.error} /> : <Waiting />}
      {checked.value && (status.is_fresh || !checked.value[0].comparison.is_same) && (
        <Verdict {...checked.value[0]} isFresh={checked.value[1] === key} />
      )}
      <Fault message={versions.error} />
      {versions.value?.[0] && <Versions versions={versions.value} />}
      <Card title="How good is it?">
        <p>
          The report holds questions back, sees whether they are still answered, and lists what to
          mend.
        </p>
        <Progress job={report} />
        <div class="actions">
          {report?.state === "done" && (
            <a href="report" target="_blank" class="button primary">
              Open the report
            </a>
          )}
          {report?.state !== "running" && (
            <Button act={() => post("report", null)}>
              {report?.state === "done" ? "Make it again" : "Make the report"}
            </Button>
          )}
        </div>
      </Card>
    </div>
  );
}
