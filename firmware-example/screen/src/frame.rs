//! One pass over the display. Its cells cover it once, so one that is as it was needs no drawing.

use core::hash::Hash;

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use hash32::{FnvHasher, Hasher};
use heapless::Vec;

use crate::markdown::Piece;
use crate::paint::{Cell, Style};
use crate::theme::Theme;
use crate::wrap::{Line, Lines};

const MOST_CELLS: usize = 96;

/// The most lines in a cell.
const TALLEST: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Home,
    Topics,
    Language,
    Up,
    Down,
    /// Opens the keyboard.
    Type,
    Key(char),
    Layer,
    Erase,
    Clear,
    Ask,
    Tile(u32),
    Topic(u32),
    Choice(u32),
    Completion(u32),
}

/// What is on the display.
#[derive(Default)]
pub struct Shown {
    /// A hash of each cell.
    cells: Vec<u32, MOST_CELLS>,
    pub targets: Vec<Target, MOST_CELLS>,
}

/// What a touch in a cell does.
pub struct Target {
    /// Left, top, right and bottom, in half the bytes of a `Rectangle`.
    edges: [i16; 4],
    pub action: Action,
}

impl Target {
    pub fn contains(&self, point: Point) -> bool {
        let [left, top, right, bottom] = self.edges.map(i32::from);
        (left..right).contains(&point.x) && (top..bottom).contains(&point.y)
    }
}

pub struct Frame<'f> {
    pub size: Size,
    pub theme: Theme,
    /// What is pressed, or chosen by the buttons.
    lit: Option<Action>,
    before: Vec<u32, MOST_CELLS>,
    shown: &'f mut Shown,
    draw: &'f mut dyn FnMut(&Cell<'_>),
}

pub fn rectangle(x: u32, y: u32, width: u32, height: u32) -> Rectangle {
    Rectangle::new(Point::new(x as i32, y as i32), Size::new(width, height))
}

/// At most `most` lines of `text`, for a cell of this `width`.
pub fn fitted(
    text: &mut dyn Iterator<Item = char>,
    style: &Style,
    width: u32,
    most: usize,
) -> Vec<Line, TALLEST> {
    let mut pieces = text.map(|own| Piece::Letter(own, style.is_bold));
    let mut all = Lines::new(&mut pieces, style.room(width));
    let mut lines: Vec<Line, TALLEST> = all.by_ref().take(most.clamp(1, TALLEST)).collect();
    if let Some((last, _)) = lines.last_mut().zip(all.next()) {
        last.cut_short(style.room(width));
    }
    lines
}

impl<'f> Frame<'f> {
    pub fn new(
        size: Size,
        theme: Theme,
        lit: Option<Action>,
        shown: &'f mut Shown,
        draw: &'f mut dyn FnMut(&Cell<'_>),
    ) -> Self {
        shown.targets.clear();
        Self {
            size,
            theme,
            lit,
            before: core::mem::take(&mut shown.cells),
            shown,
            draw,
        }
    }

    pub fn cell(
        &mut self,
        area: Rectangle,
        mut style: Style,
        lines: &[Line],
        action: Option<Action>,
    ) {
        if area.is_zero_sized() {
            return;
        }
        if let Some(action) = action {
            let (start, end) = (area.top_left, area.top_left + area.size);
            let edges = [start.x, start.y, end.x, end.y].map(|own| own as i16);
            _ = self.shown.targets.push(Target { edges, action });
            if self.lit == Some(action) {
                style = self.theme.lit(style);
            }
        }
        let (cell, mut hasher) = (Cell { area, style, lines }, FnvHasher::default());
        cell.hash(&mut hasher);
        _ = self.shown.cells.push(hasher.finish32());
        if !self.before.contains(&hasher.finish32()) {
            (self.draw)(&cell);
        }
    }

    /// A cell with as much of `text` as it holds.
    pub fn label(&mut self, area: Rectangle, style: Style, text: &str, action: Option<Action>) {
        let most = area.size.height.saturating_sub(2 * style.margin[1]) / crate::font::LINE_HEIGHT;
        let lines = fitted(&mut text.chars(), &style, area.size.width, most as usize);
        self.cell(area, style, &lines, action);
    }
}
