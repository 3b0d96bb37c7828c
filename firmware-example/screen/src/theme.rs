//! The styles, all from the keeper's one colour.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;

use crate::paint::{Style, mix};

const PAPER: Rgb888 = Rgb888::WHITE;
const INK: Rgb888 = Rgb888::new(0x18, 0x20, 0x28);
const MUTED: Rgb888 = Rgb888::new(0x58, 0x60, 0x68);
const GREY: Rgb888 = Rgb888::new(0xd8, 0xdc, 0xe0);

#[derive(Clone, Copy)]
pub struct Theme(pub Rgb888);

const fn plain(back: Rgb888, ink: Rgb888, is_bold: bool) -> Style {
    Style {
        back,
        fill: back,
        ink,
        margin: [0, 0],
        padding: 10,
        is_bold,
    }
}

impl Theme {
    pub const TEXT: Style = plain(PAPER, INK, false);
    pub const HEADING: Style = plain(PAPER, INK, true);
    pub const ASIDE: Style = plain(PAPER, MUTED, false);
    /// What lies behind the keys and the field at the bottom.
    pub const TRAY: Style = plain(GREY, INK, false);
    pub const KEY: Style = Style {
        fill: PAPER,
        margin: [1, 2],
        padding: 0,
        ..Self::TRAY
    };
    pub const FIELD: Style = Style {
        ink: MUTED,
        margin: [5, 5],
        padding: 8,
        ..Self::KEY
    };

    pub fn header(self) -> Style {
        let [r, g, b] = [self.0.r(), self.0.g(), self.0.b()].map(|own| u32::from(own).pow(2));
        // Where dark letters start to stand out more than white ones.
        let is_light = 21 * r + 72 * g + 7 * b > 100 * 122 * 122;
        plain(self.0, if is_light { INK } else { PAPER }, true)
    }

    pub fn header_button(self) -> Style {
        let header = self.header();
        Style {
            fill: mix(self.0, header.ink, 16),
            margin: [3, 5],
            padding: 0,
            ..header
        }
    }

    pub fn understood(self) -> Style {
        plain(mix(PAPER, self.0, 12), INK, true)
    }

    pub fn button(self) -> Style {
        Style {
            fill: self.understood().fill,
            margin: [8, 2],
            padding: 8,
            ..Self::TEXT
        }
    }

    /// `style` for what is pressed, chosen by the buttons, or the thing to do next.
    pub fn lit(self, style: Style) -> Style {
        let Style { fill, ink, .. } = self.header();
        match style.back == fill || style.fill == fill {
            true => Style {
                fill: ink,
                ink: fill,
                ..style
            },
            false => Style { fill, ink, ..style },
        }
    }

    /// `style` for what can do nothing just now.
    pub fn dimmed(style: Style) -> Style {
        Style {
            ink: mix(style.fill, style.ink, 25),
            ..style
        }
    }
}
