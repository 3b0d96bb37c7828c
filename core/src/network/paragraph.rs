//! The sentence convolution and its average, equations (6) and (7).

use bytemuck::{must_cast_slice, must_cast_slice_mut as cast};

use super::Layers;
use crate::kernels::Real;
use crate::memory::{Memory, copy, runs, shift_in};

/// At this many windows the sum and its count are halved, before rounding can swallow new ones.
const MAX_WINDOWS: usize = 4096;

/// The finished sentences of a question. Its words are f32 or fixed point, as the network is.
pub(super) struct Paragraph<'e> {
    history: History<'e>,
    /// The sum of the whole windows so far.
    pooled: &'e mut [u32],
}

/// The last ht − 1 sentences' vectors, the newest at the end.
struct History<'e> {
    layers: &'e Layers<'e>,
    vectors: &'e mut [u32],
    /// ht − 1.
    capacity: usize,
    /// The sentences so far, less those that halving took.
    sentences: usize,
}

impl<'e> Paragraph<'e> {
    pub(super) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        let window = layers.convolution().map_or(1, |layer| layer.taps.len() / 4);
        let (capacity, width) = (window.saturating_sub(1), layers.network.width());
        Self {
            history: History {
                layers,
                vectors: memory.take(capacity.saturating_mul(width)),
                capacity,
                sentences: 0,
            },
            pooled: memory.take(width),
        }
    }

    pub(super) fn reset(&mut self) {
        self.pooled.fill(0);
        self.history.sentences = 0;
    }

    #[inline(always)]
    pub(super) fn push<R: Real>(&mut self, sentence: &[u32], sums: &mut [u32]) {
        let history = &mut self.history;
        if history.sentences >= history.capacity {
            history.pool::<R>(Some(sentence), sums, cast(self.pooled));
        }
        shift_in(history.vectors, sentence);
        history.sentences += 1;
        if history.sentences >= history.capacity + MAX_WINDOWS {
            R::divide(cast(self.pooled), 2);
            history.sentences -= MAX_WINDOWS / 2;
        }
    }

    /// Writes the vector that the paragraph would have if it ended with `last`.
    #[inline(always)]
    pub(super) fn vector<R: Real>(&self, last: Option<&[u32]>, sums: &mut [u32], vector: &mut [R]) {
        copy(cast(vector), self.pooled);
        let mut windows = self.history.sentences.saturating_sub(self.history.capacity);
        // A paragraph shorter than the window gets one window, padded with zeros.
        if last.is_some() || windows == 0 {
            self.history.pool(last, sums, vector);
            windows = windows.saturating_add(1);
        }
        if windows > 1 {
            R::divide(vector, windows as u32);
        }
    }
}

impl History<'_> {
    /// Adds the window that ends in `last` to `pooled`.
    #[inline(never)]
    fn pool<R: Real>(&self, last: Option<&[u32]>, sums: &mut [u32], pooled: &mut [R]) {
        let Some(layer) = self.layers.convolution() else {
            let last = pooled
                .iter_mut()
                .zip(must_cast_slice(last.unwrap_or_default()));
            return last.for_each(|(pooled, &x)| *pooled = *pooled + x);
        };
        let (numbers, sums): (_, &mut [R]) = (self.layers.numbers, cast(sums));
        let unused = (self.capacity.saturating_sub(self.sentences)).saturating_mul(pooled.len());
        let earlier = runs(self.vectors.get(unused..).unwrap_or_default(), pooled.len());
        for (sentence, &tap) in earlier.chain(last).zip(layer.taps.as_chunks().0) {
            let tap = R::stored(tap, numbers);
            let terms = sums.iter_mut().zip(must_cast_slice(sentence));
            terms.for_each(|(sum, &x)| *sum = *sum + tap * x);
        }
        pool_tanh(sums, layer.bias, numbers, pooled);
    }
}

/// Adds the tanh of each of `sums`, plus its `bias`, to `pooled`, and clears `sums`.
#[inline(never)]
pub(super) fn pool_tanh<R: Real>(
    sums: &mut [R],
    bias: &[u8],
    numbers: crate::format::Numbers,
    pooled: &mut [R],
) {
    for ((sum, pooled), &bias) in sums.iter_mut().zip(pooled).zip(bias.as_chunks().0) {
        let sum = core::mem::replace(sum, R::zeroed());
        *pooled = *pooled + (sum + R::stored(bias, numbers)).tanh();
    }
}
