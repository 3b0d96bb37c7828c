//! Scores the answers by the features that a question shares with the index.

pub(crate) mod postings;

use crate::format::Index;
use crate::text::{FeatureKind, FeatureStream, Rules, Token, Tokeniser};

/// At this many features the sums are halved, long before they can overflow.
const MAX_FEATURES: u32 = 1 << 20;

/// What the index makes of a question that ends here.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    /// Turns a sum into a score.
    pub(crate) unit: f32,
    /// A bit for each of the last words, from the lowest, if the index has it.
    pub(crate) known: u8,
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
    pub(crate) fn new(index: &'e Index<'e>, rules: Rules) -> Self {
        Self {
            index,
            stream: FeatureStream::new(index.features, rules),
            features: 0,
            ending: None,
        }
    }

    pub(crate) fn reset(&mut self, sums: &mut [i32]) {
        self.stream.end_sentence(|_, _| {});
        (self.features, self.ending) = (0, None);
        sums.fill(0);
    }

    /// Returns whether the token is a word that the index has.
    pub(crate) fn read(&mut self, token: Token<'_>, sums: &mut [i32]) -> bool {
        if self.features >= MAX_FEATURES {
            // Scores stay as they are, being sums over the root of this count.
            self.features /= 4;
            sums.iter_mut().for_each(|sum| *sum >>= 1);
        }
        self.add(token, sums)
    }

    /// Ends the question with `last`, until [`Self::resume`].
    pub(crate) fn end(&mut self, last: &Tokeniser, sums: &mut [i32]) -> Ending {
        let ending = (self.ending).unwrap_or_else(|| self.add_ending(last, sums));
        *self.ending.insert(ending)
    }

    /// Undoes [`Self::end`], if it was called. Wrapping sums make that exact.
    pub(crate) fn resume(&mut self, last: &Tokeniser, sums: &mut [i32]) {
        if self.ending.take().is_some() {
            negate(sums);
            self.add_ending(last, sums);
            negate(sums);
        }
    }

    #[inline(never)]
    fn add_ending(mut self, last: &Tokeniser, sums: &mut [i32]) -> Ending {
        let (mut known, mut bit) = (0, 1_u8);
        last.finish(&mut |token| {
            known |= bit * u8::from(self.add(token, sums));
            bit <<= 1;
        });
        self.add(Token::SentenceEnd(0), sums);
        Ending {
            unit: self.index.scale / crate::kernels::sqrt(self.features.max(1) as f32),
            known,
        }
    }

    #[inline(never)]
    fn add(&mut self, token: Token<'_>, sums: &mut [i32]) -> bool {
        let (index, mut features, mut known) = (self.index, 0, false);
        let add = |kind, hash| {
            features += 1;
            known |= index.add(hash, sums) && kind == FeatureKind::Word;
        };
        self.stream.token(token, add);
        self.features = self.features.wrapping_add(features);
        known
    }
}

fn negate(sums: &mut [i32]) {
    sums.iter_mut().for_each(|sum| *sum = sum.wrapping_neg());
}
