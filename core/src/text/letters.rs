//! The word that the tokeniser is reading.

use core::ops::{Deref, DerefMut};

/// The most characters in a word. A longer run of letters becomes several words.
pub const MAX_WORD: usize = 24;

/// Unlike a `heapless::Vec` it is `Copy`, which makes each question's end quicker.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Letters {
    length: usize,
    letters: [char; MAX_WORD],
}

impl Letters {
    /// Returns whether there was room.
    #[inline(always)]
    pub(super) fn push(&mut self, letter: char) -> bool {
        let Some(place) = self.letters.get_mut(self.length) else {
            return false;
        };
        *place = letter;
        self.length += 1;
        true
    }

    pub(super) const fn truncate(&mut self, length: usize) {
        self.length = length;
    }

    pub(super) const fn is_full(&self) -> bool {
        self.length >= MAX_WORD
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.length == 0
    }
}

impl Deref for Letters {
    type Target = [char];

    #[inline(always)]
    fn deref(&self) -> &[char] {
        &self.letters[..self.length.min(MAX_WORD)]
    }
}

impl DerefMut for Letters {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [char] {
        &mut self.letters[..self.length.min(MAX_WORD)]
    }
}
