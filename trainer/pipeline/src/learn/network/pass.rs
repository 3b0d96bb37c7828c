//! From words to z, and the gradient back again.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::convolution::{Filter, WideFilters};
use super::{Network, Paragraph, Reader, Shape, Tensor};
use crate::learn::optimiser::Gradient;
use crate::maths::linear::{add_scaled, dot, multiply, multiply_back};

/// What a forward pass computed.
pub(crate) struct Pass<'a> {
    network: &'a Network,
    paragraph: &'a Paragraph,
    /// By sentence, then by filter.
    word_features: Vec<Vec<f32>>,
    /// By sentence, if there are wide filters.
    wide_features: Vec<Vec<f32>>,
    /// Each sentence's vector, end to end.
    pub sentences: Vec<f32>,
    sentence_features: Vec<f32>,
    t: Vec<f32>,
    /// What z was divided by.
    length: f32,
    /// Equation (8).
    pub z: Vec<f32>,
}

impl Network {
    fn word_filter(&self, filter: usize) -> Filter<'_> {
        let Shape {
            word_window,
            dimensions,
            padding,
            ..
        } = self.shape;
        Filter {
            taps: &self.tensor(Tensor::W1)[filter * word_window..][..word_window],
            bias: &self.tensor(Tensor::B1)[filter * dimensions..][..dimensions],
            padding,
        }
    }

    fn wide_filters(&self) -> WideFilters<'_> {
        WideFilters {
            weights: self.tensor(Tensor::Wide),
            bias: self.tensor(Tensor::WideBias),
            window: self.shape.word_window,
            padding: self.shape.padding,
        }
    }

    fn sentence_filter(&self) -> Filter<'_> {
        Filter {
            taps: self.tensor(Tensor::W3),
            bias: self.tensor(Tensor::B3),
            padding: 0,
        }
    }

    fn words(&self, sentence: &[u32]) -> Vec<&[f32]> {
        sentence
            .iter()
            .map(|&row| self.vector(row as usize))
            .collect()
    }

    /// Runs a question as far as z.
    pub(crate) fn forward<'a>(&'a self, paragraph: &'a Paragraph) -> Pass<'a> {
        let (shape, width) = (self.shape, self.shape.width());
        let mut sentences = vec![0.0; paragraph.len() * width];
        let (mut word_features, mut wide_features) = (Vec::new(), Vec::new());
        for (sentence, vector) in paragraph.iter().zip(sentences.chunks_exact_mut(width)) {
            let words = self.words(sentence);
            let (vector, wide) = vector.split_at_mut(width - shape.wide_filters);
            wide_features
                .extend((!wide.is_empty()).then(|| self.wide_filters().forward(&words, wide)));
            for (filter, average) in vector.chunks_exact_mut(shape.dimensions).enumerate() {
                word_features.push(self.word_filter(filter).forward(&words, average));
            }
        }

        let inputs: Vec<_> = sentences.chunks_exact(width).collect();
        let (mut t, mut sentence_features) = (vec![0.0; width], Vec::new());
        if shape.has_sentence_convolution() {
            sentence_features = self.sentence_filter().forward(&inputs, &mut t);
        } else {
            inputs
                .iter()
                .for_each(|s| add_scaled(&mut t, 1.0 / inputs.len() as f32, s));
        }

        let mut z = if shape.has_pairwise_layer() {
            multiply(self.tensor(Tensor::W4), &t)
        } else {
            t.clone()
        };
        let length = if shape.unit_length {
            (dot(&z, &z) + 1e-12).sqrt()
        } else {
            1.0
        };
        z.iter_mut().for_each(|z| *z /= length);
        Pass {
            network: self,
            paragraph,
            word_features,
            wide_features,
            sentences,
            sentence_features,
            t,
            length,
            z,
        }
    }

    /// A column for each text: its z, or zeros if the network can read none of its words.
    pub(crate) fn directions(&self, reader: &Reader, texts: &[&str]) -> DMatrix<f32> {
        let length = self.shape.z_length();
        let z = |text: &&str| match self.shape.arrange(reader.text(text)) {
            paragraph if paragraph.is_empty() => vec![0.0; length],
            paragraph => self.forward(&paragraph).z,
        };
        DMatrix::from_vec(
            length,
            texts.len(),
            texts.par_iter().flat_map_iter(z).collect(),
        )
    }

    /// Each answer's score, equation (17).
    pub fn scores(&self, paragraph: &Paragraph) -> Vec<f32> {
        let mut scores = multiply(self.tensor(Tensor::W5), &self.forward(paragraph).z);
        add_scaled(&mut scores, 1.0, self.tensor(Tensor::B5));
        scores
    }
}

