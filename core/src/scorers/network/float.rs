//! The forward pass in f32: section III-C of the paper, with its equation numbers.
//!
//! Weights stay quantised in flash, and are unpacked as they are used. Each average is kept as a
//! running sum, so a question of any length takes the same memory.

use bytemuck::{must_cast, must_cast_slice_mut as cast};
use nalgebra::Vector4;

use super::{Layers, MAX_WINDOWS, PADDING, SENTENCE_END, slide};
use crate::format::{Precision, WideFilters, WordConvolution};
use crate::kernels::{floats, sqrt, tanh};
use crate::memory::{Memory, copy, runs, runs_mut, shift_in};
use crate::text::MAX_WORD;

/// Vectors are worked on in blocks of a fixed size, for which nalgebra checks no bounds.
type Block = Vector4<f32>;

pub(super) struct Pass<'e> {
    layers: &'e Layers<'e>,
    sentence: Sentence<'e>,
    /// The rows of the words that the text so far ends in, which more text can change. There are at
    /// most two words, and a word has at most a row for each letter.
    last: heapless::Vec<u16, { 2 * MAX_WORD }>,
    paragraph: Paragraph<'e>,
}

/// The word convolution, part of the way along a sentence.
struct Sentence<'e> {
    /// The rows of the last hs words.
    window: &'e mut [u32],
    /// Σ s⁽ⁱ⁾ so far.
    sum: &'e mut [f32],
    /// The words so far.
    words: u32,
}

/// The sentence convolution, part of the way along a question.
struct Paragraph<'e> {
    /// The last ht − 1 sentences' vectors, the newest at the end.
    earlier: &'e mut [f32],
    /// Σ t⁽ⁱ⁾ so far.
    sum: &'e mut [f32],
    /// The sentences so far.
    sentences: usize,
}

impl<'e> Pass<'e> {
    /// For a window or z, and then for a copy of the sentence or the scores.
    pub(super) fn scratch_words(layers: &Layers<'_>) -> usize {
        let copy = usize::from(layers.network.words.window) + layers.width();
        Self::work_words(layers).saturating_add(copy.max(layers.scores()))
    }

    fn work_words(layers: &Layers<'_>) -> usize {
        let (words, z) = (&layers.network.words, layers.network.output.columns);
        let features = match words.precision {
            Precision::F32 => layers.wide(),
            _ => layers.wide().min(WideFilters::BATCH),
        };
        words.window_words().saturating_add(features).max(z.into())
    }

    pub(super) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        let (width, earlier) = (layers.width(), layers.sentence_window().saturating_sub(1));
        Self {
            layers,
            sentence: Sentence {
                window: memory.take(layers.network.words.window.into()),
                sum: memory.take(width),
                words: 0,
            },
            last: heapless::Vec::new(),
            paragraph: Paragraph {
                earlier: memory.take(earlier.saturating_mul(width)),
                sum: memory.take(width),
                sentences: 0,
            },
        }
    }

    pub(super) fn reset(&mut self) {
        self.sentence.reset();
        self.paragraph.sum.fill(0.0);
        self.paragraph.sentences = 0;
    }

    /// Reads a word's row, or a sentence's end.
    #[inline(never)]
    pub(super) fn read(&mut self, row: u16, scratch: &mut [u32]) {
        let (layers, sentence) = (self.layers, &mut self.sentence);
        if row != SENTENCE_END {
            sentence.push(layers, row.into(), scratch);
        }
        let has_ended = row == SENTENCE_END || sentence.words as usize >= MAX_WINDOWS;
        if has_ended && sentence.finish(layers, scratch) {
            let feature = scratch.get_mut(..layers.width()).unwrap_or_default();
            self.paragraph.push(layers, sentence.sum, cast(feature));
            sentence.reset();
        }
    }

    pub(super) fn forget_last(&mut self) {
        self.last.clear();
    }

    pub(super) fn read_last(&mut self, row: u16) {
        _ = self.last.push(row);
    }

    /// Leaves the answers' scores at the end of `scratch`, if the question ends here.
    #[inline(never)]
    pub(super) fn score(&self, scratch: &mut [u32]) {
        let (layers, mut memory) = (self.layers, Memory::new(scratch));
        let (work, rest) = (memory.take(Self::work_words(layers)), memory.rest());
        let mut memory = Memory::new(rest);
        let mut ending = Sentence {
            window: memory.take(self.sentence.window.len()),
            sum: memory.take(layers.width()),
            words: self.sentence.words,
        };
        copy(ending.window, self.sentence.window);
        copy(ending.sum, self.sentence.sum);
        (self.last.iter()).for_each(|&row| ending.push(layers, row.into(), work));
        let has_words = ending.finish(layers, work);

        let (t, w5) = (ending.sum, &layers.network.output);
        self.paragraph.finish(layers, has_words, t);
        let z = cast(work.get_mut(..w5.columns.into()).unwrap_or_default());
        match layers.pairwise() {
            Some(w4) => w4.apply(t, z), // (8) z = W⁽⁴⁾ · t̄
            None => copy(z, t),
        }
        if layers.network.unit_length {
            divide(z, sqrt(z.iter().fold(1e-12, |sum, x| sum + x * x)));
        }
        w5.apply(z, cast(layers.scores_in(rest))); // (17) y = W⁽⁵⁾ · z + b⁽⁵⁾
    }
}

