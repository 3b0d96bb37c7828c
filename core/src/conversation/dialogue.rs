//! Reads the dialogue's strings, words and links.

use super::Conversation;
use super::context::{Context, NONE, Topic};
use crate::format::{Dialogue, Link, string};

/// `entries` of `size` bytes, from the first whose leading u32 is at least `key`.
#[inline(never)]
pub(super) fn from_key(entries: &[u8], size: usize, key: u32) -> &[u8] {
    let (mut rest, mut step) = (entries, size << 19);
    while step >= size {
        if let Some(entry) = rest.get(step - size..).and_then(<[u8]>::first_chunk)
            && u32::from_le_bytes(*entry) < key
        {
            rest = rest.get(step..).unwrap_or_default();
        }
        step >>= 1;
    }
    rest
}

/// `text` before and after its first `separator`, which is ASCII.
#[inline(never)]
pub(super) fn split(text: &str, separator: u8) -> (&str, &str) {
    let end = text.bytes().position(|byte| byte == separator);
    let parts = end.and_then(|end| text.get(..end).zip(text.get(end + 1..)));
    parts.unwrap_or((text, ""))
}

#[inline(never)]
pub(super) fn cell(mut row: &str, column: u8) -> &str {
    for _ in 0..column {
        row = split(row, Dialogue::CELL).1;
    }
    split(row, Dialogue::CELL).0
}

/// What [`Dialogue::words`] holds for a key; all zero if nothing.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(4))]
pub(super) struct Entry {
    pub(super) languages: u8,
    pub(super) flags: u8,
    pub(super) value: u8,
}

impl Entry {
    /// Whether its word is a number in letters.
    pub(super) const fn is_number(self) -> bool {
        matches!(self.value, 1..=Dialogue::MOST)
    }
}

impl<'a> Conversation<'a> {
    #[inline(never)]
    pub(super) fn entry(&self, key: u32) -> Entry {
        match *from_key(self.dialogue.words, 6, key & !0xFF) {
            [languages, a, b, c, flags, value, ..]
                if u32::from_le_bytes([a, b, c, 0]) == key >> 8 =>
            {
                Entry {
                    languages,
                    flags,
                    value,
                }
            }
            _ => Entry::default(),
        }
    }

    /// Where the link of this kind leads that is at `place` among those `from` a number.
    #[inline(never)]
    pub(super) fn link(&self, link: Link, from: u16, mut place: usize) -> Option<u16> {
        let mut links = self.dialogue.links;
        while let &[kind, _, a, b, c, d, ref rest @ ..] = links {
            links = rest;
            if kind == link as u8 && u16::from_le_bytes([a, b]) == from {
                let Some(next) = place.checked_sub(1) else {
                    return Some(u16::from_le_bytes([c, d]));
                };
                place = next;
            }
        }
        None
    }

    #[inline(never)]
    pub(super) fn table_of_row(&self, row: u16) -> u16 {
        let mut table = 0;
        while table < NONE && (self.link(Link::End, 0, table.into())).is_some_and(|end| end <= row)
        {
            table += 1;
        }
        table
    }

    /// `answer` with `row` if it uses a table; `None` if that is not the row's.
    #[inline(never)]
    pub(super) fn topic(&self, answer: u16, row: u16) -> Option<Topic> {
        match self.link(Link::Table, answer, 0) {
            None => Some(Topic::plain(answer)),
            Some(table) => (table == self.table_of_row(row)).then_some(Topic { answer, row }),
        }
    }

    /// A table's `answer` about `row`, or the sheet's own where it has one. `is_asked` is whether
    /// the question asks for that answer, and does not only name the row.
    #[inline(never)]
    pub(super) fn about_row(&self, answer: u16, row: u16, is_asked: bool) -> Topic {
        let mut own = (0..).map_while(|place| self.link(Link::Own, row, place));
        let found = own.find(|&kind| kind == answer || kind == NONE && !is_asked);
        match found.and_then(|_| own.next()) {
            Some(own) => Topic::plain(own),
            None => Topic { answer, row },
        }
    }

    /// The choice at `place` among those that `context` has shown.
    #[inline(never)]
    pub(super) fn choice(&self, context: &Context, place: usize) -> Option<Topic> {
        let Topic { answer, row } = context.given;
        let guesses = (context.guesses.iter())
            .take_while(|own| own.answer != NONE)
            .count();
        let Some(mut place) = place.checked_sub(guesses) else {
            return context.guesses.get(place).copied();
        };
        for own in (0..).map_while(|place| self.link(Link::Choice, answer, place)) {
            if self.clock.shows(own) && own != context.guesses[0].answer {
                let Some(later) = place.checked_sub(1) else {
                    return self.topic(own, row);
                };
                place = later;
            }
        }
        None
    }

    #[inline(never)]
    fn string(&self, number: usize) -> &'a str {
        string(self.dialogue.strings, self.dialogue.ends, number).unwrap_or_default()
    }

    pub(super) fn phrase(&self, language: u8, phrase: usize) -> &'a str {
        self.string(usize::from(language) * Dialogue::PHRASES + phrase)
    }

    #[inline(never)]
    pub(super) fn code(&self, language: u8) -> &'a str {
        match self.phrase(language, 0) {
            "" => "en",
            code => code,
        }
    }

    /// An answer's label at 0, then its text and its question for each language.
    #[inline(never)]
    pub(super) fn answer_string(&self, answer: u16, place: usize) -> &'a str {
        let languages = usize::from(self.dialogue.languages);
        self.string(
            languages * Dialogue::PHRASES + usize::from(answer) * (1 + 2 * languages) + place,
        )
    }

    /// A row's cells. [`NONE`] has none.
    #[inline(never)]
    pub(super) fn row(&self, row: u16) -> &'a str {
        self.string((self.dialogue.first_row as usize).saturating_add(row.into()))
    }
}
