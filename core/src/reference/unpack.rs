//! Turns a blob's codes, scales and fixed point into the paper's weights, as plain f32.
//!
//! The filters are unpacked whole. X, W4 and W5 would not fit in a chip's RAM, so they are unpacked
//! a row at a time.

use super::scratch::{Scratch, view};
use crate::format::{Dense, Network, Numbers, Precision, WordConvolution};
use crate::kernels::fixed::FRACTION_BITS;
use crate::kernels::floats;
use crate::network::Layers;

/// A network's sizes, under the paper's names.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) d: usize,
    pub(super) k: usize,
    pub(super) hs: usize,
    /// One if sentences are not convolved.
    pub(super) ht: usize,
    /// The length of z.
    pub(super) z: usize,
    /// Zero vectors at each end of a sentence.
    pub(super) padding: usize,
}

impl Shape {
    pub(super) fn of(network: &Network<'_>) -> Self {
        let convolution = network.sentences.convolution();
        Self {
            d: network.words.dimensions.into(),
            k: network.words.filters.into(),
            hs: network.words.window.into(),
            ht: convolution.map_or(1, |layer| layer.taps.len() / 4),
            z: network.output.columns.into(),
            padding: network.words.padding.into(),
        }
    }
}

/// A weight for each vector of a window, and a bias for each dimension.
#[derive(Clone, Copy)]
pub(super) struct Filter<'a> {
    pub(super) w: &'a [f32],
    pub(super) b: &'a [f32],
}

/// What inference needs of the paper's Θ.
pub(super) struct Weights<'a> {
    pub(super) shape: Shape,
    pub(super) x: WordVectors<'a>,
    w1: &'a [f32],
    b1: &'a [f32],
    /// W3 and b3.
    pub(super) sentence_filter: Option<Filter<'a>>,
    pub(super) w4: Option<Linear<'a>>,
    pub(super) unit_length: bool,
    /// With b5.
    pub(super) w5: Linear<'a>,
}

impl<'a> Weights<'a> {
    pub(super) fn unpack<'s: 'a>(layers: &'a Layers<'a>, scratch: &mut Scratch<'s>) -> Self {
        let (network, numbers) = (&layers.network, layers.numbers);
        let shape @ Shape { d, k, hs, ht, .. } = Shape::of(network);
        let words = &network.words;
        let [w1, b1, w3, b3] = [k * hs, k * d, ht, d * k].map(|n| scratch.take(n));
        fill(
            w1,
            coefficients(words, words.taps, WordConvolution::TAP_BITS),
        );
        for (b1, padded) in b1
            .chunks_mut(d)
            .zip(words.bias.chunks(4 * words.padded_dimensions()))
        {
            fill(b1, coefficients(words, padded, WordConvolution::BIAS_BITS));
        }
        let sentence_filter = network.sentences.convolution().map(move |layer| {
            fill(w3, stored(numbers, layer.taps, FRACTION_BITS));
            fill(b3, stored(numbers, layer.bias, FRACTION_BITS));
            Filter { w: w3, b: b3 }
        });
        Self {
            shape,
            x: WordVectors(words),
            w1,
            b1,
            sentence_filter,
            w4: network
                .pairwise
                .as_ref()
                .map(|layer| Linear(layer, numbers)),
            unit_length: network.unit_length,
            w5: Linear(&network.output, numbers),
        }
    }

    /// Each of the k pairs of W1 and b1.
    pub(super) fn word_filters(&self) -> impl Iterator<Item = Filter<'a>> {
        let (w1, b1) = (self.w1.chunks(self.shape.hs), self.b1.chunks(self.shape.d));
        w1.zip(b1).map(|(w, b)| Filter { w, b })
    }
}

/// X.
pub(super) struct WordVectors<'a>(&'a WordConvolution<'a>);

impl WordVectors<'_> {
    pub(super) fn read(&self, row: usize, x: &mut [f32]) {
        let layer = self.0;
        let bytes = layer.row(row).expect("loading checked the rows");
        if layer.precision == Precision::F32 {
            return fill(x, floats(bytes));
        }
        let (bits, scale) = (layer.precision.bits(), f32::from(layer.scales[row]));
        for (i, x) in x.iter_mut().enumerate() {
            let code = u32::from(bytes[i * bits / 8]) >> (i * bits % 8);
            *x = scale * level(layer.precision, code);
        }
    }
}

/// A matrix W, and a bias b that may be zero.
pub(super) struct Linear<'a>(&'a Dense<'a>, Numbers);

impl Linear<'_> {
    /// `output` = W · `input` + b, unpacking each row of W into `scratch`.
    pub(super) fn apply(&self, input: &[f32], scratch: &mut [f32], output: &mut [f32]) {
        let layer = self.0;
        let words = layer.weights.as_chunks().0;
        let weights = &mut scratch[..input.len()];
        let mut scales = stored(self.1, layer.scales, Dense::SCALE_BITS);
        let mut bias = stored(self.1, layer.bias, FRACTION_BITS);
        for (row, output) in output.iter_mut().enumerate() {
            for (column, weight) in weights.iter_mut().enumerate() {
                let (word, shift) = layer.position(row, column);
                let code = u32::from_le_bytes(words[word]) >> shift;
                *weight = match layer.precision {
                    Precision::F32 => f32::from_bits(code),
                    quantised => level(quantised, code),
                };
            }
            let product = view(weights).dot(&view(input));
            *output = scales.next().unwrap_or(1.0) * product + bias.next().unwrap_or(0.0);
        }
    }
}

fn fill(numbers: &mut [f32], values: impl Iterator<Item = f32>) {
    numbers
        .iter_mut()
        .zip(values)
        .for_each(|(number, value)| *number = value);
}

/// The word convolution's taps or bias, which a quantised model keeps in fixed point.
fn coefficients(layer: &WordConvolution<'_>, bytes: &[u8], bits: u32) -> impl Iterator<Item = f32> {
    stored(
        Numbers::of(layer.precision, crate::FORMAT_VERSION),
        bytes,
        bits,
    )
}

/// Numbers that have this many fractional `bits` if they are fixed point.
fn stored(numbers: Numbers, bytes: &[u8], bits: u32) -> impl Iterator<Item = f32> {
    let (is_f32, unit) = (numbers == Numbers::Floats, 1.0 / (1 << bits) as f32);
    floats(bytes).map(move |x| {
        if is_f32 {
            x
        } else {
            x.to_bits() as i32 as f32 * unit
        }
    })
}

fn level(precision: Precision, code: u32) -> f32 {
    (2 * (code as i32 & precision.max_code()) - precision.max_code()) as f32
}
