// Makes a readable palette from any colour that the keeper chooses.

import type { Colour } from "./site.ts";

const BLACK: Colour = [0, 0, 0];
const WHITE: Colour = [255, 255, 255];

/** Against white. It leaves WCAG's 4.5 against the tints too. */
const LEAST_CONTRAST = 6.5;

function luminance(colour: Colour): number {
  const [red = 0, green = 0, blue = 0] = colour.map((byte) => {
    const part = byte / 255;
    return part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(one: Colour, other: Colour): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function mixed(from: Colour, to: Colour, share: number): Colour {
  const part = (at: 0 | 1 | 2): number => Math.round(from[at] + share * (to[at] - from[at]));
  return [part(0), part(1), part(2)];
}

export function applyTheme(brand: Colour): void {
  let accent = brand;
  while (contrast(accent, WHITE) < LEAST_CONTRAST) accent = mixed(accent, BLACK, 0.05);
  const palette = {
    brand,
    "on-brand": contrast(brand, WHITE) >= 4.5 ? WHITE : BLACK,
    accent,
    paper: mixed(WHITE, accent, 0.055),
    tint: mixed(WHITE, accent, 0.12),
    line: mixed(WHITE, accent, 0.22),
  };
  for (const [name, colour] of Object.entries(palette)) {
    document.documentElement.style.setProperty(`--${name}`, `rgb(${colour.join(" ")})`);
  }
}
