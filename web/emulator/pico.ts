// Runs a Pico's flash image in rp2040js, with its USB serial port on the standard streams.
// `cargo xtask emulate --board pico` starts it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { USBCDC } from "rp2040js";

import { startPico } from "./chip.ts";

/** So the chip's timer, which counts microseconds, counts instructions. */
const NANOSECONDS_AN_INSTRUCTION = 1000;
/** rp2040js's usual ten microseconds, at the chip's real speed. */
const INSTRUCTIONS_A_PACKET = 1250;
const SIE_STATUS = 0x50;
const LINE_IDLE = 1 << 2;
const BATCH = 50_000;
/** A firmware that looks at USB so often with nothing to send or receive is waiting for input. */
const IDLE_READS = 1000;
const CTRL_C = 3;
const FLASH_SIZE = 2 << 20;

// With `--keep-flash FILE`, the next start finds the flash as it was at the last reply.
const kept = process.argv.find((_, at) => process.argv[at - 1] === "--keep-flash");
const flash = readFileSync(kept && existsSync(kept) ? kept : (process.argv[2] ?? ""));
const { rp2040: chip, clock } = startPico(flash, process.argv.includes("--jumper"));

let quietReads = 0;
const readUsb = chip.usbCtrl.readUint32.bind(chip.usbCtrl);
chip.usbCtrl.readUint32 = (offset) => {
  quietReads += 1;
  // A host ends a bus reset by itself, and the workaround for erratum E5 waits for that. rp2040js
  // would end it only once the firmware has answered.
  return offset === SIE_STATUS ? readUsb(offset) | LINE_IDLE : readUsb(offset);
};
chip.usbCtrl.readDelayMicroseconds = INSTRUCTIONS_A_PACKET;
chip.usbCtrl.writeDelayMicroseconds = INSTRUCTIONS_A_PACKET;

const port = new USBCDC(chip.usbCtrl);
let isConnected = false;
let isRunning = true;
let input = Buffer.alloc(0);
let output: number[] = [];
port.onDeviceConnected = () => {
  isConnected = true;
  quietReads = 0;
};
port.onSerialData = (bytes) => {
  output.push(...bytes);
  quietReads = 0;
};

// `USBCDC` would miss the firmware's first offer of room, which comes before it is connected.
let room: { endpoint: number; size: number } | undefined;
chip.usbCtrl.onEndpointRead = (endpoint, size) => {
  if (endpoint !== 0) room = { endpoint, size };
  sendPacket();
};

function sendPacket(): void {
  if (!isConnected || !room || input.length === 0) return;
  chip.usbCtrl.endpointReadDone(room.endpoint, input.subarray(0, room.size));
  input = input.subarray(room.size);
  room = undefined;
  quietReads = 0;
}

function run(): void {
  sendPacket();
  for (let i = 0; i < BATCH; i++) {
    chip.core.executeInstruction();
    clock.tick(NANOSECONDS_AN_INSTRUCTION);
  }
  if (output.length > 0 && kept) writeFileSync(kept, chip.flash.subarray(0, FLASH_SIZE));
  if (output.length > 0) process.stdout.write(Buffer.from(output));
  output = [];
  isRunning = !isConnected || input.length > 0 || quietReads < IDLE_READS;
  if (isRunning) setImmediate(run);
}

const isTyped = process.argv[3] === "--console" && process.stdin.isTTY;
if (isTyped) process.stdin.setRawMode(true);
process.stdin.on("data", (bytes: Buffer) => {
  if (isTyped && bytes.includes(CTRL_C)) process.exit();
  input = Buffer.concat([input, bytes]);
  if (!isRunning) run();
});
run();
