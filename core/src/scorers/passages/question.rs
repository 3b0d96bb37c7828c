//! The words that are kept of a question.

use bytemuck::{Pod, Zeroable};

use super::MAX_WORDS;
use super::idf::{document_frequency, fixed_idf};
use crate::format::Index;
use crate::memory::{Memory, copy};
use crate::text::{Rules, word_hash};

pub(super) const WHOLE: usize = 0;
pub(super) const STEM: usize = 1;

/// A word is two terms of the index: itself at [`WHOLE`], and its stem at [`STEM`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Word {
    pub(super) hashes: [u32; 2],
    /// Fixed point. Zero if an earlier word has the same term, so that it counts once.
    pub(super) idfs: [u16; 2],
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
        let mut new = Word {
            hashes: [word_hash(word), self.rules.stem_hash(word)],
            idfs: [0; 2],
            known: 0,
            sentence: self.sentence,
        };
        for term in WHOLE..STEM + 1 {
            let count = document_frequency(index, new.hashes[term]);
            if !(self.words().iter()).any(|earlier| earlier.hashes[term] == new.hashes[term]) {
                new.idfs[term] = fixed_idf(count, passages);
            }
            // The stem comes last, and so decides.
            new.known = (count > 0).into();
        }
        if let Some(place) = self.room.get_mut(self.length) {
            *place = new;
            self.length += 1;
        }
    }

    pub(super) fn end_sentence(&mut self) {
        self.sentence = self.sentence.wrapping_add(1);
    }

    fn drop_least_useful(&mut self) {
        let words = self.words().iter().enumerate();
        let least = words
            .min_by_key(|(_, word)| word.known * word.idfs[STEM])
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
        let idfs = self.words().iter().map(|word| u32::from(word.idfs[STEM]));
        idfs.sum::<u32>().max(1)
    }
}
