// Stands in for the RP2040's boot ROM, which rp2040js does not include. It has only the routines
// that the kiosk calls, and they change the flash's bytes directly, as rp2040js has no flash chip.

import type { RP2040 } from "rp2040js";

const SECTOR = 4096;
const PAGE = 256;

/** Where a program finds the address of the routine that looks up the others. */
const LOOKUP_POINTER = 0x18;
/** Each routine is one word from here on: a breakpoint with its number, then a return. */
const ROUTINES_START = 0x100;
const BKPT = 0xbe00;
const BX_LR = 0x4770;

type Routine = (r0: number, r1: number, r2: number) => number;

export function installBootRom(chip: RP2040): void {
  const nothing: Routine = () => 0;
  const address = (place: number): number => ROUTINES_START + 4 * place + 1;
  const requireWhole = (unit: number, offset: number, size: number): void => {
    if (offset % unit !== 0 || size % unit !== 0)
      throw new Error(`${size} bytes of flash at ${offset} are not whole units of ${unit}`);
  };
  // By the two letters that name them in the ROM's table.
  const routines: Record<string, Routine> = {
    lookup: (_, code) => {
      const name = String.fromCharCode(code & 0xff, code >> 8);
      const place = Object.keys(routines).indexOf(name);
      if (place < 0) throw new Error(`the boot ROM's routine ${name} is not emulated`);
      return address(place);
    },
    IF: nothing,
    EX: nothing,
    FC: nothing,
    CX: nothing,
    RE: (offset, size) => {
      requireWhole(SECTOR, offset, size);
      chip.flash.fill(0xff, offset, offset + size);
      return 0;
    },
    RP: (offset, from, size) => {
      requireWhole(PAGE, offset, size);
      chip.flash.subarray(offset, offset + size).forEach((old, i, bytes) => {
        bytes[i] = old & chip.readUint8(from + i);
      });
      return 0;
    },
    C4: (to, from, size) => {
      for (let i = 0; i < size; i += 4) chip.writeUint32(to + i, chip.readUint32(from + i));
      return to;
    },
  };

  const list = Object.values(routines);
  chip.bootrom[LOOKUP_POINTER / 4] = address(0);
  list.forEach((_, place) => {
    chip.bootrom[ROUTINES_START / 4 + place] = (BX_LR << 16) | BKPT | place;
  });
  chip.onBreak = (place) => {
    const { registers, PC } = chip.core;
    const routine = PC < 4 * chip.bootrom.length ? list[place] : undefined;
    if (!routine) throw new Error(`the firmware faulted at ${PC.toString(16)}`);
    const [r0 = 0, r1 = 0, r2 = 0] = registers;
    registers[0] = routine(r0, r1, r2);
  };
}
