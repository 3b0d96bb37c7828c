//! The sentence convolution and its average, equations (6) and (7).

use crate::format::Network;
use crate::kernels::convolve::{add_floats, pool_floats};
use crate::kernels::floats;
use crate::memory::{Memory, copy, runs, shift_in};

/// At this many windows the sum and its count are halved, before rounding can swallow new ones.
const MAX_WINDOWS: usize = 4096;

/// The finished sentences of a question.
pub(super) struct Paragraph<'e> {
    history: History<'e>,
    /// The sum of the whole windows so far.
    pooled: &'e mut [f32],
}

/// The last ht − 1 sentences' vectors, the newest at the end.
struct History<'e> {
    network: &'e Network<'e>,
    vectors: &'e mut [f32],
    /// ht − 1.
    capacity: usize,
    /// The sentences so far, less those that halving took.
    sentences: usize,
}

impl<'e> Paragraph<'e> {
    pub(super) fn new(network: &'e Network<'e>, memory: &mut Memory<'e>) -> Self {
        let window = network
            .sentences
            .convolution()
            .map_or(1, |layer| layer.taps.len() / 4);
        let capacity = window.saturating_sub(1);
        let vectors = memory.take(capacity.saturating_mul(network.width()));
        Self {
            history: History {
                network,
                vectors,
                capacity,
                sentences: 0,
            },
            pooled: memory.take(network.width()),
        }
    }

    pub(super) fn reset(&mut self) {
        self.pooled.fill(0.0);
        self.history.sentences = 0;
    }

    pub(super) fn push(&mut self, sentence: &[f32], sums: &mut [f32]) {
        let history = &mut self.history;
        if history.sentences >= history.capacity {
            history.pool(Some(sentence), sums, self.pooled);
        }
        shift_in(history.vectors, sentence);
        history.sentences += 1;
        if history.sentences >= history.capacity + MAX_WINDOWS {
            self.pooled.iter_mut().for_each(|sum| *sum *= 0.5);
            history.sentences -= MAX_WINDOWS / 2;
        }
    }

    /// Writes the vector that the paragraph would have if it ended with `last`.
    pub(super) fn vector(&self, last: Option<&[f32]>, sums: &mut [f32], vector: &mut [f32]) {
        copy(vector, self.pooled);
        let mut windows = self.history.sentences.saturating_sub(self.history.capacity);
        // A paragraph shorter than the window gets one window, padded with zeros.
        if last.is_some() || windows == 0 {
            self.history.pool(last, sums, vector);
            windows = windows.saturating_add(1);
        }
        if windows > 1 {
            let unit = 1.0 / windows as f32;
            vector.iter_mut().for_each(|x| *x *= unit);
        }
    }
}

impl History<'_> {
    /// Adds the window that ends in `last` to `pooled`.
    #[inline(never)]
    fn pool(&self, last: Option<&[f32]>, sums: &mut [f32], pooled: &mut [f32]) {
        let Some(layer) = self.network.sentences.convolution() else {
            return add_floats(last.unwrap_or_default().iter().copied(), 1.0, pooled);
        };
        let unused = self
            .capacity
            .saturating_sub(self.sentences)
            .saturating_mul(pooled.len());
        let earlier = runs(self.vectors.get(unused..).unwrap_or_default(), pooled.len());
        for (sentence, tap) in earlier.chain(last).zip(floats(layer.taps)) {
            add_floats(sentence.iter().copied(), tap, sums);
        }
        pool_floats(self.network.arithmetic(), sums, layer.bias, pooled);
    }
}
