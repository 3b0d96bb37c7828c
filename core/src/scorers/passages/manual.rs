//! The passages as sentences of stems: stored as such, or else read from their text.

use super::MAX_WORDS;
use crate::format::{Answers, Field, Stems};
use crate::text::Rules;

impl<'a> Stems<'a> {
    /// Sentences are not checked here: one that is cut short ends its passage.
    pub(super) fn is_valid(&self, passages: usize) -> bool {
        let (hashes, spare) = self.hashes.as_chunks::<4>();
        spare.is_empty() && hashes.len() <= Self::MAX_STEMS && self.ends.len() == 4 * passages
    }

    /// The number of a stem that some passage has.
    pub(super) fn number(&self, stem: u32) -> Option<u16> {
        let hashes = self.hashes.as_chunks().0;
        let found = hashes.binary_search_by_key(&stem, |hash| u32::from_le_bytes(*hash));
        Some(found.ok()? as u16)
    }

    /// The numbers of each sentence's stems. No sentence is empty.
    pub(super) fn of(&self, passage: usize) -> impl Iterator<Item = (Field, &'a [[u8; 2]])> {
        let end = |passage| nth(self.ends, passage) as usize;
        let bytes = self
            .sentences
            .get(end(passage.wrapping_sub(1))..end(passage));
        let mut pairs = bytes.unwrap_or_default().as_chunks().0;
        core::iter::from_fn(move || {
            let (&[last, field], rest) = pairs.split_first()?;
            let (numbers, rest) = rest.split_at_checked(usize::from(last) + 1)?;
            pairs = rest;
            let fields = [
                Field::Title,
                Field::Question,
                Field::RestOfQuestion,
                Field::Text,
            ];
            Some((*fields.get(usize::from(field))?, numbers))
        })
    }

    // Not inlined, so that its stack is not added to the tokeniser's.
    #[inline(never)]
    fn read(&self, passage: usize, emit: &mut dyn FnMut(Field, &[u32])) {
        let mut hashes = [0; MAX_WORDS];
        for (field, numbers) in self.of(passage) {
            for (hash, &number) in hashes.iter_mut().zip(numbers) {
                *hash = nth(self.hashes, u16::from_le_bytes(number).into());
            }
            emit(field, hashes.get(..numbers.len()).unwrap_or(&hashes));
        }
    }
}

/// One of an array of u32, or zero outside it.
fn nth(array: &[u8], position: usize) -> u32 {
    (array.as_chunks().0.get(position)).map_or(0, |bytes| u32::from_le_bytes(*bytes))
}

/// The sections that hold the passages.
pub(super) struct Manual<'e> {
    pub(super) answers: &'e Answers<'e>,
    pub(super) headings: &'e Answers<'e>,
    pub(super) stems: Option<&'e Stems<'e>>,
    pub(super) rules: Rules,
}

impl Manual<'_> {
    /// Gives the hashes of each sentence's stems.
    #[inline(never)]
    pub(super) fn read(&self, passage: usize, emit: &mut dyn FnMut(Field, &[u32])) {
        if let Some(stems) = self.stems {
            return stems.read(passage, emit);
        }
        let strings = [
            self.headings.string(2 * passage),
            self.headings.string(2 * passage + 1),
            self.answers.text(passage),
        ];
        (self.rules).passage(strings.map(Option::unwrap_or_default), emit);
    }
}
