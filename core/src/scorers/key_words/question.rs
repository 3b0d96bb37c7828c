//! A question's key words, and how well one answer matches them.

use bytemuck::{Pod, Zeroable};

use super::{Role, strength};
use crate::format::KeyWords;
use crate::format::keys::frames;
use crate::memory::Memory;
use crate::scorers::scores::Match;
use crate::text::hash::{finish, steps};
use crate::text::{Hashed, is_number};

/// A longer question is judged by its first key words.
const MAX_KEYS: usize = 16;

/// No posting has this number.
const NO_POSTING: u16 = 0xF000;

const NUMBER: u16 = 1;
/// A negation came since the key before.
const NEGATED: u16 = 2;
/// It is one word with the key before, which then does not count.
const JOINED: u16 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Key {
    /// Its row or, if it has none, a hash of its stem that is no row and no posting.
    id: u16,
    frames: [u16; 2],
    flags: u16,
}

/// How far a question has been read. A copy may read on: whatever that writes to the keys is written
/// again when the original does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Question {
    keys: u8,
    /// The hashes of the last two words.
    previous: [u32; 2],
    /// The last word's hash before it was finished, for the next word to go on from.
    joining: u32,
    was_known: bool,
    /// The last word is the last key, whose frame the next word completes.
    is_open: bool,
    pub(crate) is_negated: bool,
}

/// The tables, and the room for a question's keys.
pub(crate) struct KeysState<'e> {
    tables: &'e KeyWords<'e>,
    keys: &'e mut [Key],
}

impl<'e> KeysState<'e> {
    pub(crate) fn new(tables: &'e KeyWords<'e>, memory: &mut Memory<'e>) -> Self {
        let room = memory.take::<u32>(MAX_KEYS * size_of::<Key>() / 4);
        Self {
            tables,
            keys: bytemuck::try_cast_slice_mut(room).unwrap_or_default(),
        }
    }

    /// Whether the blob has a calibrator, in place of weights of the key words' own.
    pub(crate) const fn is_for_calibrator(&self) -> bool {
        self.tables.weights.is_empty()
    }

    /// Reads a word, and returns the hash of the word that it seems to be a misspelling of.
    #[inline(never)]
    pub(crate) fn read(&mut self, question: &mut Question, word: &Hashed<'_>) -> Option<u32> {
        let before = *question;
        question.joining = word.state;
        let (hash, word, previous) = (word.hash, word.letters, question.previous);
        self.close(question, hash);
        (question.previous, question.is_open) = ([previous[1], hash], false);
        let place = self.keys.get_mut(usize::from(question.keys))?;
        let (mut role, mut flags) = (
            self.tables.role(word, hash),
            u16::from(is_number(word)) * NUMBER,
        );
        question.was_known = matches!(role, Role::Known(..));
        // "Wi-Fi" is two words that no sheet with "wifi" knows.
        if !(before.was_known && question.was_known)
            && let Some(row) = self.tables.whole(finish(steps(before.joining, word)))
        {
            (role, flags) = (Role::Known(row, None), u16::from(before.is_open) * JOINED);
        }
        let (id, respelt) = match role {
            Role::Common => return None,
            Role::Negation => {
                question.is_negated = true;
                return None;
            }
            Role::Known(row, respelt) => (row, respelt),
            Role::Opposite(row) => {
                question.is_negated = !question.is_negated;
                (row, None)
            }
            Role::Unknown(stem) => (NO_POSTING | (stem >> 21) as u16, None),
        };
        *place = Key {
            id,
            frames: [NO_POSTING, frames(previous, 0)[1].unwrap_or(NO_POSTING)],
            flags: flags | (u16::from(core::mem::take(&mut question.is_negated)) * NEGATED),
        };
        (question.keys, question.is_open) = (question.keys + 1, true);
        respelt
    }

    /// Tells the last key what follows it.
    fn close(&mut self, question: &Question, after: u32) {
        if question.is_open
            && let Some(key) = self
                .keys
                .get_mut(usize::from(question.keys).wrapping_sub(1))
        {
            key.frames[0] = frames([0, question.previous[0]], after)[0].unwrap_or(NO_POSTING);
        }
    }

    /// How well `answer` matches a question that has ended.
    #[inline(never)]
    pub(crate) fn matching(&mut self, question: &Question, answer: usize) -> Match {
        self.close(question, 0);
        let (tables, mut count) = (self.tables, usize::from(question.keys));
        if let (0, 1.., Some(first)) = (count, question.previous[0], self.keys.first_mut()) {
            let id = tables
                .keys
                .row(KeyWords::NO_KEY)
                .map_or(NO_POSTING, |row| row as u16);
            (*first, count) = (
                Key {
                    id,
                    frames: [NO_POSTING; 2],
                    ..Key::zeroed()
                },
                1,
            );
        }
        let (keys, postings) = (
            self.keys.get(..count).unwrap_or_default(),
            tables.postings(answer).unwrap_or_default(),
        );
        let has = |posting| strength(postings, posting) > 0;
        let mut found = Match {
            is_whole: true,
            ..Match::default()
        };
        let (mut lacks_number, mut has_number, mut negates) = (false, false, false);
        for (position, key) in keys.iter().enumerate() {
            if keys
                .get(position + 1)
                .is_some_and(|next| next.flags & JOINED != 0)
            {
                continue;
            }
            let strength = strength(postings, key.id);
            let is_strong = strength >= KeyWords::STRONG;
            if strength == 0 {
                found.is_whole = false;
                found.is_swapped |= key.frames.into_iter().any(has);
            }
            lacks_number |= key.flags & NUMBER != 0 && strength == 0;
            has_number |= key.flags & NUMBER != 0 && is_strong;
            negates |= key.flags & NEGATED != 0 && is_strong;
            if keys.iter().take(position).all(|other| other.id != key.id) || key.flags & JOINED != 0
            {
                // A word that no answer has tells most of all.
                let listed = tables.information.get(usize::from(key.id));
                let information = listed.map_or(255, |&own| own.into());
                found.unknown += u8::from(listed.is_none());
                found.keys += 1;
                found.asked += 255 * information;
                found.held += u32::from(strength) * information;
            }
        }
        found.has_conflict = (lacks_number && !has_number && has(KeyWords::NUMBERED))
            || (negates && !has(KeyWords::NEGATED));
        found
    }
}
