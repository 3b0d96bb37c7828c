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
        let is_whole = |mut text: Symbols<'_>| {
            text.by_ref().for_each(drop);
            text.is_empty()
        };
        self.ends.len() == 4 * answers && (0..answers).all(|own| self.of(own).is_some_and(is_whole))
    }

    pub(crate) fn of(&self, answer: usize) -> Option<Symbols<'a>> {
        let end = |n| (self.ends.as_chunks().0.get(n)).map(|end| u32::from_le_bytes(*end) as usize);
        let start = answer.checked_sub(1).map_or(Some(0), end)?;
        Some(Symbols {
            short_codes: self.short_codes,
            symbols: self.symbols,
            ends: self.symbol_ends.as_chunks().0,
            codes: self.codes.get(start..end(answer)?)?,
        })
    }
}

/// What is left of one compressed text. It stops before a code that has no symbol.
#[cfg(feature = "compressed-text")]
#[derive(Clone, Debug)]
pub struct Symbols<'a> {
    short_codes: u8,
    symbols: &'a str,
    ends: &'a [[u8; 2]],
    codes: &'a [u8],
}

#[cfg(feature = "compressed-text")]
impl Symbols<'_> {
    pub(crate) const fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }
}

#[cfg(feature = "compressed-text")]
impl<'a> Iterator for Symbols<'a> {
    type Item = &'a str;

    #[inline(never)]
    fn next(&mut self) -> Option<&'a str> {
        let (&first, mut rest) = self.codes.split_first()?;
        let mut number = usize::from(first);
        if let Some(high) = first.checked_sub(self.short_codes) {
            let low;
            (low, rest) = rest.split_first()?;
            number = usize::from(self.short_codes) + usize::from(u16::from_le_bytes([*low, high]));
        }
        let end = |n: usize| (self.ends.get(n)).map(|end| usize::from(u16::from_le_bytes(*end)));
        let start = number.checked_sub(1).map_or(Some(0), end)?;
        let symbol = self.symbols.get(start..end(number)?)?;
        self.codes = rest;
        Some(symbol)
    }
}
