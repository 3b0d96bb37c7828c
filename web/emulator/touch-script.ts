// Runs the touch kiosk's UF2, and obeys the standard input a line at a time. `tools/src/touch.rs` is
// its other half.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { PicoTouch } from "./pico-touch.ts";
import { HEIGHT } from "./st7789.ts";

const pico = new PicoTouch(readFileSync(process.argv[2] ?? ""));
/** When each row of pixels was last written. */
const written = new Float64Array(HEIGHT);
pico.display.onPixel = (y) => {
  written[y] = pico.milliseconds;
};
let lifted = 0;

const commands: Record<string, (...numbers: number[]) => unknown> = {
  calibrate: () => {
    pico.calibrate();
  },
  press: (x, y) => {
    pico.press([x, y]);
    pico.settle(12);
  },
  lift: () => {
    pico.press(undefined);
    lifted = pico.milliseconds;
    pico.settle(24);
  },
  wait: (milliseconds) => {
    pico.run(milliseconds, 100);
    pico.settle(24);
  },
  drawn: (top, bottom) => Math.max(...written.subarray(top, bottom)) - lifted,
  stack: () => pico.stackBytes,
  picture: () => Buffer.from(pico.picture().buffer).toString("hex"),
};

for await (const line of createInterface(process.stdin)) {
  const [name = "", ...numbers] = line.split(" ");
  const command = commands[name];
  if (!command) throw new Error(`there is no command ${name}`);
  console.log(JSON.stringify(command(...numbers.map(Number)) ?? null));
}
