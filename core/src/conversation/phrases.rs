//! Finds a section's phrases in a question.

use crate::format::keys::{NO_WORDS, extend};
use crate::format::{Override, rows};
use crate::text::{Rules, Token, word_hash};

/// Later words are not read.
pub(super) const MOST_WORDS: usize = 32;

/// The most words of a phrase. In Japanese each character is one.
const LONGEST: usize = 10;

/// The value that rows in the layout of [`Override`] have under `key`.
#[inline(never)]
pub(super) fn value(rows: &[u8], key: u32) -> Option<u16> {
    let row = rows::find(rows, key, |row| Override::from_bytes(row).hash)?;
    Some(Override::from_bytes(row).answer)
}

/// The longest phrase at each place of a question, as its code and the offset of its first byte.
/// The code of any other word is zero.
pub(super) struct Phrases<'a> {
    table: &'a [u8],
    hashes: [u32; MOST_WORDS],
    starts: [u8; MOST_WORDS],
    /// How many words the question has, read or not.
    pub(super) words: usize,
    place: usize,
}

impl<'a> Phrases<'a> {
    pub(super) const fn new(table: &'a [u8]) -> Self {
        Self {
            table,
            hashes: [0; _],
            starts: [0; _],
            words: 0,
            place: 0,
        }
    }

    /// `question` has at most [`MAX_QUESTION`](super::MAX_QUESTION) bytes.
    #[inline(never)]
    pub(super) fn read(&mut self, question: &[u8]) -> &mut Self {
        Rules::V2.tokenise(question, &mut |token| {
            if let Token::Word(word, span, _) = token {
                if let Some(free) =
                    (self.hashes.get_mut(self.words)).zip(self.starts.get_mut(self.words))
                {
                    (*free.0, *free.1) = (word_hash(word), span.start as u8);
                }
                self.words += 1;
            }
        });
        self
    }
}

impl Iterator for Phrases<'_> {
    type Item = (u16, usize);

    #[inline(never)]
    fn next(&mut self) -> Option<(u16, usize)> {
        let rest = self.hashes.get(self.place..self.words.min(MOST_WORDS))?;
        let start = *self.starts.get(self.place).filter(|_| !rest.is_empty())?;
        let (mut run, mut found) = (NO_WORDS, (0, 1));
        for (&word, length) in rest.iter().zip(1..LONGEST + 1) {
            run = extend(run, word);
            found = value(self.table, run).map_or(found, |code| (code, length));
        }
        self.place += found.1;
        Some((found.0, start.into()))
    }
}
