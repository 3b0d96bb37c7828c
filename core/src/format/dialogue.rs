//! The section for tables, follow-ups and languages.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};

/// All that a conversation needs beyond the scorers.
///
/// Answers are numbered as in the model. After those come the ones that count only as follow-ups,
/// which no scorer knows. Nothing is checked on loading: a number that leads nowhere finds nothing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Dialogue<'a> {
    /// How many languages there are. The first is the sheet's own.
    pub languages: u8,
    /// A bit for each language that joins "l'" and the like to the next word.
    pub eliding: u8,
    /// How many of a row's cells, after its id, hold names. The first are one for each language.
    pub name_cells: u8,
    /// How many low bits of an entry of `names` are its row.
    pub row_bits: u8,
    /// The number of the first row's string.
    #[serde(with = "postcard::fixint::le")]
    pub first_row: u32,
    /// Each language's [`Self::PHRASES`] strings; each answer's label, then its text and question in
    /// each language; and each row, as its id and its cells. An empty one stands for the first
    /// language's, or else for that of [`Answers`](super::Answers) or [`Choices`](super::Choices).
    pub strings: &'a str,
    /// Where each of those ends, as u32.
    pub ends: &'a [u8],
    /// Entries of six bytes, sorted by the u32 that they start with. Its high 24 bits are those
    /// of a word's hash, a stem's, or a [`Self::cue`], and the rest are a bit for each language.
    /// Then come a byte of flags and a byte of value, which the constants below define.
    pub words: &'a [u8],
    /// Sorted u32: the high bits of a [name's key](super::keys::name_key), and a row. They only
    /// propose rows, whose names are then read, so a collision costs time and no more.
    pub names: &'a [u8],
    /// Three u16 each: a [`Link`], counted from 0, and the numbers that it leads from and to.
    pub links: &'a [u8],
}

/// What an entry of [`Dialogue::links`] joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// An answer, to one that is offered after it.
    Choice,
    /// An answer, to one that its words may ask for next.
    FollowUp,
    /// A table, to an answer that uses it, in the sheet's order.
    Kind,
    /// An answer, to the table that it uses.
    Table,
    /// Zero, to the row after each table's last.
    End,
    /// A row, by turns to an answer of its table and to the sheet's own that is given in its place.
    /// 65,535 in place of the first stands for a question that only names the row.
    Own,
}

impl Dialogue<'_> {
    /// The most languages.
    pub const MAX_LANGUAGES: usize = 8;
    /// A language's strings: its code, the words for declining, those above choices, those for an
    /// empty cell, and the reply when all its cells are empty.
    pub const PHRASES: usize = 5;
    /// Separates a row's cells.
    pub const CELL: u8 = 0x1F;
    /// Separates the names in a cell.
    pub const NAME: u8 = b';';
    /// Starts a placeholder in a text. Two bytes follow: a cell, and the one to use if that is empty.
    pub const PLACEHOLDER: u8 = 0x1A;
    /// What is added to those two.
    pub const FIRST_CELL: u8 = b' ';

    /// Flags a word that says nothing of the subject.
    pub const COMMON: u8 = 1;
    /// Flags a word that many names have, such as a title.
    pub const GENERIC: u8 = 2;
    /// Flags a word of a question that uses no table.
    pub const ASKED: u8 = 4;
    /// Flags a word that the sheet spells so, and is therefore no typo for a name.
    pub const SPELT: u8 = 8;
    /// Flags a word of a name that is an everyday word, so that a word like it is a typo.
    pub const ORDINARY: u8 = 16;
    /// Flags a word that resembles one of a name, and may be somebody else's.
    pub const OTHER_NAME: u8 = 32;
    /// Flags an everyday word that is part of a person's name, such as Price.
    pub const ALSO_NAME: u8 = 64;
    /// The greatest value that is a word's number.
    pub const MOST: u8 = 100;
    /// The value of "I" and "we", after which a word is a verb.
    pub const SPEAKER: u8 = 250;
    /// The value of a word such as "your", which is not about the last row.
    pub const ELSEWHERE: u8 = 251;
    /// The value of a word such as "her", which is.
    pub const PRONOUN: u8 = 252;
    /// The value of a person's title.
    pub const TITLE: u8 = 253;
    /// Stands for a stem in the cue that says that a follow-up has a number of its own.
    pub const NUMBERED: u32 = 0;
    /// The value of the ordinal "last".
    pub const LAST: u8 = 255;
    /// The value of a word that goes with a number, such as "number" or the end of "2nd".
    pub const BESIDE_NUMBER: u8 = 254;

    /// The key under which `words` says how strongly a stem asks for an answer, plus one. So 1 is
    /// for a word that fits the answer but does not ask for it. In place of an answer, a row's number
    /// with its bits inverted has the value 1 for the words that describe that row.
    pub const fn cue(stem: u32, answer: u16) -> u32 {
        stem ^ (answer as u32 + 1).wrapping_mul(0x9E37_79B1)
    }
}

impl<'a> Body<'a> for Dialogue<'a> {
    const TAG: Tag = Tag(*b"CONV");
    const REQUIRED: bool = false;
}
