// The Settings tab. Each control saves itself into trainer.toml.

import { pictureButton } from "./adding.ts";
import { attempt, button, tell } from "./controls.ts";
import {
  card,
  type Child,
  field,
  fill,
  h,
  heading,
  option,
  row,
  select,
  stack,
  words,
} from "./dom.ts";
import { pickAnswer } from "./picker.ts";
import { get, overview, set } from "./server.ts";
import type { Answer, Setting } from "./types.ts";
import type { View } from "./view.ts";
import { languageName } from "./wording.ts";

const USUAL_COLOUR = "#14536b";
const USUAL_IDLE_SECONDS = "90";

const CAUTIONS = [
  ["low", "Low: more answers, and more of them wrong"],
  ["", "Normal"],
  ["high", "High: choices, unless it is fairly sure"],
] as const;

const BOARDS = [
  ["pico", "Raspberry Pi Pico"],
  ["pico2", "Raspberry Pi Pico 2"],
  ["esp32c3", "ESP32-C3"],
  ["microbit", "BBC micro:bit v1"],
  ["stm32f405", "STM32F405"],
  ["hifive1", "SiFive HiFive1 Rev B"],
] as const;

/** A table of trainer.toml, and a key in it. */
type Key = readonly [string, string];

function read([table, key]: Key): Setting {
  return overview().settings?.[table]?.[key] ?? null;
}

function text(value: Setting | undefined): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** With no board chosen, the kiosk is the one that trainer.toml describes, or else a screen. */
function boards(): (readonly [string, string])[] {
  const own = read(["export", "own-board"]);
  const name = own && typeof own === "object" && "name" in own ? own.name : undefined;
  return [["", name ?? "A screen with a browser"], ...BOARDS];
}

async function save([table, key]: Key, value: Setting): Promise<void> {
  await set(table, { [key]: value });
  tell("Saved.", true);
}

/** Makes controls, and keeps them in step with the file. */
class Controls {
  private readonly syncs: (() => void)[] = [];

  sync(): void {
    for (const sync of this.syncs) sync();
  }

  /** Calls `show` whenever the file has a new value for `key`. */
  follow(key: Key, show: (value: Setting) => void): void {
    let shown: string | undefined;
    this.syncs.push(() => {
      const value = JSON.stringify(read(key));
      if (value !== shown) show(read(key));
      shown = value;
    });
  }

  value<T extends HTMLInputElement | HTMLSelectElement>(key: Key, control: T, usual = ""): T {
    this.follow(key, (value) => (control.value = text(value) || usual));
    control.addEventListener("change", () => {
      const value = control.type === "number" ? Number(control.value) : control.value;
      void attempt(() => save(key, control.value === "" ? null : value));
    });
    return control;
  }

  tick(key: Key, label: string, help: string, [off, on]: [Setting, Setting]): Child {
    const box = h("input", { type: "checkbox" });
    this.follow(key, (value) => (box.checked = value === null ? on === null : value !== false));
    box.addEventListener("change", () => void attempt(() => save(key, box.checked ? on : off)));
    return option(box, label, help);
  }

  /** A field for each of the model's languages. A text in the first alone serves for all. */
  translated(key: Key, label: string, help?: string): Child {
    const { languages } = overview();
    const inputs = (languages.length > 0 ? languages : ["en"]).map((code) => {
      return [code, h("input", { dir: "auto" })] as const;
    });
    this.follow(key, (value) => {
      const each = typeof value === "object" && !Array.isArray(value) ? value : null;
      inputs.forEach(([code, input], index) => {
        if (input === document.activeElement && input.value) return;
        input.value = each?.[code] ?? (index === 0 ? text(value) : "");
      });
    });
    const store = (): Promise<void> => {
      const filled = inputs.filter(([, input]) => input.value.trim());
      const [only] = filled;
      if (!only) return save(key, null);
      if (filled.length === 1 && only === inputs[0]) return save(key, only[1].value);
      return save(key, Object.fromEntries(filled.map(([code, input]) => [code, input.value])));
    };
    const fields = inputs.map(([code, input], index) => {
      input.addEventListener("change", () => void attempt(store));
      return index === 0
        ? field(label, input, help)
        : field(`${label} in ${languageName(code)}`, input);
    });
    return h("div", { class: "columns" }, ...fields);
  }
}

