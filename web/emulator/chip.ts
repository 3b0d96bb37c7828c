// A Pico in rp2040js, as its boot ROM leaves it.

import { ConsoleLogger, LogLevel, Simulator } from "rp2040js";

import { installBootRom } from "./boot-rom.ts";

const FLASH_START = 0x1000_0000;
const RAM_END = 0x2004_2000;
/** The register through which a program resets the chip. */
const AIRCR = 0xd0c;
const UF2_BLOCK = 512;

/** The bytes of flash that the blocks of UF2 files write. */
export function fromUf2(file: Uint8Array): Uint8Array {
  const flash = new Uint8Array(2 << 20).fill(0xff);
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  for (let at = 0; at + UF2_BLOCK <= file.length; at += UF2_BLOCK) {
    const [address, size] = [view.getUint32(at + 12, true), view.getUint32(at + 16, true)];
    flash.set(file.subarray(at + 32, at + 32 + size), address - FLASH_START);
  }
  return flash;
}

export function startPico(flash: Uint8Array, hasJumper: boolean): Simulator {
  const simulator = new Simulator();
  const chip = simulator.rp2040;
  chip.logger = new ConsoleLogger(LogLevel.Error, true);
  installBootRom(chip);
  chip.flash.set(flash);
  // The second-stage loader comes next, and starts the flash.
  chip.core.SP = RAM_END;
  chip.core.LR = 0;
  chip.core.PC = FLASH_START;

  // The jumper of the maintenance mode grounds a pin that is otherwise pulled up.
  for (const pin of [22, 28]) chip.gpio[pin]?.setInputValue(!hasJumper);

  const writeSystem = chip.ppb.writeUint32.bind(chip.ppb);
  chip.ppb.writeUint32 = (offset, value) => {
    if (offset === AIRCR) throw new Error("the firmware faulted, and reset the chip");
    writeSystem(offset, value);
  };
  return simulator;
}
