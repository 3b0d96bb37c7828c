// Chooses the serial port of a kiosk that is a microcontroller.

import { prompt } from "./controls.ts";
import { field, h, select } from "./dom.ts";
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

export async function useDevice(action: keyof typeof TITLES): Promise<void> {
  const ports = await get<string[]>("devices");
  if (ports.length === 0)
    throw new Error("no device was found; connect its USB cable, and try again");
  const [title, verb, help] = TITLES[action];
  const port = select(ports.map((name) => [name, name]));
  await prompt(
    title,
    verb,
    () => post(action, { name: port.value }),
    h("p", {}, help),
    field("Its port", port),
  );
}
