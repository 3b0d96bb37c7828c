// The Publish tab: checks the draft, publishes it, and takes a version to the kiosk.

import { changesCard, size, testsCard } from "./changes.ts";
import { button, form, Progress, prompt, submit, tell, warnings } from "./controls.ts";
import { useDevice } from "./device.ts";
import { card, type Child, field, fill, h, heading, notice, row, stack, words } from "./dom.ts";
import { get, loader, overview, post } from "./server.ts";
import type { Comparison, Overview, Version } from "./types.ts";
import { sheetAddress, type View } from "./view.ts";
import { counted, sentence } from "./wording.ts";

function download(number: number, file: string, label: string, className: string): Node {
  const href = `/download?number=${number}&file=${file}`;
  return h("a", { href, download: true, class: `button ${className}` }, label);
}

function verdict(comparison: Comparison, note: HTMLInputElement): Child[] {
  const count = (standing: string): number => {
    return comparison.tests?.results.filter((own) => own.standing === standing).length ?? 0;
  };
  const [broken, failing] = [count("broken"), count("failing")];
  if (broken > 0) {
    const text = `The draft breaks ${counted(broken, "test")}, so the published model stays as it is. Mend the sheet, or the test if it is out of date.`;
    return [notice("error", text), testsCard(comparison), changesCard(comparison)];
  }
  if (comparison.is_same) {
    return [
      notice(
        "good",
        `Version ${comparison.since ?? ""} is published, and nothing has changed since.`,
      ),
    ];
  }
  const publish = async (): Promise<void> => {
    const number = await post<number>("publish", { note: note.value, allows_failing: failing > 0 });
    note.value = "";
    tell(`Published version ${number}.`);
  };
  const unmended = overview().sheets.find((sheet) => sheet.findings > 0);
  const action = form(
    publish,
    failing > 0 &&
      notice(
        "warning",
        `The draft fails ${counted(failing, "test")}. No published model did better.`,
      ),
    unmended &&
      notice(
        "warning",
        h("span", {}, `${unmended.name} has ${counted(unmended.findings, "thing")} to mend.`),
        h("a", { href: sheetAddress({ file: unmended.name }) }, "Show it"),
      ),
    comparison.warnings.length > 0 && warnings(comparison.warnings),
    h(
      "div",
      { class: "inline" },
      field("A note, to know this version by", note),
      submit(failing > 0 ? "Publish anyway" : "Publish"),
    ),
  );
  const cards = [changesCard(comparison), testsCard(comparison)];
  return [
    card(failing > 0 ? "Not every test passes" : "Ready to publish", action),
    ...(failing > 0 ? cards.reverse() : cards),
  ];
}

function waiting({ is_readable, jobs }: Overview): Node {
  if (!is_readable) {
    return notice(
      "error",
      h("span", {}, "A sheet must be mended first."),
      h("a", { href: "#sheets" }, "Show it"),
    );
  }
  if (jobs.some((job) => job.kind === "build" && job.state === "running")) {
    return notice("hint", "The draft is being built.");
  }
  return notice(
    "hint",
    h("span", {}, "The draft is out of date."),
    button("Build and check", () => post("build"), "primary"),
  );
}

function restore(number: number): Promise<unknown> {
  const act = (): Promise<void> =>
    post("restore", { number }).then(() => tell(`Version ${number} is published again.`));
  const text =
    "It becomes the published version, to download or send. Your sheets stay as they are, and so do the later versions.";
  return prompt(`Restore version ${number}?`, "Restore", act, h("p", {}, text));
}

function versionsCard(versions: Version[], current: number | null): Child {
  const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const line = ({ number, time, note, answers, size_bytes }: Version): Node => {
    const facts = `${when.format(1000 * time)} · ${counted(answers, "answer")} · ${size(size_bytes)}`;
    return h(
      "li",
      {},
      h("div", {}, h("b", {}, `Version ${number} `), words(note), h("small", {}, facts)),
      number === current
        ? h("span", { class: "badge good" }, "Published")
        : button("Restore", () => restore(number), "", `Restore version ${number}`),
    );
  };
  return (
    versions.length > 0 &&
    card("Versions", h("ul", { class: "lines" }, ...versions.map(line).reverse()))
  );
}

export function publishView(): View {
  const [draft, deliver, kept] = [stack(), h("div"), h("div")];
  const [device, measuring, reporter] = [new Progress(), new Progress(), row()];
  const note = h("input", { dir: "auto", maxlength: 200, placeholder: "Summer opening hours" });

  const compare = loader<Comparison | null>(
    () => (overview().draft.is_fresh ? get("comparison") : Promise.resolve(null)),
    (loaded) => {
      if (loaded instanceof Error) fill(draft, notice("error", sentence(loaded.message)));
      else fill(draft, ...(loaded ? verdict(loaded, note) : [waiting(overview())]));
    },
  );
  const list = loader(
    () => get<Version[]>("versions"),
    (versions) => {
      if (versions instanceof Error) {
        fill(kept, notice("error", sentence(versions.message)));
        return;
      }
      const own = versions.find(({ number }) => number === overview().version);
      fill(kept, versionsCard(versions, own?.number ?? null));
      if (!own) {
        fill(deliver);
        return;
      }
      const actions = row(
        own.site_digest && download(own.number, "site.zip", "Download the site", "primary"),
        download(own.number, "model.hcnn", "Download the model", ""),
        button("Send to a device…", () => useDevice("push")),
      );
      const how =
        "Unpack the site on the kiosk, and open its index.html. The model alone is for firmware.";
      fill(
        deliver,
        card(`Take version ${own.number} to the kiosk`, h("p", {}, how), actions, device.element),
      );
    },
  );
  const report = card(
    "How good is it?",
    h(
      "p",
      {},
      "The report holds questions back, sees whether they are still answered, and lists what to mend.",
    ),
    measuring.element,
    reporter,
  );
  const title = heading(
    "Publish",
    "Visitors see nothing of your edits until you publish, and take the result to the kiosk.",
  );
  let reported: string | undefined = "";
  return {
    element: h("div", { class: "view" }, title, draft, deliver, kept, report),
    update({ stamp, draft: { is_fresh, preview }, jobs }) {
      const job = (kind: string): Overview["jobs"][0] | undefined =>
        jobs.find((own) => own.kind === kind);
      compare(JSON.stringify([stamp, is_fresh, preview, job("build")?.state]));
      list(stamp);
      device.show(job("device"));
      measuring.show(job("report"));
      const state = job("report")?.state;
      if (state === reported) return;
      reported = state;
      fill(
        reporter,
        state === "done" &&
          h("a", { href: "/report", target: "_blank", class: "button primary" }, "Open the report"),
        state !== "running" &&
          button(state === "done" ? "Make it again" : "Make the report", () => post("report")),
      );
    },
  };
}
