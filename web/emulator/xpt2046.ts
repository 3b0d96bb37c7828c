// An XPT2046 on a panel that is turned and mirrored, so that only a calibrated firmware hits a key.

import { HEIGHT, WIDTH } from "./st7789.ts";

const START = 0x80;
const [CHANNEL_Y, CHANNEL_PRESSURE, CHANNEL_X] = [1, 3, 5];

export class Xpt2046 {
  /** In pixels. */
  finger: [number, number] | undefined;
  private result = 0;

  /** Takes a byte, and gives the one that is clocked out meanwhile. */
  exchange(byte: number): number {
    const given = this.result >> 8;
    // A reading's twelve bits follow one clock of conversion.
    this.result = byte & START ? this.read((byte >> 4) & 7) << 3 : (this.result & 0xff) << 8;
    return given;
  }

  private read(channel: number): number {
    if (!this.finger) return 0;
    const [x, y] = this.finger;
    if (channel === CHANNEL_X) return 3800 - Math.round((3500 * y) / HEIGHT);
    if (channel === CHANNEL_Y) return 350 + Math.round((3400 * x) / WIDTH);
    return channel === CHANNEL_PRESSURE ? 600 : 0;
  }
}
