//! Scores the answers by the features that a question shares with the index.

pub(crate) mod postings;

use crate::format::Index;
use crate::kernels::fixed::{self, Small};
use crate::text::{FeatureKind, FeatureStream, Hashed, Rules};

/// At this many features the sums are halved, long before they can overflow.
const MAX_FEATURES: u32 = 1 << 20;

/// What turns a sum into a score: the index's scale, over the root of the number of features.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    scale: f32,
    features: u32,
}

impl Unit {
    pub(crate) fn float(self) -> f32 {
        self.scale / crate::kernels::sqrt(self.features as f32)
    }

    /// The bits of a [`Fixed`](fixed::Fixed).
    pub(crate) fn fixed(self) -> i32 {
        let halves = fixed::from_float(self.scale, fixed::FRACTION_BITS + 1);
        Small::inverse_root(self.features)
            .of(halves)
            .wrapping_add(1)
            >> 1
    }
}

/// How far the index has read a question.
#[derive(Clone, Copy)]
pub(crate) struct FeatureCount {
    stream: FeatureStream,
    features: u32,
}

impl FeatureCount {
    pub(crate) fn new(index: Option<&Index<'_>>, rules: Rules) -> Self {
        let features = index.map(|index| index.features).unwrap_or_default();
        Self {
            stream: FeatureStream::new(features, rules),
            features: 0,
        }
    }

    /// The sums must be cleared too.
    pub(crate) fn reset(&mut self) {
        self.stream.end_sentence(|_, _| {});
        self.features = 0;
    }

    /// Keeps `sums` from overflowing.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, sums: &mut [i32]) {
        if self.features >= MAX_FEATURES {
            // Scores stay as they are, being sums over the root of this count.
            self.features /= 4;
            sums.iter_mut().for_each(|sum| *sum >>= 1);
        }
    }

    /// Reads a word, or with `None` a sentence's end, and returns whether the index has that word.
    #[inline(never)]
    pub(crate) fn read(
        &mut self,
        index: &Index<'_>,
        word: Option<&Hashed<'_>>,
        sums: &mut [i32],
    ) -> bool {
        let (mut features, mut known) = (self.features, false);
        self.stream.read(word, |kind, hash| {
            features = features.wrapping_add(1);
            let is_word = matches!(kind, FeatureKind::Word | FeatureKind::ShortWord);
            known |= index.add(hash, sums) && is_word;
        });
        self.features = features;
        known
    }

    /// Ends the question.
    pub(crate) fn end(&mut self, index: &Index<'_>, sums: &mut [i32]) -> Unit {
        self.read(index, None, sums);
        Unit {
            scale: index.scale,
            features: self.features.max(1),
        }
    }
}

#[inline(never)]
pub(crate) fn negate(sums: &mut [i32]) {
    sums.iter_mut().for_each(|sum| *sum = sum.wrapping_neg());
}
