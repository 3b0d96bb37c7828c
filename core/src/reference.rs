//! The forward pass as the paper writes it, in plain nalgebra and libm, with its equation numbers.
//!
//! The engine is tested and timed against this. It is slow and, unlike the engine, may panic.

use nalgebra::{Dyn, U1, VectorView, VectorViewMut};

use crate::format::{Dense, Index, Network, Precision, Sentences, Vocabulary, WordConvolution};
use crate::kernels::floats;
use crate::text::{FeatureStream, Token, Tokeniser, spell};
use crate::{Error, Model};

type Vector<'a> = VectorViewMut<'a, f32, Dyn, U1, Dyn>;

fn vector(numbers: &mut [f32]) -> Vector<'_> {
    let rows = Dyn(numbers.len());
    Vector::from_slice_generic(numbers, rows, U1)
}

fn view(numbers: &[f32]) -> VectorView<'_, f32, Dyn, U1, Dyn> {
    VectorView::from_slice_generic(numbers, Dyn(numbers.len()), U1)
}

/// Cuts `length` zeros off the front of `scratch`.
fn take<'a>(scratch: &mut &'a mut [f32], length: usize) -> &'a mut [f32] {
    let taken = scratch
        .split_off_mut(..length)
        .expect("the scratch's length was checked");
    taken.fill(0.0);
    taken
}

/// The scratch that [`probabilities`] needs.
pub fn scratch_len(model: &Model<'_>) -> usize {
    let network = model.classifier.network.as_ref().map_or(0, |(network, _)| {
        let (hs, ht) = windows(network);
        let (d, width) = (usize::from(network.words.dimensions), network.width());
        let z = usize::from(network.output.columns);
        (hs + 1) * d + (ht + 3) * width + z + width.max(z)
    });
    network + 2 * model.answer_count()
}

fn windows(network: &Network<'_>) -> (usize, usize) {
    (
        network.words.window.into(),
        network
            .sentences
            .convolution()
            .map_or(1, |layer| layer.taps.len() / 4),
    )
}

/// Each answer's probability, in the model's order.
pub fn probabilities<'s>(
    model: &Model<'_>,
    question: &[u8],
    mut scratch: &'s mut [f32],
) -> Result<&'s [f32], Error> {
    let (needed, given) = (scratch_len(model), scratch.len());
    if given < needed {
        return Err(Error::WorkspaceTooSmall { needed, given });
    }
    let y = take(&mut scratch, model.answer_count());
    let sums = take(&mut scratch, model.answer_count());
    if let Some((network, vocabulary)) = &model.classifier.network {
        network_scores(network, vocabulary, question, scratch, y);
    }
    if let Some(index) = &model.classifier.index {
        add_index_scores(index, question, bytemuck::must_cast_slice_mut(sums), y);
    }

    // (11)
    let mut p = vector(y);
    let best = p.max();
    p.apply(|y| *y = libm::expf(*y - best));
    p /= p.sum();
    Ok(y)
}

fn network_scores(
    network: &Network<'_>,
    vocabulary: &Vocabulary<'_>,
    question: &[u8],
    mut scratch: &mut [f32],
    y: &mut [f32],
) {
    let layer = &network.words;
    let (d, width) = (usize::from(layer.dimensions), network.width());
    let (hs, ht) = windows(network);
    let mut words = Convolution::new(&mut scratch, hs, d, width);
    let mut sentences = Convolution::new(&mut scratch, ht, width, width);
    let padding = usize::from(layer.padding);

    let word_filter = |filter: usize| {
        let taps = coefficients(layer, layer.taps, WordConvolution::TAP_BITS).skip(filter * hs);
        let bias = coefficients(layer, layer.bias, WordConvolution::BIAS_BITS);
        (taps, bias.skip(filter * layer.padded_dimensions()))
    };
    let (w3, b3) = network
        .sentences
        .convolution()
        .map_or((&[][..], &[][..]), |layer| (layer.taps, layer.bias));
    let sentence_filter = |_| (floats(w3), floats(b3));

    let mut read = |token: Token<'_>| match token {
        Token::Word(word) => {
            let convolve = |row| {
                if words.length == 0 {
                    words.pad(padding, word_filter);
                }
                words.push(|x| word_vector(layer, row, x), word_filter); // (2)
            };
            spell(
                word,
                vocabulary.pieces,
                |hash| vocabulary.row(hash),
                convolve,
            );
        }
        Token::SentenceEnd if words.length == 0 => {}
        Token::SentenceEnd => {
            words.pad(padding, word_filter);
            let s = words.average(word_filter); // (3)
            if network.sentences.convolution().is_some() {
                sentences.push(|newest| newest.copy_from_slice(s), sentence_filter); // (6)
            } else {
                vector(sentences.pooled).axpy(1.0, &view(s), 1.0);
                sentences.length += 1;
            }
            words.clear();
        }
    };
    Tokeniser::tokenise(question, &mut |token| match (token, network.sentences) {
        (Token::SentenceEnd, Sentences::Joined) => {}
        _ => read(token),
    });
    read(Token::SentenceEnd);
    if network.sentences.convolution().is_none() {
        sentences.length = sentences.length.max(1);
    }
    let t = sentences.average(sentence_filter); // (7)

    let z = take(&mut scratch, network.output.columns.into());
    match &network.pairwise {
        Some(w4) => multiply(w4, t, scratch, z), // (8)
        None => z.copy_from_slice(t),
    }
    if network.unit_length {
        let length = libm::sqrtf(view(z).norm_squared() + 1e-12);
        vector(z).unscale_mut(length);
    }
    multiply(&network.output, z, scratch, y); // (17)
}

