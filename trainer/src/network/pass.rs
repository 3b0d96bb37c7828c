//! From words to z, and the gradient back again.

use super::convolution::Filter;
use super::linear::{add_scaled, dot, multiply, multiply_back};
use super::{Network, Paragraph, Shape, Tensor};

/// The gradient of some questions' loss.
#[derive(Clone, Debug)]
pub struct Gradient {
    shape: Shape,
    /// Laid out like [`Network::layers`].
    pub layers: Vec<f32>,
    /// The rows that were read, once for each time.
    pub rows: Vec<u32>,
    /// A vector for each of `rows`.
    pub vectors: Vec<f32>,
}

impl Gradient {
    /// All zeros.
    pub fn new(network: &Network) -> Self {
        let layers = vec![0.0; network.layers.len()];
        Self {
            shape: network.shape,
            layers,
            rows: Vec::new(),
            vectors: Vec::new(),
        }
    }

    /// Back to zeros.
    pub fn clear(&mut self) {
        self.layers.fill(0.0);
        self.rows.clear();
        self.vectors.clear();
    }

    /// One tensor's gradient.
    pub fn tensor(&mut self, tensor: Tensor) -> &mut [f32] {
        &mut self.layers[self.shape.range(tensor)]
    }
}

/// What a forward pass computed.
pub struct Pass<'a> {
    network: &'a Network,
    paragraph: &'a Paragraph,
    /// By sentence, then by filter.
    word_features: Vec<Vec<f32>>,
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
    pub fn forward<'a>(&'a self, paragraph: &'a Paragraph) -> Pass<'a> {
        let (shape, width) = (self.shape, self.shape.width());
        let mut sentences = vec![0.0; paragraph.len() * width];
        let mut word_features = Vec::new();
        for (sentence, vector) in paragraph.iter().zip(sentences.chunks_exact_mut(width)) {
            let words = self.words(sentence);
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
            sentences,
            sentence_features,
            t,
            length,
            z,
        }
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
                gradient.tensor(Tensor::W4),
            )
        } else {
            dz
        };

        d_sentences.resize(self.sentences.len(), 0.0);
        if shape.has_sentence_convolution() {
            let inputs: Vec<_> = self.sentences.chunks_exact(width).collect();
            let layer = gradient.layers[shape.range(Tensor::W3).start..]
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

        let (d_taps, d_bias) = gradient.layers.split_at_mut(shape.range(Tensor::B1).start);
        let mut filters = self
            .word_features
            .iter()
            .zip(d_sentences.chunks_exact(shape.dimensions));
        for sentence in self.paragraph {
            let (words, start) = (network.words(sentence), gradient.vectors.len());
            gradient.rows.extend(sentence);
            gradient
                .vectors
                .resize(gradient.rows.len() * shape.dimensions, 0.0);
            for (filter, (features, d_average)) in (0..shape.filters).zip(&mut filters) {
                let d_taps = &mut d_taps[filter * shape.word_window..];
                let layer = (d_taps, &mut d_bias[filter * shape.dimensions..]);
                let d_words = &mut gradient.vectors[start..];
                network
                    .word_filter(filter)
                    .backward(&words, features, d_average, layer, d_words);
            }
        }
    }
}
