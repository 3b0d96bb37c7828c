// A Pico on a Pico-ResTouch-LCD-2.8, with no USB host. Its time is rp2040js's count of cycles, and
// each byte's time on the SPI bus. Waits for the flash are not modelled.

import { GPIOPinState, type Simulator } from "rp2040js";

import { fromUf2, startPico } from "./chip.ts";
import { HEIGHT, St7789, WIDTH } from "./st7789.ts";
import { Xpt2046 } from "./xpt2046.ts";

const PINS = { data: 8, display: 9, backlight: 13, reset: 15, touch: 16, pen: 17 };
const CLOCK_HZ = 125e6;
const NANOSECONDS_A_CYCLE = 1e9 / CLOCK_HZ;
const FASTEST_DISPLAY_HZ = 62.5e6;
const FASTEST_TOUCH_HZ = 2.5e6;
const STACK_TOP = 0x2000_5000;

/** The timer's raw count. A program that reads it again within so many cycles is waiting. */
const TIMER = 0x40054;
const TIME_LOW = 0x28;
const WAITING_CYCLES = 2000;

export class PicoTouch {
  readonly display = new St7789();
  /** The lowest that the stack pointer has been, once the firmware runs. */
  private lowestStack = STACK_TOP;
  private touch = new Xpt2046();
  private simulator: Simulator;
  /** How many nanoseconds pass each time that a waiting firmware looks at the time. */
  private skip = 0;
  private waited = 0;

  constructor(uf2: Uint8Array) {
    this.simulator = startPico(fromUf2(uf2), false);
    const { rp2040: chip, clock } = this.simulator;
    const [spi, timer] = [chip.spi[1], chip.peripherals[TIMER]];
    if (!spi || !timer) throw new Error("rp2040js lacks SPI1 or the timer");
    const levels = new Map<number, boolean>();
    for (const pin of Object.values(PINS)) {
      chip.gpio[pin]?.addListener((state) => {
        levels.set(pin, state !== GPIOPinState.Low);
        if (pin === PINS.reset && state === GPIOPinState.Low) this.display.reset();
      });
    }
    let reply = 0;
    const sent = clock.createAlarm(() => {
      spi.completeTransmit(reply);
    });
    spi.onTransmit = (byte) => {
      const isForTouch = levels.get(PINS.touch) === false;
      const hertz = (spi.clockFrequency * CLOCK_HZ) / chip.clkPeri;
      if (isForTouch === (levels.get(PINS.display) === false) || spi.spiMode !== 0)
        throw new Error("the SPI bus must be in mode 0, with one device selected");
      if (hertz > (isForTouch ? FASTEST_TOUCH_HZ : FASTEST_DISPLAY_HZ))
        throw new Error(`${hertz} Hz is too fast for the selected device`);
      if (isForTouch) reply = this.touch.exchange(byte);
      else this.display.take(byte, levels.get(PINS.data) === true);
      sent.schedule(8e9 / hertz);
    };
    const readTimer = timer.readUint32.bind(timer);
    let lastLook = 0;
    timer.readUint32 = (offset) => {
      if (offset === TIME_LOW) {
        if (chip.core.cycles - lastLook < WAITING_CYCLES) {
          clock.tick(this.skip);
          this.waited += this.skip;
        }
        lastLook = chip.core.cycles;
      }
      return readTimer(offset);
    };
    this.press(undefined);
  }

  get milliseconds(): number {
    return this.simulator.clock.nanos / 1e6;
  }

  get stackBytes(): number {
    return STACK_TOP - this.lowestStack;
  }

  get isLit(): boolean {
    const backlight = this.simulator.rp2040.gpio[PINS.backlight];
    return this.display.isOn && backlight?.value === GPIOPinState.High;
  }

  /** Puts a finger on a pixel, or lifts it. */
  press(finger: [number, number] | undefined): void {
    this.touch.finger = finger;
    this.simulator.rp2040.gpio[PINS.pen]?.setInputValue(!finger);
  }

  /** Lets the chip's time pass. Its waits pass `step` milliseconds at a time. */
  run(milliseconds: number, step = 0.5): void {
    const { rp2040: chip, clock } = this.simulator;
    this.skip = step * 1e6;
    for (const end = clock.nanos + milliseconds * 1e6; clock.nanos < end;) {
      clock.tick(chip.core.executeInstruction() * NANOSECONDS_A_CYCLE);
      if (chip.core.SP < this.lowestStack) this.lowestStack = chip.core.SP;
    }
  }

  /** Runs until the firmware has spent so long waiting, and so has done its work. */
  settle(milliseconds: number): void {
    for (const end = this.waited + milliseconds * 1e6; this.waited < end;) this.run(0.1);
  }

  /** Starts it, and touches the four crosses as its keeper would. */
  calibrate(): void {
    this.run(500, 5);
    this.settle(50);
    for (const place of [0, 1, 2, 3]) {
      this.press([WIDTH * (place & 1 ? 7 / 8 : 1 / 8), HEIGHT * (place & 2 ? 7 / 8 : 1 / 8)]);
      this.settle(12);
      this.press(undefined);
      this.settle(24);
    }
  }

  /** What it shows, four bytes a pixel. */
  picture(): Uint8ClampedArray<ArrayBuffer> {
    const [bytes, isLit] = [new Uint8ClampedArray(4 * WIDTH * HEIGHT), this.isLit];
    this.display.pixels.forEach((stored, at) => {
      const own = isLit ? stored : 0;
      const [red, green, blue] = [(own >> 11) / 31, ((own >> 5) & 63) / 63, (own & 31) / 31];
      bytes.set([255 * red, 255 * green, 255 * blue, 255], 4 * at);
    });
    return bytes;
  }
}
