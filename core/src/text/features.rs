//! The keys that the index is searched with: words, word pairs and character n-grams.

use core::mem;

use serde::{Deserialize, Serialize};

use super::hash::{GRAM, Hashed, WORD, continuation_hash, finish, pair_hash, step, steps};
use super::rules::Rules;
use super::token::{Token, is_number};
use super::umlaut;

/// Which features there are besides words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Features {
    /// Each two neighbouring words. A sentence's start and end count as words.
    pub pairs: bool,
    /// Bit `n`, from 2 to 7, asks for each run of `n` characters of a word. Its start and end count
    /// as characters, and the run that has both is left out. In version 2, bit 0 asks for the word's
    /// first four characters, which its inflections share; and bit 1 leaves out all but the word
    /// itself for one of three characters or fewer.
    pub gram_lengths: u8,
}

impl Features {
    /// Words alone.
    pub const WORDS: Self = Self {
        pairs: false,
        gram_lengths: 0,
    };
}

/// What a feature was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FeatureKind {
    /// One word.
    Word,
    /// Two words. In version 2 this is the hash of the word that they make when joined, so an
    /// entry that it finds may be that word's.
    Pair,
    /// Part of a word.
    Gram,
    /// One word with its marks, if it has any. Version 2 only.
    Marked,
    /// The start of a word. Version 2 only.
    Prefix,
    /// A short word that has no features for its parts. Version 2 only.
    ShortWord,
}

const SHORT_WORD: usize = 3;

/// Stands for the edge of a sentence or of a word.
const EDGE: u32 = 0;

/// Turns tokens into features, remembering only the previous word's hash and how it ends.
#[derive(Clone, Copy, Debug)]
pub struct FeatureStream {
    features: Features,
    rules: Rules,
    previous: u32,
    /// The previous word's hash before it was finished, for the next word to go on from.
    joining: u32,
    /// The previous word's last character.
    last: char,
}

impl FeatureStream {
    /// Starts a question.
    pub const fn new(features: Features, rules: Rules) -> Self {
        Self {
            features,
            rules,
            previous: EDGE,
            joining: WORD,
            last: ' ',
        }
    }

    /// Gives the features that a token adds. A word's come in the order word, marked, pair, grams.
    pub fn token(&mut self, token: Token<'_>, emit: impl FnMut(FeatureKind, u32)) {
        self.read(Hashed::of(token).as_ref(), emit);
    }

    /// [`Self::token`] for a word that is already hashed, or with `None` a sentence's end.
    #[inline(always)]
    pub(crate) fn read(&mut self, word: Option<&Hashed<'_>>, emit: impl FnMut(FeatureKind, u32)) {
        match word {
            Some(word) => self.word(word, emit),
            None => self.end_sentence(emit),
        }
    }

    #[inline(always)]
    fn word(&mut self, hashed: &Hashed<'_>, mut emit: impl FnMut(FeatureKind, u32)) {
        let Hashed {
            letters: word,
            marks,
            hash,
            ..
        } = *hashed;
        let is_short = self.features.gram_lengths & 2 != 0 && word.len() <= SHORT_WORD;
        emit(
            if is_short {
                FeatureKind::ShortWord
            } else {
                FeatureKind::Word
            },
            hash,
        );
        if marks != 0 {
            emit(FeatureKind::Marked, finish(step(hash, marks)));
        }
        let pair = self.pair(hashed);
        if self.features.pairs {
            emit(FeatureKind::Pair, pair);
        }

        let wanted = u32::from(self.features.gram_lengths >> 2);
        // 120 is no misspelling of 12.
        if wanted == 0 || (self.rules.is_version_2() && is_number(word)) || is_short {
            return;
        }
        if self.features.gram_lengths & 1 != 0 {
            emit(
                FeatureKind::Prefix,
                continuation_hash(word.get(..4).unwrap_or(word)),
            );
        }
        let (mut first, mut rest) = (EDGE, word);
        loop {
            let (mut state, mut wanted) = (step(GRAM, first), wanted);
            let mut following = rest.iter();
            while wanted != 0 {
                match following.next() {
                    Some(&next) => state = step(state, next as u32),
                    None if first == EDGE => break,
                    None => (state, wanted) = (step(state, EDGE), wanted & 1),
                }
                if wanted & 1 != 0 {
                    emit(FeatureKind::Gram, finish(state));
                }
                wanted >>= 1;
            }
            let Some((&next, after)) = rest.split_first() else {
                break;
            };
            (first, rest) = (next as u32, after);
        }
    }

    /// Gives the feature that a sentence's end adds.
    pub fn end_sentence(&mut self, mut emit: impl FnMut(FeatureKind, u32)) {
        if self.previous != EDGE && self.features.pairs {
            emit(FeatureKind::Pair, pair_hash(self.previous, EDGE));
        }
        self.previous = EDGE;
    }

    /// Moves on to a word, and returns the pair that it ends.
    #[inline(always)]
    fn pair(&mut self, hashed: &Hashed<'_>) -> u32 {
        let (word, state) = (hashed.letters, hashed.state);
        let previous = mem::replace(&mut self.previous, hashed.hash);
        if !self.rules.is_version_2() {
            return pair_hash(previous, self.previous);
        }
        let mut joining = mem::replace(&mut self.joining, state);
        let last = mem::replace(&mut self.last, *word.last().unwrap_or(&' '));
        // More letters would make an umlaut of it, as "tooth" does to "blue".
        if let [head @ .., 'e'] = word
            && umlaut::takes_e(head)
        {
            self.joining = steps(WORD, head);
        }
        if previous == EDGE {
            return pair_hash(previous, self.previous);
        }
        let mut rest = word;
        match word {
            ['0'..='9', ..] if last.is_ascii_digit() => joining = step(joining, ' ' as u32),
            ['e', after @ ..] if umlaut::is_spelt(&[last], after) => rest = after,
            _ => {}
        }
        finish(steps(joining, rest))
    }
}
