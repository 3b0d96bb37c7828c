// The commands of an ST7789 that the kiosk sends, on a panel of 240 by 320 that needs inversion.

export const WIDTH = 240;
export const HEIGHT = 320;

const SLEEP_OUT = 0x11;
const NORMAL_MODE = 0x13;
const INVERSION_ON = 0x21;
const DISPLAY_ON = 0x29;
const COLUMNS = 0x2a;
const ROWS = 0x2b;
const WRITE = 0x2c;
const ADDRESS_MODE = 0x36;
const PIXEL_FORMAT = 0x3a;

const SETTINGS = [SLEEP_OUT, NORMAL_MODE, INVERSION_ON, DISPLAY_ON, ADDRESS_MODE, PIXEL_FORMAT];

export class St7789 {
  /** In RGB565. */
  readonly pixels = new Uint16Array(WIDTH * HEIGHT);
  onPixel: (y: number) => void = () => undefined;
  private heard = new Set<number>();
  private command = 0;
  private data = new DataView(new ArrayBuffer(4));
  private count = 0;
  private window = { left: 0, right: 0, top: 0, bottom: 0 };
  private x = 0;
  private y = 0;

  get isOn(): boolean {
    return SETTINGS.every((own) => this.heard.has(own));
  }

  reset(): void {
    this.heard.clear();
  }

  take(byte: number, isData: boolean): void {
    const { window, data } = this;
    if (!isData) {
      if (![...SETTINGS, COLUMNS, ROWS, WRITE].includes(byte))
        throw new Error(`the display's command ${byte.toString(16)} is not emulated`);
      this.heard.add(byte);
      [this.command, this.count, this.x, this.y] = [byte, 0, window.left, window.top];
      return;
    }
    data.setUint8(this.count++, byte);
    if (this.command === WRITE && this.count === 2) {
      this.write(data.getUint16(0));
    } else if (this.command === COLUMNS && this.count === 4) {
      [window.left, window.right] = [data.getUint16(0), data.getUint16(2)];
    } else if (this.command === ROWS && this.count === 4) {
      [window.top, window.bottom] = [data.getUint16(0), data.getUint16(2)];
    } else if (this.command === ADDRESS_MODE && byte !== 0) {
      throw new Error("the display is emulated only upright");
    } else if (this.command === PIXEL_FORMAT && (byte & 7) !== 5) {
      throw new Error("the display is emulated only with 16 bits a pixel");
    }
  }

  private write(colour: number): void {
    const { left, right, bottom } = this.window;
    if (right >= WIDTH || bottom >= HEIGHT || this.y > bottom)
      throw new Error("a pixel is outside the display's window");
    this.pixels[this.y * WIDTH + this.x] = colour;
    this.onPixel(this.y);
    this.count = 0;
    if (this.x++ === right) [this.x, this.y] = [left, this.y + 1];
  }
}
