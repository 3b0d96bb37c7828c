//! What one reply leaves for the next question.

use crate::MAX_CHOICES;

/// Stands for no answer, or no row.
pub(super) const NONE: u16 = u16::MAX;

/// An answer, and the row that fills it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub(super) struct Topic {
    pub(super) answer: u16,
    pub(super) row: u16,
}

impl Topic {
    pub(super) const NONE: Self = Self::plain(NONE);

    pub(super) const fn plain(answer: u16) -> Self {
        Self { answer, row: NONE }
    }
}

/// One visitor's conversation so far, in 20 bytes. Start a new one for the next visitor, and after
/// a model update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Context {
    pub(super) given: Topic,
    /// What was offered in place of an answer, or with it for a second question.
    pub(super) guesses: [Topic; MAX_CHOICES],
    pub(super) language: u8,
    /// A bit for a language that the program has set, and above it the time that was asked about.
    /// Any bytes are a context.
    pub(super) rest: [u8; 3],
}

impl Context {
    /// A visitor who has asked nothing yet.
    pub const fn new() -> Self {
        Self {
            given: Topic::NONE,
            guesses: [Topic::NONE; MAX_CHOICES],
            language: 0,
            rest: [0; 3],
        }
    }

    /// Forgets the visitor, but keeps a language that the program has set.
    pub const fn reset(&mut self) {
        (self.given, self.guesses) = (Topic::NONE, [Topic::NONE; MAX_CHOICES]);
        self.set_asked(0);
        if !self.is_language_set() {
            self.language = 0;
        }
    }

    /// The answer and the row that were last given, as a tile stores them.
    #[doc(hidden)]
    pub const fn given(&self) -> [u16; 2] {
        [self.given.answer, self.given.row]
    }

    pub(super) const fn is_language_set(&self) -> bool {
        self.rest[0] & 1 != 0
    }

    pub(super) const fn fix_language(&mut self, is_set: bool) {
        self.rest[0] = self.rest[0] & !1 | is_set as u8;
    }

    /// The time that was asked about, in the clock's terms. Zero is now.
    pub(super) const fn asked(&self) -> u32 {
        let [a, b, c] = self.rest;
        u32::from_le_bytes([a, b, c, 0]) >> 1
    }

    pub(super) const fn set_asked(&mut self, asked: u32) {
        let [a, b, c, _] = (asked << 1 | self.is_language_set() as u32).to_le_bytes();
        self.rest = [a, b, c];
    }

    /// Adds a guess, if it is new and there is room.
    #[inline(never)]
    pub(super) fn offer(&mut self, topic: Topic) {
        if let Some(free) = self
            .guesses
            .iter_mut()
            .find(|own| own.answer == NONE || **own == topic)
        {
            *free = topic;
        }
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}
