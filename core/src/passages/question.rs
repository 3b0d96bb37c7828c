//! The words that are kept of a question.

use bytemuck::{Pod, Zeroable};

use super::MAX_WORDS;
use super::idf::{document_frequency, fixed_idf};
use crate::format::Index;
use crate::memory::{Memory, copy};
use crate::text::{Rules, word_hash};

/// A word's two terms, which are keys of the index. An IDF is fixed point, and zero if an earlier
/// word has the same term, so that it counts once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Word {
    pub(super) whole: u32,
    pub(super) stem: u32,
    pub(super) whole_idf: u16,
    pub(super) stem_idf: u16,
    /// 1 if any passage has the stem, or else 0.
    known: u16,
    /// Differs between neighbours of different sentences.
    sentence: u16,
}

/// A question so far. Of a long one it holds the rarest words, in their order.
/// They are in the workspace, so that an engine costs no more stack for being able to read passages.
pub(super) struct Question<'w> {
    rules: Rules,
    room: &'w mut [Word],
    length: usize,
    sentence: u16,
}

impl<'w> Question<'w> {
    pub(super) fn new(rules: Rules, memory: &mut Memory<'w>) -> Self {
        let room = memory.take::<u32>(MAX_WORDS * size_of::<Word>() / 4);
        Self {
            rules,
            room: bytemuck::try_cast_slice_mut(room).unwrap_or_default(),
            length: 0,
            sentence: 0,
        }
    }

    pub(super) fn words(&self) -> &[Word] {
        self.room.get(..self.length).unwrap_or_default()
    }

    pub(super) fn clear(&mut self) {
        (self.length, self.sentence) = (0, 0);
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        copy(self.room, other.words());
        (self.length, self.sentence) = (other.length, other.sentence);
    }

    #[inline(never)]
    pub(super) fn push(&mut self, word: &[char], index: &Index<'_>, passages: usize) {
        if self.length == MAX_WORDS {
            self.drop_least_useful();
        }
        let term = |hash, of: fn(&Word) -> u32| {
            let count = document_frequency(index, hash);
            let repeats = self.words().iter().any(|earlier| of(earlier) == hash);
            let idf = if repeats {
                0
            } else {
                fixed_idf(count, passages)
            };
            (hash, idf, count > 0)
        };
        let (whole, whole_idf, _) = term(word_hash(word), |word| word.whole);
        let (stem, stem_idf, known) = term(self.rules.stem_hash(word), |word| word.stem);
        if let Some(place) = self.room.get_mut(self.length) {
            *place = Word {
                whole,
                stem,
                whole_idf,
                stem_idf,
                known: known.into(),
                sentence: self.sentence,
            };
            self.length += 1;
        }
    }

    pub(super) fn end_sentence(&mut self) {
        self.sentence = self.sentence.wrapping_add(1);
    }

    fn drop_least_useful(&mut self) {
        let words = self.words().iter().enumerate();
        let least = words
            .min_by_key(|(_, word)| word.known * word.stem_idf)
            .map_or(0, |(position, _)| position);
        let mut later = self.room.iter_mut().skip(least).rev();
        if let Some(last) = later.next() {
            later.fold(*last, |moved, word| core::mem::replace(word, moved));
        }
        self.length = self.length.saturating_sub(1);
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = &[Word]> {
        let mut rest = self.words();
        core::iter::from_fn(move || {
            let number = rest.first()?.sentence;
            let length = rest
                .iter()
                .take_while(|word| word.sentence == number)
                .count();
            let (sentence, after) = rest.split_at_checked(length)?;
            rest = after;
            Some(sentence)
        })
    }

    /// The sum of the stems' IDFs, and never zero. A stem that no passage has is the rarest.
    pub(super) fn total_idf(&self) -> u32 {
        let idfs = self.words().iter().map(|word| u32::from(word.stem_idf));
        idfs.sum::<u32>().max(1)
    }
}
