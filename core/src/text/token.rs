//! What the tokeniser finds, and where.

use core::ops::Range;

/// A run of the text's bytes. Offsets count from the start of the first piece, and stop growing at
/// `usize::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
}

impl Span {
    /// What to index the text with.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A word or a sentence's end. Its offsets never fall inside a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A word in lower case and without accents, never empty, and where it was typed. That takes
    /// in the accents and invisible characters that follow its letters. Neighbours overlap only in
    /// a character that is spelt out across both, such as a Hangul syllable where a word is cut,
    /// or in a contraction: both words of "don't" have all of it.
    ///
    /// Last comes a hash of the marks that were taken off. It is 0 if there were none, and always
    /// in version 1.
    Word(&'a [char], Span, u32),
    /// The end of a sentence, which may have had no words, and the offset after the character that
    /// settled it: the first space after the stop, or a stop that needs none.
    SentenceEnd(usize),
}

impl<'a> Token<'a> {
    /// The word, unless this is a sentence's end.
    pub const fn word(self) -> Option<&'a [char]> {
        match self {
            Self::Word(word, ..) => Some(word),
            Self::SentenceEnd(_) => None,
        }
    }
}

/// Whether a word of version 2 is a number, such as `12`, `-5` or `1.5`.
pub fn is_number(word: &[char]) -> bool {
    word.last().is_some_and(char::is_ascii_digit)
}
