// The Settings tab.

import type { JSX } from "preact";

import { PictureButton } from "./adding.tsx";
import { Button, tell } from "./controls.tsx";
import { Card, type Choices, Heading, Input, Select, Tick, type View } from "./parts.tsx";
import { find, named, pick } from "./picker.tsx";
import { get, overview, useLoaded } from "./server.ts";
import { type Control, Setting } from "./setting.tsx";
import { languageName } from "./wording.ts";

const USUAL_COLOUR = "#14536b";
const USUAL_IDLE_SECONDS = "90";

const CAUTIONS: Choices = [
  ["low", "Low: more answers, and more of them wrong"],
  ["", "Normal"],
  ["high", "High: choices, unless it is fairly sure"],
];

const BOARDS: Choices = [
  ["pico", "Raspberry Pi Pico"],
  ["pico-touch", "Raspberry Pi Pico with a touch screen"],
  ["pico2", "Raspberry Pi Pico 2"],
  ["esp32c3", "ESP32-C3"],
  ["microbit", "BBC micro:bit v1"],
  ["stm32f405", "STM32F405"],
  ["hifive1", "SiFive HiFive1 Rev B"],
  ["mps2-an505", "Arm MPS2+ (AN505)"],
];

function text(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

interface Described {
  label: string;
  help?: string;
}

/** A field for each of the model's languages. A text in the first alone serves for all. */
function Translated({ at, label, help }: Described & { at: string }): View {
  const [first = "", ...others] = overview().languages;
  const fields = ({ value, hold, save }: Control): View => {
    const each = (typeof value === "object" ? { ...value } : { [first]: value }) as Record<
      string,
      string
    >;
    const type = (code: string, typed: string): void => {
      const filled = Object.entries({ ...each, [code]: typed }).filter((own) => own[1]);
      hold(
        filled.some((own) => own[0] !== first)
          ? Object.fromEntries(filled)
          : (filled[0]?.[1] ?? null),
      );
    };
    return (
      <div class="columns">
        {[first, ...others].map((code) => (
          <Input
            key={code}
            {...(code === first ? { label, help } : { label: `${label} in ${languageName(code)}` })}
            value={each[code]}
            onText={(typed) => type(code, typed)}
            onChange={() => save()}
          />
        ))}
      </div>
    );
  };
  return (
    <Setting at={["screen", at]} name={`“${label}”`}>
      {fields}
    </Setting>
  );
}

function Typed({
  at,
  usual = "",
  ...input
}: Described & { at: string; usual?: string } & JSX.IntrinsicElements["input"]): View {
  const parsed = (typed: string): unknown =>
    input.inputMode === "decimal" && /^\d+$/.test(typed) ? Number(typed) : typed || null;
  return (
    <Setting at={["screen", at]} name={`“${input.label}”`}>
      {({ value, hold, save }) => (
        <Input
          {...input}
          value={text(value) || usual}
          onText={(typed) => hold(parsed(typed))}
          onChange={() => save()}
        />
      )}
    </Setting>
  );
}

function Chosen({ at, ...select }: Described & { at: [string, string]; choices: Choices }): View {
  return (
    <Setting at={at} name={`“${select.label}”`}>
      {({ value, save }) => (
        <Select {...select} value={text(value)} onText={(chosen) => save(chosen || null)} />
      )}
    </Setting>
  );
}

function Switch({
  at,
  off,
  on,
  ...tick
}: Described & { at: [string, string]; off: unknown; on: unknown }): View {
  return (
    <Setting at={at} name={`“${tick.label}”`}>
      {({ value, save }) => (
        <Tick
          {...tick}
          isOn={value === null ? on === null : value !== false}
          onTick={(isOn) => save(isOn ? on : off)}
        />
      )}
    </Setting>
  );
}

function Tiles({ value, save }: Control): View {
  const [chosen, topics = []] = [
    (value ?? []) as string[],
    useLoaded(() => get("topics", null)).value,
  ];
  const store = (tiles: string[]): void => save(tiles.length > 0 ? tiles : null);
  const add = async (): Promise<void> => {
    const topic = await pick(
      "Which question should the tile ask?",
      (own) => !own.directory && own.question !== "",
    );
    if (chosen.some((tile) => topic && find(topics, tile)?.label === topic.label))
      tell("That is a tile already.");
    else if (topic) store([...chosen, topic.label === topic.text ? topic.question : topic.label]);
  };
  return (
    <>
      {chosen.length === 0 && (
        <p>The questions that the screen starts with. It picks a few itself, unless you choose.</p>
      )}
      <ol class="lines" hidden={chosen.length === 0}>
        {chosen.map((tile, at) => {
          const [name, others] = [
            find(topics, tile)?.question ?? named(topics, tile),
            chosen.toSpliced(at, 1),
          ];
          return (
            <li key={tile}>
              <bdi>{name}</bdi>
              {at > 0 && (
                <Button
                  class="quiet"
                  aria-label={`Move up ${name}`}
                  act={() => store(others.toSpliced(at - 1, 0, tile))}
                >
                  Move up
                </Button>
              )}
              <Button class="quiet danger" aria-label={`Remove ${name}`} act={() => store(others)}>
                Remove
              </Button>
            </li>
          );
        })}
      </ol>
      <div class="actions">
        <Button act={add}>Add a tile…</Button>
      </div>
    </>
  );
}

function Logo({ value, save }: Control): View {
  return (
    <div class="field">
      <b>Logo</b>
      <div class="actions">
        <PictureButton act={save}>{value ? "Change the logo" : "Choose a logo"}</PictureButton>
        {value !== null && (
          <Button class="quiet danger" aria-label="Remove the logo" act={() => save(null)}>
            Remove
          </Button>
        )}
      </div>
    </div>
  );
}

export function SettingsView(): View {
  const { teachers, settings } = overview();
  // With no board chosen, the kiosk is the one that trainer.toml describes, or else a screen.
  const ownBoard = settings?.export?.["own-board"] as { name?: string } | undefined;
  const ownTeacher = text(settings?.fit?.teacher);
  return (
    <div class="view">
      <Heading
        title="Settings"
        lead="Each change is saved at once. Visitors see it after you publish."
      />
      <Card title="Look">
        <Translated at="title" label="Title" />
        <Translated at="welcome" label="Greeting" help="The heading above the field." />
        <Translated at="help" label="Where to turn" help="Shown when the kiosk has no answer." />
        <div class="columns">
          <Typed at="colour" label="Colour" type="color" usual={USUAL_COLOUR} />
          <Setting at={["screen", "logo"]} name="the logo">
            {(control) => <Logo {...control} />}
          </Setting>
        </div>
      </Card>
      <Card title="Tiles">
        <Setting at={["screen", "tiles"]} name="the tiles">
          {(control) => <Tiles {...control} />}
        </Setting>
      </Card>
      <Card title="Visitors">
        <Switch
          at={["screen", "keyboard"]}
          off={false}
          on={null}
          label="Show a keyboard on the screen"
          help="Turn it off if the kiosk has a real one."
        />
        <Switch
          at={["screen", "log"]}
          off={null}
          on={true}
          label="Keep a log of what is asked"
          help="The screen says so. Long numbers and e-mail addresses are masked, and the log stays on the kiosk."
        />
        <div class="columns">
          <Typed
            at="idle-seconds"
            label="Idle time, in seconds"
            help="Then it starts again for the next visitor. 0 is never."
            inputMode="decimal"
            placeholder={USUAL_IDLE_SECONDS}
          />
          <Typed
            at="log-pin"
            label="PIN for the log"
            help="It keeps passers-by out, and no more."
            inputMode="numeric"
            autocomplete="off"
          />
        </div>
      </Card>
      <Card title="Answering">
        <div class="columns">
          <Chosen at={["export", "caution"]} label="Caution" choices={CAUTIONS} />
          <Chosen
            at={["export", "board"]}
            label="The kiosk is"
            help="A board limits the model's size."
            choices={[["", ownBoard?.name ?? "A screen with a browser"], ...BOARDS]}
          />
        </div>
        {ownTeacher && !teachers?.some(([name]) => name === ownTeacher) ? (
          <p>
            This project has a teacher of its own: <bdi>{ownTeacher}</bdi>
          </p>
        ) : (
          teachers && (
            <Chosen
              at={["fit", "teacher"]}
              label="Teacher"
              help="It knows which words mean the same. It is downloaded once, sends nothing out, and makes building take minutes."
              choices={[["", "None"], ...teachers]}
            />
          )
        )}
      </Card>
    </div>
  );
}
