//! Scores the answers by the features that a question shares with the index.

pub(crate) mod postings;

use crate::format::Index;
use crate::text::{FeatureKind, FeatureStream};

/// At this many features the sums are halved, long before they can overflow.
const MAX_FEATURES: u32 = 1 << 20;

/// What the index makes of a question that ends here.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    /// Turns a sum into a score.
    pub(crate) unit: f32,
    pub(crate) knows_last_word: bool,
}

/// The index's progress through a question, apart from its sums.
#[derive(Clone, Copy)]
pub(crate) struct IndexState<'e> {
    index: &'e Index<'e>,
    stream: FeatureStream,
    features: u32,
    /// Set while the sums include an ending. Taking that out again, in the rare case that more
    /// text comes, saves keeping a copy of them.
    ending: Option<Ending>,
}

impl<'e> IndexState<'e> {
    pub(crate) fn new(index: &'e Index<'e>) -> Self {
        Self {
            index,
            stream: FeatureStream::new(index.features),
            features: 0,
            ending: None,
        }
    }

    pub(crate) fn reset(&mut self, sums: &mut [i32]) {
        *self = Self::new(self.index);
        sums.fill(0);
    }

    /// Reads a word, or with `None` a sentence's end. Returns whether the index has that word.
    pub(crate) fn read(&mut self, word: Option<&[char]>, sums: &mut [i32]) -> bool {
        if self.features >= MAX_FEATURES {
            // Scores stay as they are, being sums over the root of this count.
            self.features /= 4;
            sums.iter_mut().for_each(|sum| *sum >>= 1);
        }
        self.add(word, sums)
    }

    /// Ends the question with `last_word`, until [`Self::resume`].
    pub(crate) fn end(&mut self, last_word: Option<&[char]>, sums: &mut [i32]) -> Ending {
        let ending = (self.ending).unwrap_or_else(|| self.add_ending(last_word, sums));
        *self.ending.insert(ending)
    }

    /// Undoes [`Self::end`], if it was called. Wrapping sums make that exact.
    pub(crate) fn resume(&mut self, last_word: Option<&[char]>, sums: &mut [i32]) {
        if self.ending.take().is_some() {
            negate(sums);
            self.add_ending(last_word, sums);
            negate(sums);
        }
    }

    #[inline(never)]
    fn add_ending(mut self, last_word: Option<&[char]>, sums: &mut [i32]) -> Ending {
        let knows_last_word = last_word.is_some() && self.add(last_word, sums);
        self.add(None, sums);
        Ending {
            unit: self.index.scale / libm::sqrtf(self.features.max(1) as f32),
            knows_last_word,
        }
    }

    #[inline(never)]
    fn add(&mut self, word: Option<&[char]>, sums: &mut [i32]) -> bool {
        let (index, mut features, mut known) = (self.index, 0, false);
        let add = |kind, hash| {
            features += 1;
            known |= index.add(hash, sums) && kind == FeatureKind::Word;
        };
        match word {
            Some(word) => self.stream.word(word, add),
            None => self.stream.end_sentence(add),
        }
        self.features = self.features.wrapping_add(features);
        known
    }
}

fn negate(sums: &mut [i32]) {
    sums.iter_mut().for_each(|sum| *sum = sum.wrapping_neg());
}
