//! Finds the rows that a question names. An index proposes a few, and their names are then read.

use super::Conversation;
use super::context::NONE;
use super::script::{from_key, split};
use super::words::{Set, Words, count};
use crate::MAX_CHOICES;
use crate::format::Script;
use crate::text::{Rules, Token, is_number, word_hash};

/// The parts of a word that the index may know it by: so many letters of its start or, if negative,
/// of its end. A slip leaves one end as it was.
pub const VIEWS: [i8; 5] = [i8::MAX, 5, -5, 3, -3];

/// The most neighbouring words in a key. Their keys are added up, so their order does not matter.
pub const RUN: usize = 3;

/// The most rows whose names are read for one question.
const MAX_CANDIDATES: usize = 24;

/// The key of one view of a word.
#[inline(never)]
pub fn key(word: &[char], view: i8) -> u32 {
    let length = usize::from(view.unsigned_abs());
    let part = match view {
        0.. => word.get(..length),
        _ => word.get(word.len().saturating_sub(length)..),
    };
    word_hash(part.unwrap_or(word)).wrapping_mul(view as u32)
}

const SAME: u32 = 4;
const SLIP: u32 = 3;
const SHORTENED: u32 = 2;

/// How like a `name`'s word the `typed` one is. A word that is `spelt` as in the sheet is no slip.
#[inline(never)]
fn likeness(typed: &[char], name: &[char], is_spelt: bool) -> u32 {
    let (mut a, mut b) = (typed, name);
    while let ([x, more @ ..], [y, others @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (more, others);
    }
    let shared = typed.len() - a.len();
    match (a, b) {
        ([], []) => return SAME,
        _ if is_number(name) || typed.len() < 3 => return 0,
        ([], ['s']) | (['s'], []) => return SLIP,
        _ if is_spelt => return 0,
        ([], [_, _, ..]) => return SHORTENED,
        _ => {}
    }
    while let ([more @ .., x], [others @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (more, others);
    }
    let is_slip = match (a, b) {
        ([_], []) | ([], [_]) => true,
        // Mason is not Jason.
        ([_], [_]) => shared > 0,
        ([w, x], [y, z]) => w == z && x == y,
        _ => false,
    };
    SLIP * u32::from(is_slip && name.len() >= 5)
}

/// How a question matches one name.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// Zero if it does not.
    pub(super) score: u32,
    /// The question's words that are the name's.
    pub(super) words: Set,
    /// Those of them that few names have, and that are typed well enough to go by alone.
    pub(super) telling: Set,
    /// Whether it lacks a word that few names have, before the first that it has, or later.
    pub(super) lacks_before: bool,
    pub(super) lacks_after: bool,
    /// Whether it lacks the name's number or letter.
    pub(super) lacks_number: bool,
    /// A bit for each language whose name for the row matches this well.
    pub(super) languages: u8,
}

impl Match {
    pub(super) const fn is_whole(&self) -> bool {
        !(self.lacks_before | self.lacks_after)
    }

    #[inline(never)]
    fn new(conversation: &Conversation<'_>, words: &Words, name: &str) -> Self {
        let (mut found, mut has_rare, mut has_letters) = (Self::default(), false, false);
        let mut length = 0;
        Rules::V2.tokenise(name.as_bytes(), &mut |token| {
            let Token::Word(word, span, _) = token else {
                return;
            };
            // The A of "Hall A" is as good as a number.
            let is_letter = matches!(word, ['a'..='z']) && span.end == name.len();
            let flags = conversation.entry(word_hash(word)).flags;
            if flags & Script::COMMON != 0 && !is_letter {
                return;
            }
            let among = if is_letter {
                found.words << 1
            } else {
                words.content
            };
            let (mut best, mut set, mut is_long) = (0, 0, false);
            for place in (0..words.count).filter(|place| (among & !found.words) >> place & 1 != 0) {
                let typed = words.letters(place, 1);
                let own = likeness(typed, word, words.spelt >> place & 1 != 0);
                if own > best {
                    (best, set, is_long) = (own, 1 << place, typed.len() >= 5);
                }
                // "Book store" is "bookstore".
                if !is_number(word) && likeness(words.letters(place, 2), word, true) == SAME {
                    (best, set) = (2 * SAME, 3 << place);
                }
            }
            let is_mark = is_letter || is_number(word);
            length += 1;
            has_letters |= !is_mark;
            if flags & Script::GENERIC != 0 && !is_mark {
                found.score += 2 * best;
            } else if best == 0 {
                found.lacks_number |= is_mark;
                found.lacks_before |= !has_rare;
                found.lacks_after |= has_rare;
            } else {
                let is_clear = match best {
                    SHORTENED => !found.lacks_before && is_long,
                    SLIP => word.len() > 5,
                    _ => true,
                };
                found.telling |= if is_clear { set } else { 0 };
                // A word that the sheet uses for other things is less likely to be a name.
                found.score += 8 * best + 2 * u32::from(words.spelt & set == 0);
                has_rare = true;
            }
            found.words |= set;
        });
        let is_other = found.lacks_number && words.numbers & !found.words != 0;
        let is_only_number = found.words & !words.numbers == 0 && has_letters;
        let is_slight = !has_rare && count(found.words) < length.clamp(1, 2);
        if is_other || is_slight || is_only_number {
            found.score = 0;
        } else {
            found.score += u32::from(found.is_whole());
        }
        found
    }
}

/// The rows that match best, and how the first does.
pub(super) struct Found {
    pub(super) best: Match,
    /// In the table's order as far as the index gives it, then [`NONE`].
    pub(super) rows: [u16; MAX_CHOICES],
}

impl Found {
    pub(super) fn new() -> Self {
        Self {
            best: Match::default(),
            rows: [NONE; _],
        }
    }

    /// Keeps `row` if none so far matches better.
    #[inline(never)]
    pub(super) fn consider(&mut self, conversation: &Conversation<'_>, words: &Words, row: u16) {
        let mut cells = split(conversation.row(row), Script::CELL).1;
        for column in 0..conversation.script.name_cells {
            let (mut names, mut name);
            (names, cells) = split(cells, Script::CELL);
            while !names.is_empty() {
                (name, names) = split(names, Script::NAME);
                let own = Match::new(conversation, words, name);
                if own.score > self.best.score {
                    (self.best, self.rows) = (own, [NONE; _]);
                }
                if own.score == self.best.score && own.score != 0 {
                    if own.words == self.best.words {
                        self.best.telling |= own.telling;
                    }
                    // A row with one name has it in every language.
                    let is_translated = column > 0 || !split(cells, Script::CELL).0.is_empty();
                    if is_translated && column < conversation.script.languages {
                        self.best.languages |= 1 << (column & 7);
                    }
                    let mut places = self.rows.iter_mut();
                    if let Some(place) = places.find(|own| **own == row || **own == NONE) {
                        *place = row;
                    }
                }
            }
        }
    }

    /// Considers the rows that the index has for the question's words, the most exact keys first.
    #[inline(never)]
    pub(super) fn search(&mut self, conversation: &Conversation<'_>, words: &Words) {
        let Script {
            names, row_bits, ..
        } = conversation.script;
        let hash_bits = u32::MAX << (row_bits & 31);
        let mut seen = [NONE; MAX_CANDIDATES];
        for view in VIEWS {
            for length in (1..=RUN).rev() {
                let (mut keys, mut filled) = ([0_u32; RUN], 0);
                for place in 0..words.count {
                    let word = words.letters(place, 1);
                    if words.content >> place & 1 == 0 {
                        continue;
                    }
                    keys = [key(word, view), keys[0], keys[1]];
                    filled += 1;
                    if filled < length {
                        continue;
                    }
                    let sum = keys.iter().take(length).fold(0, |a, &b| b.wrapping_add(a));
                    let key = sum & hash_bits;
                    for &entry in from_key(names, 4, key).as_chunks().0 {
                        let row = u32::from_le_bytes(entry) ^ key;
                        if row & hash_bits != 0 {
                            break;
                        }
                        let row = row as u16;
                        match seen.iter_mut().find(|own| **own == row || **own == NONE) {
                            None => return,
                            Some(place) if *place == row => {}
                            Some(place) => {
                                *place = row;
                                self.consider(conversation, words, row);
                            }
                        }
                    }
                }
            }
        }
    }
}
