//! Draws one cell: a rectangle that holds some lines, perhaps on a rounded box.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use crate::font::LINE_HEIGHT;
use crate::wrap::Line;

/// The shades of a box's top left corner.
const CORNER: [[u8; 4]; 4] = [[0, 0, 1, 2], [0, 2, 3, 3], [1, 3, 3, 3], [2, 3, 3, 3]];

#[derive(Clone, Copy, Hash)]
pub struct Style {
    /// The colour around the box.
    pub back: Rgb888,
    pub fill: Rgb888,
    pub ink: Rgb888,
    /// Across and down, between the cell's edge and the box.
    pub margin: [u32; 2],
    /// Between the box's side and the lines, which with none are centred.
    pub padding: u32,
    pub is_bold: bool,
}

impl Style {
    /// How wide a line may be in a cell of this `width`.
    pub const fn room(&self, width: u32) -> u32 {
        width.saturating_sub(2 * (self.margin[0] + self.padding))
    }
}

#[derive(Hash)]
pub struct Cell<'l> {
    pub area: Rectangle,
    pub style: Style,
    pub lines: &'l [Line],
}

/// `from`, taken `hundredths` of the way `to` another colour.
pub fn mix(from: Rgb888, to: Rgb888, hundredths: u32) -> Rgb888 {
    let one = |from: u8, to: u8| {
        ((u32::from(from) * (100 - hundredths) + u32::from(to) * hundredths) / 100) as u8
    };
    Rgb888::new(
        one(from.r(), to.r()),
        one(from.g(), to.g()),
        one(from.b(), to.b()),
    )
}

fn shades<C: From<Rgb888>>(paper: Rgb888, ink: Rgb888) -> [C; 4] {
    [0, 36, 70, 100].map(|own| mix(paper, ink, own).into())
}

impl Cell<'_> {
    pub fn draw<D: DrawTarget<Color: From<Rgb888>>>(
        &self,
        display: &mut D,
    ) -> Result<(), D::Error> {
        let Self { area, style, lines } = self;
        let (outer, margin) = (area.size, Size::from(style.margin));
        let inner = Rectangle::new(area.top_left + margin, outer.saturating_sub(margin * 2));
        let end = inner.top_left + inner.size;
        let (across, down) = (
            Size::new(outer.width, margin.height),
            Size::new(margin.width, inner.size.height),
        );
        for (corner, size) in [
            (area.top_left, across),
            (Point::new(area.top_left.x, inner.top_left.y), down),
            (Point::new(end.x, inner.top_left.y), down),
            (Point::new(area.top_left.x, end.y), across),
        ] {
            display.fill_solid(&Rectangle::new(corner, size), style.back.into())?;
        }
        display.fill_solid(&inner, style.fill.into())?;
        if style.fill != style.back {
            let colours = shades::<D::Color>(style.back, style.fill);
            // A flip of 3 mirrors the corner.
            for (x, flip_x) in [(inner.top_left.x, 0), (end.x - 4, 3)] {
                for (y, flip_y) in [(inner.top_left.y, 0), (end.y - 4, 3)] {
                    let pixels = (0..16).map(|at| CORNER[(at / 4) ^ flip_y][(at % 4) ^ flip_x]);
                    let corner = Rectangle::new(Point::new(x, y), Size::new_equal(4));
                    display
                        .fill_contiguous(&corner, pixels.map(|own| colours[usize::from(own)]))?;
                }
            }
        }
        let colours = shades::<D::Color>(style.fill, style.ink);
        let spare = inner
            .size
            .height
            .saturating_sub(lines.len() as u32 * LINE_HEIGHT);
        for (line, row) in lines.iter().zip(0..) {
            let left = match style.padding {
                0 => inner.size.width.saturating_sub(line.width()) / 2,
                padding => padding + line.indent,
            };
            let mut pen = inner.top_left + Size::new(left, spare / 2 + row * LINE_HEIGHT);
            let mut covered = pen.x;
            for glyph in &line.glyphs {
                let (area, shade) = (glyph.area(pen), glyph.shades());
                let (width, count) = (
                    area.size.width as usize,
                    (area.size.width * area.size.height) as usize,
                );
                let colour = |pixel| colours[usize::from(shade(pixel))];
                if area.top_left.x >= covered {
                    display.fill_contiguous(&area, (0..count).map(colour))?;
                } else {
                    // Its first column is its neighbour's last, whose ink must stay.
                    let column = (0..count).step_by(width.max(1)).zip(area.rows());
                    let inked = column.filter(|own| shade(own.0) > 1);
                    display
                        .draw_iter(inked.map(|(pixel, y)| {
                            Pixel(Point::new(area.top_left.x, y), colour(pixel))
                        }))?;
                    let rest = Rectangle::new(
                        area.top_left + Size::new(1, 0),
                        area.size.saturating_sub(Size::new(1, 0)),
                    );
                    let rows = (0..count).step_by(width.max(1));
                    display.fill_contiguous(
                        &rest,
                        rows.flat_map(|row| row + 1..row + width).map(colour),
                    )?;
                }
                covered = area.top_left.x + width as i32;
                pen.x += glyph.advance() as i32;
            }
        }
        Ok(())
    }
}
