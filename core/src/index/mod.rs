//! Scores the answers by the features that a question shares with the index.

pub(crate) mod postings;

use crate::format::Index;
use crate::kernels::fixed::{self, Small};
use crate::text::{FeatureKind, FeatureStream, Hashed, Rules, Tokeniser};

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

/// How far a question has been read.
#[derive(Clone, Copy)]
struct Progress {
    stream: FeatureStream,
    features: u32,
}

/// The index's state while it reads one question, apart from its sums.
pub(crate) struct IndexState<'e> {
    index: &'e Index<'e>,
    progress: Progress,
    /// The progress before the last words, while the sums include those. Taking them out again, in
    /// the rare case that more text comes, saves keeping a copy of the sums.
    before_ending: Option<Progress>,
}

impl<'e> IndexState<'e> {
    pub(crate) fn new(index: &'e Index<'e>, rules: Rules) -> Self {
        Self {
            index,
            progress: Progress {
                stream: FeatureStream::new(index.features, rules),
                features: 0,
            },
            before_ending: None,
        }
    }

    /// The sums must be cleared too.
    pub(crate) fn reset(&mut self) {
        self.progress.stream.end_sentence(|_, _| {});
        (self.progress.features, self.before_ending) = (0, None);
    }

    /// Reads a word, or with `None` a sentence's end, and returns whether the index has that word.
    /// The first `answers` of `tallies` are the sums.
    #[inline(always)]
    pub(crate) fn read(
        &mut self,
        word: Option<&Hashed<'_>>,
        is_last: bool,
        answers: usize,
        tallies: &mut [i32],
    ) -> bool {
        if self.progress.features >= MAX_FEATURES && !is_last {
            // Scores stay as they are, being sums over the root of this count.
            self.progress.features /= 4;
            tallies.iter_mut().take(answers).for_each(|sum| *sum >>= 1);
        }
        self.add(word, tallies)
    }

    /// Comes before the last words.
    pub(crate) fn start_ending(&mut self) {
        self.before_ending = Some(self.progress);
    }

    /// Comes after them, and ends the question until [`Self::resume`].
    pub(crate) fn end(&mut self, tallies: &mut [i32]) -> Unit {
        self.add(None, tallies);
        Unit {
            scale: self.index.scale,
            features: self.progress.features.max(1),
        }
    }

    /// Undoes an ending of `last`, if there was one. Wrapping sums make that exact.
    #[inline(always)]
    pub(crate) fn resume(&mut self, last: &Tokeniser, sums: &mut [i32]) {
        if self.before_ending.is_some() {
            self.undo_ending(last, sums);
        }
    }

    #[inline(never)]
    fn undo_ending(&mut self, last: &Tokeniser, sums: &mut [i32]) {
        let before = self.before_ending.take().unwrap_or(self.progress);
        self.progress = before;
        negate(sums);
        last.finish(&mut |token| _ = self.add(Hashed::of(token).as_ref(), sums));
        self.add(None, sums);
        negate(sums);
        self.progress = before;
    }

    #[inline(never)]
    fn add(&mut self, word: Option<&Hashed<'_>>, sums: &mut [i32]) -> bool {
        let (index, mut features, mut known) = (self.index, 0, false);
        let add = |kind, hash| {
            features += 1;
            known |= index.add(hash, sums) && kind == FeatureKind::Word;
        };
        self.progress.stream.read(word, add);
        self.progress.features = self.progress.features.wrapping_add(features);
        known
    }
}

#[inline(never)]
fn negate(sums: &mut [i32]) {
    sums.iter_mut().for_each(|sum| *sum = sum.wrapping_neg());
}
