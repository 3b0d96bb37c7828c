// Chooses the serial port of a kiosk that is a microcontroller.

import { signal } from "@preact/signals";

import { prompt } from "./controls.tsx";
import { Select } from "./parts.tsx";
import { get, post } from "./server.ts";

const TITLES = {
  push: [
    "Send the model to a device",
    "Send",
    "The device keeps its old answers until the new ones have arrived whole.",
  ],
  fetch: [
    "Fetch a device's log",
    "Fetch",
    "This takes its recent misses. If the log is on in Settings, it also starts the device keeping them.",
  ],
} as const;

export async function chooseDevice(action: keyof typeof TITLES): Promise<void> {
  const ports = await get("devices", null);
  if (ports.length === 0)
    throw new Error("no device was found; connect its USB cable, and try again");
  const [[title, verb, help], port] = [TITLES[action], signal(ports[0] ?? "")];
  await prompt(
    title,
    verb,
    () => post(action, { name: port.value }),
    () => (
      <>
        <p>{help}</p>
        <Select
          label="Its port"
          choices={ports.map((name) => [name, name])}
          value={port.value}
          onText={(name) => (port.value = name)}
        />
      </>
    ),
  );
}
