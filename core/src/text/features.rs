//! The keys that the index is searched with: words, word pairs and character n-grams.

use serde::{Deserialize, Serialize};

use super::hash::{GRAM, PAIR, finish, step, word_hash};

/// Which features there are besides words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Features {
    /// Each two neighbouring words. A sentence's start and end count as words.
    pub pairs: bool,
    /// Bit `n`, from 2 to 7, asks for each run of `n` characters of a word. Its start and end count
    /// as characters, and the run that has both is left out.
    pub gram_lengths: u8,
}

/// What a feature was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FeatureKind {
    /// One word.
    Word,
    /// Two words.
    Pair,
    /// Part of a word.
    Gram,
}

/// Stands for the edge of a sentence or of a word.
const EDGE: u32 = 0;

/// Turns tokens into features, remembering only the previous word's hash.
#[derive(Clone, Copy, Debug)]
pub struct FeatureStream {
    features: Features,
    previous: u32,
}

impl FeatureStream {
    /// Starts a question.
    pub const fn new(features: Features) -> Self {
        Self {
            features,
            previous: EDGE,
        }
    }

    /// Gives the features that a word adds.
    pub fn word(&mut self, word: &[char], mut emit: impl FnMut(FeatureKind, u32)) {
        let hash = word_hash(word);
        emit(FeatureKind::Word, hash);
        self.pair(hash, &mut emit);

        let wanted = u32::from(self.features.gram_lengths >> 2);
        if wanted == 0 {
            return;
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
        if self.previous != EDGE {
            self.pair(EDGE, &mut emit);
        }
    }

    fn pair(&mut self, hash: u32, emit: &mut impl FnMut(FeatureKind, u32)) {
        if self.features.pairs {
            emit(
                FeatureKind::Pair,
                finish(step(step(PAIR, self.previous), hash)),
            );
        }
        self.previous = hash;
    }
}
