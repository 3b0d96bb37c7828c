//! The words that are kept of a question.

use bytemuck::{Pod, Zeroable};

use super::MAX_WORDS;
use super::idf::{document_frequency, idf};
use crate::format::Index;
use crate::memory::{Memory, copy};
use crate::text::{Rules, word_hash};

/// A key of the index.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Term {
    pub(super) hash: u32,
    /// Zero if an earlier word has the same term, so that it counts once.
    pub(super) idf: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Word {
    pub(super) whole: Term,
    pub(super) stem: Term,
    /// 1 if any passage has the stem, or else 0.
    known: u16,
    /// Differs between neighbours of different sentences.
    sentence: u16,
}

/// A question so far. Of a long one it holds the rarest words, in their order.
/// They are in the workspace, so that an engine costs no more stack for being able to read passages.
pub(super) struct Question<'w> {
    pub(super) rules: Rules,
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
        let term = |hash, of: fn(&Word) -> Term| {
            let count = document_frequency(index, hash);
            let repeats = self.words().iter().any(|earlier| of(earlier).hash == hash);
            let idf = if repeats { 0.0 } else { idf(count, passages) };
            (Term { hash, idf }, count > 0)
        };
        let (whole, _) = term(word_hash(word), |word| word.whole);
        let (stem, known) = term(self.rules.stem_hash(word), |word| word.stem);
        if let Some(place) = self.room.get_mut(self.length) {
            *place = Word {
                whole,
                stem,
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
        // No IDF is negative, so they order as their bits do.
        let worth = |word: &Word| {
            if word.known != 0 {
                word.stem.idf.to_bits()
            } else {
                0
            }
        };
        let words = self.words().iter().enumerate();
        let least = words
            .min_by_key(|(_, word)| worth(word))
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
    pub(super) fn total_idf(&self) -> f32 {
        self.words()
            .iter()
            .fold(1e-6, |total, word| total + word.stem.idf)
    }
}