function logo(controls: Controls): Child {
  const [key, element] = [["screen", "logo"] as const, row()];
  controls.follow(key, (value) => {
    const choose = pictureButton(value ? "Change the logo" : "Choose a logo", (path) =>
      save(key, path),
    );
    fill(
      element,
      choose,
      text(value) && button("Remove", () => save(key, null), "quiet danger", "Remove the logo"),
    );
  });
  return h("div", { class: "field" }, h("b", {}, "Logo"), element);
}

function tiles(controls: Controls): Child {
  const [key, element] = [["screen", "tiles"] as const, stack()];
  const answers = get<Answer[]>("answers").catch(() => []);
  const draw = async (value: Setting): Promise<void> => {
    const [chosen, known] = [Array.isArray(value) ? value : [], await answers];
    const store = (list: string[]): Promise<void> => save(key, list.length > 0 ? list : null);
    const add = async (): Promise<void> => {
      const answer = await pickAnswer("Which question should the tile ask?");
      if (answer)
        await store([...chosen, answer.label === answer.text ? answer.question : answer.label]);
    };
    const items = chosen.map((tile, index) => {
      const name = known.find((own) => own.label === tile)?.question ?? tile;
      const others = chosen.filter((_, at) => at !== index);
      const raised = [...others.slice(0, index - 1), tile, ...others.slice(index - 1)];
      return h(
        "li",
        {},
        words(name),
        index > 0 && button("Move up", () => store(raised), "quiet", `Move up ${name}`),
        button("Remove", () => store(others), "quiet danger", `Remove ${name}`),
      );
    });
    const usual = h(
      "p",
      {},
      "The questions that the screen starts with. It picks a few itself, unless you choose.",
    );
    fill(
      element,
      items.length > 0 ? h("ol", { class: "lines" }, ...items) : usual,
      row(button("Add a tile…", add)),
    );
  };
  controls.follow(key, (value) => void draw(value));
  return element;
}

export function settingsView(): View {
  const controls = new Controls();
  const { teacher } = overview();
  const colour = controls.value(["screen", "colour"], h("input", { type: "color" }), USUAL_COLOUR);
  const idle = controls.value(
    ["screen", "idle-seconds"],
    h("input", { type: "number", min: 0 }),
    USUAL_IDLE_SECONDS,
  );
  const pin = controls.value(
    ["screen", "log-pin"],
    h("input", { inputmode: "numeric", autocomplete: "off" }),
  );
  const element = h(
    "div",
    { class: "view" },
    heading("Settings", "Each change is saved at once. Visitors see it after you publish."),
    card(
      "Look",
      controls.translated(["screen", "title"], "Title"),
      controls.translated(["screen", "welcome"], "Greeting", "The heading above the field."),
      controls.translated(
        ["screen", "help"],
        "Where to turn",
        "Shown when the kiosk has no answer.",
      ),
      h("div", { class: "columns" }, field("Colour", colour), logo(controls)),
    ),
    card("Tiles", tiles(controls)),
    card(
      "Visitors",
      controls.tick(
        ["screen", "keyboard"],
        "Show a keyboard on the screen",
        "Turn it off if the kiosk has a real one.",
        [false, null],
      ),
      controls.tick(
        ["screen", "log"],
        "Keep a log of what is asked",
        "The screen says so. Long numbers and e-mail addresses are masked, and the log stays on the kiosk.",
        [null, true],
      ),
      h(
        "div",
        { class: "columns" },
        field(
          "Idle time, in seconds",
          idle,
          "Then it starts again for the next visitor. 0 is never.",
        ),
        field("PIN for the log", pin, "It keeps passers-by out, and no more."),
      ),
    ),
    card(
      "Answering",
      h(
        "div",
        { class: "columns" },
        field("Caution", controls.value(["export", "caution"], select([...CAUTIONS]))),
        field(
          "The kiosk is",
          controls.value(["export", "board"], select(boards())),
          "A board limits the model's size.",
        ),
      ),
      teacher &&
        controls.tick(
          ["fit", "teacher"],
          "Use a teacher for English",
          "It knows which words mean the same. It is downloaded once (91 MB), sends nothing out, and makes building slower.",
          [null, teacher],
        ),
    ),
  );
  return { element, update: () => controls.sync() };
}