impl Sentence<'_> {
    fn reset(&mut self) {
        self.window.fill(PADDING);
        self.sum.fill(0.0);
        self.words = 0;
    }

    /// Slides the window on to `row`, and adds each filter's feature if the window is whole.
    #[inline(never)]
    fn push(&mut self, layers: &Layers<'_>, row: u32, scratch: &mut [u32]) {
        let layer = &layers.network.words;
        slide(self.window, row);
        self.words = self.words.wrapping_add(1);
        if self.words.saturating_add(layer.padding.into()) < layer.window.into() {
            return;
        }
        let mut memory = Memory::new(scratch);
        let x = memory.take(layer.window_words());
        layer.unpack(self.window, x);
        let narrow = self.sum.len().saturating_sub(layers.wide());
        let (narrow, wide) = self.sum.split_at_mut_checked(narrow).unwrap_or_default();

        // (2) s⁽ⁱ⁾ = f(W⁽¹⁾ · s_{i:i+hs−1} + b⁽¹⁾), where a filter has one weight for each word
        let blocks = layer.padded_dimensions() / 4;
        let filters = runs(layer.taps, 4 * self.window.len()).zip(runs(layer.bias, 16 * blocks));
        for (sum, (w1, b1)) in runs_mut(narrow, layer.dimensions.into()).zip(filters) {
            for (at, sum) in sum.chunks_mut(4).enumerate() {
                let window = (0..self.window.len()).map(|i| word(layer, x, i * blocks + at));
                add(sum, convolve(w1, window, stored(b1, at)));
            }
        }

        // The same with a weight for each dimension of each word, and a ReLU for f
        match &layers.wide_filters {
            Some(w1) if layer.precision == Precision::F32 => {
                let features = memory.take(wide.len());
                w1.layer.apply(cast(x), features);
                (wide.iter_mut().zip(features)).for_each(|(sum, own)| *sum += relu(*own));
            }
            Some(w1) => w1.pool(x, memory.rest(), wide, |sum, product, scale, b1| {
                *sum += relu(product as f32 * f32::from_le_bytes(scale) + f32::from_le_bytes(b1));
            }),
            None => {}
        }
    }

    /// Pads the sentence and leaves its vector in `sum`, unless it has no words.
    fn finish(&mut self, layers: &Layers<'_>, scratch: &mut [u32]) -> bool {
        let layer = &layers.network.words;
        let (hs, padding) = (u32::from(layer.window), u32::from(layer.padding));
        if self.words == 0 {
            return false;
        }
        let n = self.words.saturating_add(2 * padding).max(hs);
        while self.words < n - padding.min(n) {
            self.push(layers, PADDING, scratch);
        }
        divide(self.sum, (n - hs + 1) as f32); // (3) s̄ = Σ s⁽ⁱ⁾ / (n − hs + 1)
        true
    }
}

