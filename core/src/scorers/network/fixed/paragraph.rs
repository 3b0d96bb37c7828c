//! The sentence convolution and its average, equations (6) and (7).

use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::memory::{Memory, copy, runs, shift_in};
use crate::scorers::network::{Layers, MAX_WINDOWS};

/// The finished sentences of a question.
pub(super) struct Paragraph<'e> {
    history: History<'e>,
    /// The sum of the whole windows so far.
    pooled: &'e mut [Fixed],
}

/// The last ht − 1 sentences' vectors, the newest at the end.
struct History<'e> {
    layers: &'e Layers<'e>,
    vectors: &'e mut [Fixed],
    /// ht − 1.
    capacity: usize,
    /// The sentences so far, less those that halving took.
    sentences: usize,
}

impl<'e> Paragraph<'e> {
    pub(super) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        let (capacity, width) = (layers.sentence_window().saturating_sub(1), layers.width());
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
        self.pooled.fill(Fixed(0));
        self.history.sentences = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, sentence: &[Fixed], sums: &mut [Fixed]) {
        let history = &mut self.history;
        if history.sentences >= history.capacity {
            history.pool(Some(sentence), sums, self.pooled);
        }
        shift_in(history.vectors, sentence);
        history.sentences += 1;
        if history.sentences >= history.capacity + MAX_WINDOWS {
            Fixed::divide(self.pooled, 2);
            history.sentences -= MAX_WINDOWS / 2;
        }
    }

    /// Writes the vector that the paragraph would have if it ended with `last`.
    #[inline(always)]
    pub(super) fn vector(&self, last: Option<&[Fixed]>, sums: &mut [Fixed], vector: &mut [Fixed]) {
        copy(vector, self.pooled);
        let mut windows = self.history.sentences.saturating_sub(self.history.capacity);
        // A paragraph shorter than the window gets one window, padded with zeros.
        if last.is_some() || windows == 0 {
            self.history.pool(last, sums, vector);
            windows = windows.saturating_add(1);
        }
        if windows > 1 {
            Fixed::divide(vector, windows as u32);
        }
    }
}

impl History<'_> {
    /// Adds the window that ends in `last` to `pooled`.
    #[inline(never)]
    fn pool(&self, last: Option<&[Fixed]>, sums: &mut [Fixed], pooled: &mut [Fixed]) {
        let Some(layer) = self.layers.convolution() else {
            let last = pooled.iter_mut().zip(last.unwrap_or_default());
            return last.for_each(|(pooled, &x)| *pooled = *pooled + x);
        };
        let numbers = self.layers.numbers;
        let unused = (self.capacity.saturating_sub(self.sentences)).saturating_mul(pooled.len());
        let earlier = runs(self.vectors.get(unused..).unwrap_or_default(), pooled.len());
        for (sentence, &tap) in earlier.chain(last).zip(layer.taps.as_chunks().0) {
            let tap = Fixed::stored(tap, numbers);
            let terms = sums.iter_mut().zip(sentence);
            terms.for_each(|(sum, &x)| *sum = *sum + tap * x);
        }
        for ((sum, pooled), &bias) in sums.iter_mut().zip(pooled).zip(layer.bias.as_chunks().0) {
            let sum = core::mem::replace(sum, Fixed(0));
            *pooled = *pooled + (sum + Fixed::stored(bias, numbers)).tanh();
        }
    }
}
