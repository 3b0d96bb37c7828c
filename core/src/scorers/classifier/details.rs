//! Notices a detail that rules an answer out: another number, day, unit or code than its own
//! question has, or an opposite. The scorers are blind to those, as such words mean nearly the same.

use crate::format::keys::{DetailReader, number_code};
use crate::format::{Details, Override, rows};
use crate::text::Hashed;

/// Of a question with more details, the last count.
const MOST_NOTED: usize = 8;

/// The details of a question so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noted {
    codes: [u16; MOST_NOTED],
    count: usize,
    reader: DetailReader,
}

impl Details<'_> {
    #[inline(never)]
    fn code(&self, hash: u32) -> Option<u16> {
        let row = rows::find(self.words, hash, |row| Override::from_bytes(row).hash)?;
        Some(Override::from_bytes(row).answer)
    }

    #[inline(never)]
    fn lists(&self, answer: usize, code: u16) -> bool {
        let key = (answer as u32) << 16 | u32::from(code);
        rows::find(self.answers, key, |row| u32::from_le_bytes(*row)).is_some()
    }
}

impl Noted {
    /// Reads a word, and returns whether it negates the next, as "without" does.
    #[inline(never)]
    pub(crate) fn read(&mut self, tables: &Details<'_>, word: &Hashed<'_>) -> bool {
        let own = tables.code(word.hash);
        let was_number = self.reader.number.is_some();
        let pairs = self.reader.read(word.letters, word.hash, own);
        let paired = pairs.iter().find_map(|&pair| tables.code(pair));
        for code in paired.into_iter().chain(own) {
            if let Details::NEGATION..Details::NUMBER = code {
                self.note(code);
            }
        }
        if let Some(value) = self.reader.number {
            // A number of several words is one detail.
            self.count = self.count.wrapping_sub(was_number.into());
            self.note(number_code(value));
        }
        own == Some(Details::NEGATION)
    }

    fn note(&mut self, code: u16) {
        self.codes[self.count % MOST_NOTED] = code;
        self.count = self.count.wrapping_add(1);
    }

    /// An answer lists the words that rule it out, but the numbers that do not.
    #[inline(never)]
    pub(crate) fn rules_out(&self, tables: &Details<'_>, answer: usize) -> bool {
        self.codes.iter().any(|&code| match code {
            ..Details::NUMBER => tables.lists(answer, code),
            _ => tables.lists(answer, Details::NUMBER) && !tables.lists(answer, code),
        })
    }
}
