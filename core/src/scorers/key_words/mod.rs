//! Asks how much of a question an answer accounts for, which a score cannot tell: the best of a
//! poor lot still has the best score.

mod question;

pub(crate) use question::{KeysState, Question};

use crate::format::keys::{is_spelt, variants};
use crate::format::{KeyWords, all_in_range, rows};
use crate::text::{Rules, is_negation_hash, word_hash};

/// What a word is to the answers.
#[derive(Clone, Copy)]
enum Role {
    Common,
    Negation,
    /// The row of its key, and the hash of the word that it was taken for, if that is another.
    Known(u16, Option<u32>),
    /// The row of the key that it has "un" before.
    Opposite(u16),
    /// The hash of its stem.
    Unknown(u32),
}

impl KeyWords<'_> {
    /// Rows and places are not checked here: one that leads nowhere finds nothing.
    pub(crate) fn is_valid(&self, answers: usize) -> bool {
        self.keys.is_valid()
            && self.spellings.is_valid()
            && self.keys.rows() <= Self::MAX_KEYS
            && self.information.len() == self.keys.rows()
            && self.starts.len() == 4 * (answers + 1)
            && [0, 4 * (2 + 2 * Self::EVIDENCE)].contains(&self.weights.len())
            && all_in_range(self.weights)
    }

    fn information(&self, row: usize) -> u8 {
        self.information.get(row).copied().unwrap_or(0)
    }

    #[inline(never)]
    fn role(&self, word: &[char], hash: u32) -> Role {
        if self
            .keys
            .row(hash)
            .is_some_and(|row| self.information(row) == 0)
        {
            return Role::Common;
        }
        if is_negation_hash(hash) {
            return Role::Negation;
        }
        let stem = Rules::V2.stem_hash(word);
        if let Some(row) = self.keys.row(stem) {
            return Role::Known(row as u16, None);
        }
        if let ['u', 'n', rest @ ..] = word
            && let Some(row) = self
                .keys
                .row(Rules::V2.stem_hash(rest))
                .filter(|_| rest.len() >= 4)
        {
            return Role::Opposite(row as u16);
        }
        let mut found = None;
        variants(word, &mut |variant| {
            found = found.or_else(|| self.spelt(variant))
        });
        // A word may start a longer one, or end a compound.
        let start = word.get(..4).filter(|_| is_spelt(word));
        found = found.or_else(|| {
            let start = word_hash(start?);
            Some((self.whole(start)?, start))
        });
        let mut ends = (4..word.len().saturating_sub(4)).filter_map(|start| word.get(start..));
        match found {
            Some((row, whole)) => Role::Known(row, Some(whole)),
            None => (ends.find_map(|end| self.whole(word_hash(end))))
                .map_or(Role::Unknown(stem), |row| Role::Known(row, None)),
        }
    }

    /// The key's row of the word with this hash, if that word has spellings.
    fn whole(&self, hash: u32) -> Option<u16> {
        let (row, whole) = self.spelt(hash)?;
        (whole == hash).then_some(row)
    }

    /// The key's row and the hash of the word that has this spelling.
    #[inline(never)]
    fn spelt(&self, spelling: u32) -> Option<(u16, u32)> {
        let place = self
            .spelt
            .as_chunks()
            .0
            .get(self.spellings.row(spelling)?)?;
        let word = self
            .words
            .get(6 * usize::from(u16::from_le_bytes(*place))..)?;
        let &[a, b, c, d, e, f] = word.first_chunk()?;
        Some((u16::from_le_bytes([e, f]), u32::from_le_bytes([a, b, c, d])))
    }

    fn postings(&self, answer: usize) -> Option<&[u8]> {
        let starts = self.starts.as_chunks().0;
        let bound = |place: usize| Some(u32::from_le_bytes(*starts.get(place)?) as usize);
        let (start, end) = (bound(answer)?, bound(answer.wrapping_add(1))?);
        self.postings
            .get(start.wrapping_mul(3)..end.wrapping_mul(3))
    }
}

/// The strength of `posting`, or zero if it is not among the `postings`.
#[inline(never)]
fn strength(postings: &[u8], posting: u16) -> u8 {
    let found = rows::find(postings, posting, |&[low, high, _]| {
        u16::from_le_bytes([low, high])
    });
    found.map_or(0, |posting| posting[2])
}
