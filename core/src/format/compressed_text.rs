//! The answers' texts as codes for shared symbols, which are read where they lie.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};

/// The texts that [`Answers`](super::Answers) leaves empty.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CompressedText<'a> {
    /// A byte below this is a whole code, and its symbol's number. Any other is the first of two.
    pub short_codes: u8,
    /// Runs of whole characters, end to end.
    pub symbols: &'a str,
    /// Where each of those ends, as u16.
    pub symbol_ends: &'a [u8],
    /// Each answer's codes, end to end. One that has none keeps its plain text.
    pub codes: &'a [u8],
    /// Where each answer's codes end, as u32.
    pub ends: &'a [u8],
}

impl<'a> Body<'a> for CompressedText<'a> {
    const TAG: Tag = Tag(*b"TEXT");
    const REQUIRED: bool = true;
}

#[cfg(feature = "compressed-text")]
impl<'a> CompressedText<'a> {
    /// Whether every answer's codes stand for symbols, to the last byte.
    pub(crate) fn is_valid(&self, answers: usize) -> bool {
        let is_whole = |mut codes: &[u8]| {
            while !codes.is_empty() {
                codes = self.take(codes)?.1;
            }
            Some(())
        };
        self.ends.len() == 4 * answers
            && (0..answers).all(|answer| self.codes(answer).and_then(is_whole).is_some())
    }

    pub(crate) fn codes(&self, answer: usize) -> Option<&'a [u8]> {
        let end = |n| (self.ends.as_chunks().0.get(n)).map(|end| u32::from_le_bytes(*end) as usize);
        let start = answer.checked_sub(1).map_or(Some(0), end)?;
        self.codes.get(start..end(answer)?)
    }

    /// The symbol of the first of `codes`, and the others.
    #[inline(never)]
    pub(crate) fn take<'c>(&self, codes: &'c [u8]) -> Option<(&'a str, &'c [u8])> {
        let (&first, mut rest) = codes.split_first()?;
        let mut number = usize::from(first);
        if let Some(high) = first.checked_sub(self.short_codes) {
            let low;
            (low, rest) = rest.split_first()?;
            number = usize::from(self.short_codes) + usize::from(u16::from_le_bytes([*low, high]));
        }
        let ends = self.symbol_ends.as_chunks().0;
        let end = |n: usize| ends.get(n).map(|end| usize::from(u16::from_le_bytes(*end)));
        let start = number.checked_sub(1).map_or(Some(0), end)?;
        Some((self.symbols.get(start..end(number)?)?, rest))
    }
}

/// What is left of one compressed text.
#[cfg(feature = "compressed-text")]
#[derive(Clone, Debug)]
pub struct Symbols<'a> {
    pub(crate) table: &'a CompressedText<'a>,
    pub(crate) codes: &'a [u8],
}

#[cfg(feature = "compressed-text")]
impl<'a> Iterator for Symbols<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let symbol;
        (symbol, self.codes) = self.table.take(self.codes)?;
        Some(symbol)
    }
}