/// A sliding window of vectors, and the sum of tanh(W · window + b) for each filter.
struct Convolution<'a> {
    window: &'a mut [f32],
    feature: &'a mut [f32],
    pooled: &'a mut [f32],
    height: usize,
    length: usize,
}

impl<'a> Convolution<'a> {
    fn new(scratch: &mut &'a mut [f32], height: usize, inputs: usize, outputs: usize) -> Self {
        Self {
            window: take(scratch, height * inputs),
            feature: take(scratch, inputs),
            pooled: take(scratch, outputs),
            height,
            length: 0,
        }
    }

    fn push<W: Iterator<Item = f32>, B: Iterator<Item = f32>>(
        &mut self,
        write: impl FnOnce(&mut [f32]),
        filter: impl Fn(usize) -> (W, B),
    ) {
        let inputs = self.feature.len();
        self.window.copy_within(inputs.., 0);
        write(&mut self.window[(self.height - 1) * inputs..]);
        self.length += 1;
        if self.length < self.height {
            return;
        }
        for (number, pooled) in self.pooled.chunks_mut(inputs).enumerate() {
            let (w, b) = filter(number);
            self.feature
                .iter_mut()
                .zip(b)
                .for_each(|(feature, b)| *feature = b);
            let mut feature = vector(self.feature);
            for (x, w) in self.window.chunks(inputs).zip(w) {
                feature.axpy(w, &view(x), 1.0);
            }
            feature.apply(|x| *x = libm::tanhf(*x));
            vector(pooled).axpy(1.0, &feature, 1.0);
        }
    }

    fn pad<W: Iterator<Item = f32>, B: Iterator<Item = f32>>(
        &mut self,
        zeros: usize,
        filter: impl Fn(usize) -> (W, B),
    ) {
        (0..zeros).for_each(|_| self.push(|x| x.fill(0.0), &filter));
    }

    fn average<W: Iterator<Item = f32>, B: Iterator<Item = f32>>(
        &mut self,
        filter: impl Fn(usize) -> (W, B),
    ) -> &[f32] {
        self.pad(self.height.saturating_sub(self.length), filter);
        vector(self.pooled).unscale_mut((self.length - self.height + 1) as f32);
        self.pooled
    }

    fn clear(&mut self) {
        self.pooled.fill(0.0);
        self.length = 0;
    }
}

/// The word convolution's taps or bias, which a quantised model keeps in fixed point.
fn coefficients(layer: &WordConvolution<'_>, bytes: &[u8], bits: u32) -> impl Iterator<Item = f32> {
    let (is_f32, unit) = (layer.precision == Precision::F32, 1.0 / (1 << bits) as f32);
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

fn word_vector(layer: &WordConvolution<'_>, row: usize, x: &mut [f32]) {
    let bytes = layer.row(row).expect("loading checked the rows");
    if layer.precision == Precision::F32 {
        return x
            .iter_mut()
            .zip(floats(bytes))
            .for_each(|(x, stored)| *x = stored);
    }
    let (bits, scale) = (layer.precision.bits(), f32::from(layer.scales[row]));
    for (i, x) in x.iter_mut().enumerate() {
        *x = scale
            * level(
                layer.precision,
                u32::from(bytes[i * bits / 8]) >> (i * bits % 8),
            );
    }
}

fn multiply(layer: &Dense<'_>, input: &[f32], scratch: &mut [f32], output: &mut [f32]) {
    let words = layer.weights.as_chunks().0;
    let weights = &mut scratch[..input.len()];
    let (mut scales, mut bias) = (floats(layer.scales), floats(layer.bias));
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

fn add_index_scores(index: &Index<'_>, question: &[u8], sums: &mut [i32], y: &mut [f32]) {
    let mut stream = FeatureStream::new(index.features);
    let mut features = 0_u64;
    let mut add = |_, hash| {
        features += 1;
        index.add(hash, sums);
    };
    Tokeniser::tokenise(question, &mut |token| match token {
        Token::Word(word) => stream.word(word, &mut add),
        Token::SentenceEnd => stream.end_sentence(&mut add),
    });
    stream.end_sentence(&mut add);
    let unit = index.scale / libm::sqrtf(features.max(1) as f32);
    y.iter_mut()
        .zip(sums)
        .for_each(|(y, sum)| *y += *sum as f32 * unit);
}
