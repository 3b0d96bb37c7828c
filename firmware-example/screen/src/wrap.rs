//! Breaks styled letters into lines.

use heapless::Vec;

use crate::font::Glyph;
use crate::markdown::Piece;

/// A longer line would be hard to read, however wide the display.
const LONGEST_LINE: usize = 100;

#[derive(Clone, Default, Hash)]
pub struct Line {
    pub indent: u32,
    pub glyphs: Vec<Glyph, LONGEST_LINE>,
}

impl Line {
    pub fn width(&self) -> u32 {
        self.indent + self.glyphs.iter().map(|own| own.advance()).sum::<u32>()
    }

    /// Ends it with dots, within `width`.
    pub fn cut_short(&mut self, width: u32) {
        let dots = Glyph::new('…', false);
        while (self.glyphs.is_full() || self.width() + dots.advance() > width)
            && self.glyphs.pop().is_some()
        {}
        _ = self.glyphs.push(dots);
    }
}

pub struct Lines<'p> {
    pieces: &'p mut dyn Iterator<Item = Piece>,
    width: u32,
    /// The start of a word that did not fit.
    carried: Line,
    indent: u32,
}

impl<'p> Lines<'p> {
    pub fn new(pieces: &'p mut dyn Iterator<Item = Piece>, width: u32) -> Self {
        Self {
            pieces,
            width,
            carried: Line::default(),
            indent: 0,
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let mut line = core::mem::take(&mut self.carried);
        // How many glyphs stay if it breaks at the latest chance, and how many do not move down.
        let (mut used, mut chance) = (line.width(), None);
        for piece in &mut *self.pieces {
            let (letter, is_bold) = match piece {
                Piece::Letter('\n', _) => {
                    self.indent = 0;
                    return Some(line);
                }
                Piece::Letter('\t', _) | Piece::Indent => (' ', false),
                Piece::Letter(own, _) if own.is_control() || own == '\u{ad}' => continue,
                Piece::Letter(letter, is_bold) => (letter, is_bold),
            };
            let (glyph, count) = (Glyph::new(letter, is_bold), line.glyphs.len());
            _ = line.glyphs.push(glyph);
            used += glyph.advance();
            if piece == Piece::Indent {
                self.indent = used.min(self.width / 2);
            } else if letter == ' ' {
                chance = Some((count, count + 1));
            }
            if used > self.width || line.glyphs.is_full() {
                let (kept, moved) = chance.unwrap_or((count.max(1), count.max(1)));
                self.carried.indent = self.indent;
                _ = self.carried.glyphs.extend_from_slice(&line.glyphs[moved..]);
                line.glyphs.truncate(kept);
                return Some(line);
            }
        }
        (!line.glyphs.is_empty()).then_some(line)
    }
}
