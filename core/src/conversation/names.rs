//! Finds the rows that a question names. An index proposes a few, and their names are then read.

use super::Conversation;
use super::context::NONE;
use super::dialogue::{from_key, split};
use super::likeness::{Known, SAME, SHORTENED, SIMILAR, TYPO, likeness};
use super::words::{Around, Set, Words, count};
use crate::MAX_CHOICES;
use crate::format::Dialogue;
use crate::format::keys::{NAME_RUN, NAME_VIEWS, name_key};
use crate::text::{Rules, Token, is_number, word_hash};

/// The most rows whose names are read for one question.
const MAX_CANDIDATES: usize = 24;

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
    /// Whether it may well name somebody else: by a similar word, or by a number or a letter that
    /// only one of the two has.
    pub(super) is_doubtful: bool,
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
        let (mut length, mut lacks_mark) = (0, false);
        // The words that are its numbers and letters, its initials, and everyday words in lower case.
        let (mut marks, mut initials, mut everyday) = (0, 0, 0);
        Rules::V2.tokenise(name.as_bytes(), &mut |token| {
            let Token::Word(word, span, _) = token else {
                return;
            };
            let (entry, around) = (
                conversation.entry(word_hash(word)),
                Around::new(name.as_bytes(), span),
            );
            let has = |flag: u8| entry.flags & flag != 0;
            let is_letter = around.is_letter(word) && (around.is_capital || around.is_set_off());
            let is_initial = is_letter
                && matches!(
                    name.as_bytes().get(span.end..),
                    Some([b'.', ..=b'/' | b':'.., ..])
                );
            // The A of "Hall A" is as good as a number.
            let is_mark = is_letter
                || is_number(word)
                || entry.is_number()
                    && (around.is_capital || !has(Dialogue::COMMON) || around.is_set_off());
            if has(Dialogue::COMMON) && !is_mark && !has(Dialogue::ALSO_NAME) {
                return;
            }
            let mut among = words.content | words.initials | found.words << 1;
            among |= if is_letter { words.numbers >> 1 } else { 0 };
            let (mut best, mut set, mut is_long, mut initial) = (0, 0, false, 0);
            for place in (0..words.count)
                .filter(|place| (among & !(found.words | initials)) >> place & 1 != 0)
            {
                let typed = words.letters(place, 1);
                let known = Known {
                    is_spelt: words.spelt >> place & 1 != 0,
                    is_other_name: words.other_names >> place & 1 != 0,
                    is_ordinary: has(Dialogue::ORDINARY | Dialogue::GENERIC),
                };
                let own = likeness(typed, word, known);
                if own > best {
                    (best, set, is_long) = (own, 1 << place, typed.len() >= 5);
                }
                // "Book store" is "bookstore".
                if !is_number(word) && likeness(words.letters(place, 2), word, known) == SAME {
                    (best, set) = (2 * SAME, 3 << place);
                }
                if !is_mark && typed.first() == word.first() {
                    initial = (words.initials & 1 << place).max(initial);
                }
            }
            length += u32::from(!is_initial);
            has_letters |= !is_mark;
            if is_initial {
                // It may be left out, but then another initial is not this name's.
                (initials, found.score) = (initials | set, found.score + best);
                found.is_doubtful |= set == 0 && words.initials & words.content & !initials != 0;
                return;
            } else if has(Dialogue::GENERIC) && !is_mark {
                found.score += 2 * best;
            } else if best == 0 && initial != 0 {
                (initials, found.score) = (initials | initial, found.score + SAME);
            } else if best == 0 {
                lacks_mark |= is_mark;
                found.lacks_before |= !has_rare;
                found.lacks_after |= has_rare;
            } else {
                let is_clear = match best {
                    SIMILAR => false,
                    SHORTENED => !found.lacks_before && is_long,
                    TYPO => word.len() > 5,
                    _ => true,
                };
                found.is_doubtful |= best == SIMILAR;
                found.telling |= if is_clear { set } else { 0 };
                // A word that the sheet uses for other things is less likely to be a name.
                found.score += 8 * best + 2 * u32::from(words.spelt & set == 0);
                has_rare = true;
                marks |= if is_mark { set } else { 0 };
                everyday |= if has(Dialogue::ALSO_NAME) {
                    set & !words.proper
                } else {
                    0
                };
            }
            found.words |= set;
        });
        let is_slight = match count(found.words) {
            // "The price" is not Ben Price, and "can I park" is not the park.
            1 if has_rare => everyday != 0 && !found.is_whole() || found.words & words.verbs != 0,
            own => !has_rare && own < length.clamp(1, 2),
        };
        let is_only_marks = found.words == marks && has_letters;
        found.words |= initials;
        let stray = (words.counts | words.initials) & !found.words;
        let beside = stray & (found.words << 1 | found.words >> 1);
        found.is_doubtful |= lacks_mark
            || beside & words.content != 0
            || beside != 0 && marks != 0
            || (beside | stray & words.numbers) != 0 && !found.is_whole();
        if is_slight || is_only_marks || lacks_mark && (beside | stray & words.numbers) != 0 {
            return Self::default();
        }
        found.score += u32::from(found.is_whole());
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
        let mut cells = split(conversation.row(row), Dialogue::CELL).1;
        for column in 0..conversation.dialogue.name_cells {
            let (mut names, mut name);
            (names, cells) = split(cells, Dialogue::CELL);
            while !names.is_empty() {
                (name, names) = split(names, Dialogue::NAME);
                let own = Match::new(conversation, words, name);
                if own.score > self.best.score {
                    (self.best, self.rows) = (own, [NONE; _]);
                }
                if own.score == self.best.score && own.score != 0 {
                    if own.words == self.best.words {
                        self.best.telling |= own.telling;
                    }
                    // A row with one name has it in every language.
                    let is_translated = column > 0 || !split(cells, Dialogue::CELL).0.is_empty();
                    if is_translated && column < conversation.dialogue.languages {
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
        let Dialogue {
            names, row_bits, ..
        } = conversation.dialogue;
        let hash_bits = u32::MAX << (row_bits & 31);
        let mut seen = [NONE; MAX_CANDIDATES];
        for view in NAME_VIEWS {
            for length in (1..=NAME_RUN).rev() {
                let (mut keys, mut filled) = ([0_u32; NAME_RUN], 0);
                for place in 0..words.count {
                    let word = words.letters(place, 1);
                    if words.content >> place & 1 == 0 {
                        continue;
                    }
                    keys = [name_key(word, view), keys[0], keys[1]];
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
