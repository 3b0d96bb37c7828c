//! A column of lines and buttons, which scrolls by whole rows.

use core::ops::Range;

use hcnn::conversation::Text;
use heapless::HistoryBuf;

use crate::font::LINE_HEIGHT;
use crate::frame::{Action, Frame, fitted, rectangle};
use crate::markdown::Markdown;
use crate::paint::Style;
use crate::theme::Theme;
use crate::wrap::{Line, Lines};

/// A step back is of at most this many rows.
const LONGEST_STEP: usize = 32;

const GAP: u32 = 8;

/// Which row comes first after a step each way, if there is one to take.
#[derive(Clone, Copy, Default)]
pub struct Steps {
    pub up: Option<usize>,
    pub down: Option<usize>,
}

pub struct Flow<'c, 'f> {
    frame: &'c mut Frame<'f>,
    /// From top to bottom, and how far it is filled.
    span: Range<u32>,
    y: u32,
    first: usize,
    count: usize,
    /// The heights of the rows just before the first.
    passed: HistoryBuf<u8, LONGEST_STEP>,
    /// The first row that did not fit.
    beyond: Option<usize>,
}

impl<'c, 'f> Flow<'c, 'f> {
    pub fn new(frame: &'c mut Frame<'f>, span: Range<u32>, first: usize) -> Self {
        let mut flow = Self {
            frame,
            y: span.start,
            span,
            first,
            count: 0,
            passed: HistoryBuf::new(),
            beyond: None,
        };
        flow.place(GAP / 2, Theme::TEXT, &[], None);
        flow.span.start = flow.y;
        flow
    }

    pub const fn is_full(&self) -> bool {
        self.beyond.is_some()
    }

    fn place(&mut self, height: u32, style: Style, lines: &[Line], action: Option<Action>) {
        let area = rectangle(0, self.y, self.frame.size.width, height);
        self.frame.cell(area, style, lines, action);
        self.y += height;
    }

    fn row(&mut self, height: u32, style: Style, lines: &[Line], action: Option<Action>) {
        if self.count < self.first {
            self.passed.write(height as u8);
        } else if !self.is_full() && self.y + height <= self.span.end {
            self.place(height, style, lines, action);
        } else if !lines.is_empty() {
            self.beyond.get_or_insert(self.count);
        }
        self.count += 1;
    }

    pub fn gap(&mut self) {
        self.row(GAP, Theme::TEXT, &[], None);
    }

    pub fn markdown(&mut self, text: Text<'_>, style: Style) {
        let mut pieces = Markdown::new(text.flat_map(str::chars), style.is_bold);
        let mut lines = Lines::new(&mut pieces, style.room(self.frame.size.width));
        while let Some(line) = lines.next().filter(|_| !self.is_full()) {
            match line.glyphs.is_empty() {
                true => self.gap(),
                false => self.row(LINE_HEIGHT, style, &[line], None),
            }
        }
    }

    /// Whether the next row is too far up to need measuring, and so has been counted.
    pub fn skips(&mut self) -> bool {
        let is_far = self.count + LONGEST_STEP < self.first;
        self.count += usize::from(is_far);
        is_far
    }

    pub fn button(&mut self, question: Text<'_>, action: Action) {
        let (style, padding) = (self.frame.theme.button(), 16);
        let most = self.span.len().saturating_sub(padding as usize) / LINE_HEIGHT as usize;
        let lines = fitted(
            &mut question.flat_map(str::chars),
            &style,
            self.frame.size.width,
            most,
        );
        self.row(
            lines.len() as u32 * LINE_HEIGHT + padding,
            style,
            &lines,
            Some(action),
        );
    }

    /// Blanks the rest.
    pub fn finish(mut self) -> Steps {
        self.place(self.span.end.saturating_sub(self.y), Theme::TEXT, &[], None);
        let mut room = self.span.len();
        let back = self.passed.oldest_ordered().rev().take_while(|&&height| {
            room.checked_sub(height.into())
                .map(|left| room = left)
                .is_some()
        });
        Steps {
            up: (self.first > 0).then_some(self.first.saturating_sub(back.count().max(1))),
            down: self.beyond,
        }
    }
}
