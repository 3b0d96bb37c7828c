//! DejaVu Sans Condensed, plain and bold, as the build script drew it.

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use hcnn::format::DRAWN;

struct Shape {
    start: u16,
    size: [u8; 2],
    corner: [u8; 2],
    advance: u8,
}

include!(concat!(env!("OUT_DIR"), "/font.rs"));

/// A character in one of the two faces.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Glyph(u16);

impl Glyph {
    pub fn new(character: char, is_bold: bool) -> Self {
        let mut first = if is_bold { SHAPES.len() as u32 / 2 } else { 0 };
        for range in DRAWN {
            let [start, end] = [*range.start(), *range.end()].map(u32::from);
            if range.contains(&character) {
                return Self((first + u32::from(character) - start) as u16);
            }
            first += end + 1 - start;
        }
        let icon = ICONS.iter().position(|&own| own == character);
        Self(first as u16 + icon.unwrap_or(0) as u16)
    }

    fn shape(self) -> &'static Shape {
        &SHAPES[usize::from(self.0)]
    }

    /// How far it moves the pen.
    pub fn advance(self) -> u32 {
        self.shape().advance.into()
    }

    /// What it covers, with the pen at the top of its line.
    pub fn area(self, pen: Point) -> Rectangle {
        let Shape { size, corner, .. } = self.shape();
        Rectangle::new(
            pen + Point::from(corner.map(i32::from)),
            size.map(u32::from).into(),
        )
    }

    /// The shade of a pixel in [`Self::area`], from 0 for paper to 3 for ink.
    #[inline(always)]
    pub fn shades(self) -> impl Fn(usize) -> u8 {
        let shades = &SHADES[self.shape().start.into()..];
        move |pixel| {
            shades
                .get(pixel / 4)
                .map_or(0, |four| four >> (pixel % 4 * 2) & 3)
        }
    }
}