impl Paragraph<'_> {
    /// The whole windows so far.
    fn windows(&self, layers: &Layers<'_>) -> usize {
        (self.sentences + 1).saturating_sub(layers.sentence_window())
    }

    fn push(&mut self, layers: &Layers<'_>, sentence: &[f32], feature: &mut [f32]) {
        if self.sentences + 1 >= layers.sentence_window() {
            copy(feature, sentence);
            self.convolve(layers, feature);
            (self.sum.iter_mut().zip(feature)).for_each(|(sum, feature)| *sum += *feature);
        }
        shift_in(self.earlier, sentence);
        self.sentences += 1;
        if self.windows(layers) >= MAX_WINDOWS {
            divide(self.sum, 2.0);
            self.sentences -= MAX_WINDOWS / 2;
        }
    }

    /// Turns the vector of a `last` sentence, which is zero unless it `has_words`, into t̄.
    fn finish(&self, layers: &Layers<'_>, has_words: bool, last: &mut [f32]) {
        let mut windows = self.windows(layers);
        // A paragraph shorter than the window gets one window, padded with zeros.
        if has_words || windows == 0 {
            self.convolve(layers, last);
            windows += 1;
        }
        (last.iter_mut().zip(&*self.sum)).for_each(|(last, sum)| *last += sum);
        divide(last, windows as f32); // (7) t̄ = Σ t⁽ⁱ⁾ / (l − ht + 1)
    }

    /// (6) t⁽ⁱ⁾ = f(W⁽³⁾ · t_{i:i+ht−1} + b⁽³⁾), in place of the window's `last` sentence.
    #[inline(never)]
    fn convolve(&self, layers: &Layers<'_>, last: &mut [f32]) {
        let Some(layer) = layers.convolution() else {
            return;
        };
        let width = last.len();
        let unused = (self.earlier.len()).saturating_sub(self.sentences.saturating_mul(width));
        let earlier = self.earlier.get(unused..).unwrap_or_default();
        for (at, last) in last.chunks_mut(4).enumerate() {
            let earlier = runs(earlier, width).map(|own| block(own.iter().copied().skip(4 * at)));
            let window = earlier.chain([block(last.iter().copied())]);
            copy(
                last,
                convolve(layer.taps, window, stored(layer.bias, at)).as_slice(),
            );
        }
    }
}

/// tanh(Σₐ w[a] × window[a] + b).
#[inline(always)]
fn convolve(w: &[u8], window: impl Iterator<Item = Block>, b: Block) -> Block {
    let sum = window
        .zip(floats(w))
        .fold(Block::zeros(), |sum, (x, w)| sum + x * w);
    let mut feature = (sum + b).into();
    tanh(&mut feature);
    feature.into()
}

/// By its bits, as a comparison takes an FPU three instructions and a branch.
#[inline(always)]
fn relu(x: f32) -> f32 {
    f32::from_bits((x.to_bits() as i32).max(0) as u32)
}

/// A block of an unpacked `window`. A quantised one is in the unit of the scales, which W⁽¹⁾ includes.
#[inline(always)]
fn word(layer: &WordConvolution<'_>, window: &[u32], at: usize) -> Block {
    let block = match layer.precision {
        Precision::F32 => (window.as_chunks::<4>().0.get(at)).map(|&own| must_cast(own)),
        _ => (window.as_chunks::<2>().0.get(at)).map(|&own| {
            let [a, b, c, d]: [i16; 4] = must_cast(own);
            [a as f32, b as f32, c as f32, d as f32]
        }),
    };
    block.unwrap_or_default().into()
}

/// A block of f32 in flash.
#[inline(always)]
fn stored(bytes: &[u8], at: usize) -> Block {
    block(floats(bytes.get(at.wrapping_mul(16)..).unwrap_or_default()))
}

/// The first of `numbers`, and zeros if they run out.
#[inline(always)]
fn block(mut numbers: impl Iterator<Item = f32>) -> Block {
    let mut next = || numbers.next().unwrap_or(0.0);
    Block::new(next(), next(), next(), next())
}

fn add(sum: &mut [f32], block: Block) {
    (sum.iter_mut().zip(block.as_slice())).for_each(|(sum, x)| *sum += x);
}

#[inline(never)]
fn divide(vector: &mut [f32], by: f32) {
    let factor = 1.0 / by;
    vector.iter_mut().for_each(|x| *x *= factor);
}