impl Pass<'_> {
    /// Adds to `gradient` what follows from the gradients of z and of [`Self::sentences`].
    /// `d_sentences` may be empty.
    pub fn backward(&self, mut dz: Vec<f32>, mut d_sentences: Vec<f32>, gradient: &mut Gradient) {
        let network = self.network;
        let (shape, width) = (network.shape, network.shape.width());
        if shape.unit_length {
            let along = dot(&dz, &self.z);
            dz.iter_mut()
                .zip(&self.z)
                .for_each(|(dz, z)| *dz = (*dz - along * z) / self.length);
        }
        let dt = if shape.has_pairwise_layer() {
            multiply_back(
                network.tensor(Tensor::W4),
                &self.t,
                &dz,
                gradient.unless_frozen(shape.range(Tensor::W4)),
            )
        } else {
            dz
        };

        d_sentences.resize(self.sentences.len(), 0.0);
        if shape.has_sentence_convolution() {
            let inputs: Vec<_> = self.sentences.chunks_exact(width).collect();
            let layer = gradient
                .at(shape.range(Tensor::W3).start..shape.range(Tensor::B3).end)
                .split_at_mut(shape.sentence_window);
            let features = &self.sentence_features;
            network
                .sentence_filter()
                .backward(&inputs, features, &dt, layer, &mut d_sentences);
        } else {
            let share = 1.0 / self.paragraph.len() as f32;
            d_sentences
                .chunks_exact_mut(width)
                .for_each(|ds| add_scaled(ds, share, &dt));
        }

        let d_sentences = d_sentences.chunks_exact(width);
        for (place, (sentence, d_sentence)) in self.paragraph.iter().zip(d_sentences).enumerate() {
            let (d_narrow, d_wide) = d_sentence.split_at(width - shape.wide_filters);
            let words = network.words(sentence);
            let mut d_words = vec![0.0; words.len() * shape.dimensions];
            let layer = gradient.at(0..shape.range(Tensor::B1).end);
            let (d_taps, d_bias) = layer.split_at_mut(shape.range(Tensor::B1).start);
            for (filter, d_average) in d_narrow.chunks_exact(shape.dimensions).enumerate() {
                let features = &self.word_features[place * shape.filters + filter];
                let d_taps = &mut d_taps[filter * shape.word_window..];
                let layer = (d_taps, &mut d_bias[filter * shape.dimensions..]);
                network.word_filter(filter).backward(
                    &words,
                    features,
                    d_average,
                    layer,
                    &mut d_words,
                );
            }
            if let Some(features) = self.wide_features.get(place) {
                let weights = shape.range(Tensor::Wide);
                let layer =
                    gradient.unless_frozen(weights.start..shape.range(Tensor::WideBias).end);
                let layer = layer
                    .split_at_mut_checked(weights.len())
                    .unwrap_or_default();
                (network.wide_filters()).backward(&words, features, d_wide, layer, &mut d_words);
            }
            for (&row, d_word) in sentence.iter().zip(d_words.chunks_exact(shape.dimensions)) {
                add_scaled(gradient.at(network.vector_range(row as usize)), 1.0, d_word);
            }
        }
    }
}
