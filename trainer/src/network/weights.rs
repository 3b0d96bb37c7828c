//! The network's shape and parameters.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Lexicon, Paragraph};

/// The paper's network, or one with fewer layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Architecture {
    /// Word convolution, sentence convolution and pairwise layer
    HcnnE,
    /// No pairwise layer and no answer vectors
    Hcnn,
    /// Word convolution only; sentences are averaged
    #[value(name = "cnn-2")]
    #[serde(rename = "cnn-2")]
    Cnn2,
    /// Word convolution only, over the whole question as one sentence
    Flat,
}

/// Every size but the vocabulary's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Which layers there are.
    pub architecture: Architecture,
    /// d.
    pub dimensions: usize,
    /// k.
    pub filters: usize,
    /// hs.
    pub word_window: usize,
    /// Zero vectors before and after each sentence.
    pub padding: usize,
    /// ht.
    pub sentence_window: usize,
    /// Whether z is scaled to length one.
    pub unit_length: bool,
    /// Whether there are W2, b2, E and α, which only the paper's losses use.
    pub side_losses: bool,
    /// m.
    pub answers: usize,
}

/// The parameters other than X, by the paper's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tensor {
    /// The word convolution's taps, k × hs.
    W1,
    /// Its bias, k × d.
    B1,
    /// The sentence softmax's weights, m × dk.
    W2,
    /// Its bias.
    B2,
    /// The sentence convolution's taps, ht.
    W3,
    /// Its bias, dk.
    B3,
    /// The pairwise layer, d × dk.
    W4,
    /// The paragraph softmax's weights, m × the length of z.
    W5,
    /// Its bias.
    B5,
    /// The answers' vectors, m × d.
    E,
    /// The share of the pairwise loss.
    Alpha,
}

impl Tensor {
    /// All of them, in the order of [`Network::layers`].
    pub const ALL: [Self; 11] = {
        use Tensor::*;
        [W1, B1, W2, B2, W3, B3, W4, W5, B5, E, Alpha]
    };
}

impl Shape {
    /// The length of a sentence's or a paragraph's vector, d·k.
    pub fn width(&self) -> usize {
        self.dimensions * self.filters
    }

    /// The length of z.
    pub fn z_length(&self) -> usize {
        if self.has_pairwise_layer() {
            self.dimensions
        } else {
            self.width()
        }
    }

    /// True only for HCNN-E.
    pub fn has_pairwise_layer(&self) -> bool {
        self.architecture == Architecture::HcnnE
    }

    /// True for HCNN-E and HCNN.
    pub fn has_sentence_convolution(&self) -> bool {
        matches!(self.architecture, Architecture::HcnnE | Architecture::Hcnn)
    }

    /// A question's sentences as this shape reads them.
    pub fn arrange(&self, paragraph: Paragraph) -> Paragraph {
        if self.architecture == Architecture::Flat && paragraph.len() > 1 {
            vec![paragraph.concat()]
        } else {
            paragraph
        }
    }

    /// Where a tensor lies in [`Network::layers`]; empty if this shape lacks it.
    pub fn range(&self, tensor: Tensor) -> Range<usize> {
        let start = Tensor::ALL[..tensor as usize]
            .iter()
            .map(|&t| self.length(t))
            .sum();
        start..start + self.length(tensor)
    }

    fn length(&self, tensor: Tensor) -> usize {
        let side = usize::from(self.side_losses);
        let sentences = usize::from(self.has_sentence_convolution());
        let pairwise = usize::from(self.has_pairwise_layer());
        match tensor {
            Tensor::W1 => self.filters * self.word_window,
            Tensor::B1 => self.width(),
            Tensor::W2 => side * self.answers * self.width(),
            Tensor::B2 => side * self.answers,
            Tensor::W3 => sentences * self.sentence_window,
            Tensor::B3 => sentences * self.width(),
            Tensor::W4 => pairwise * self.dimensions * self.width(),
            Tensor::W5 => self.answers * self.z_length(),
            Tensor::B5 => self.answers,
            Tensor::E => side * pairwise * self.answers * self.dimensions,
            Tensor::Alpha => side * pairwise,
        }
    }
}

/// A network and the words that it reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// Its sizes.
    pub shape: Shape,
    /// What each row of `vectors` stands for.
    pub lexicon: Lexicon,
    /// X, one row for each entry of the lexicon.
    pub vectors: Vec<f32>,
    /// Every [`Tensor`], end to end.
    pub layers: Vec<f32>,
}

impl Network {
    /// A network with random vectors of about `spread` a dimension, whose layers start close to
    /// an average of the words.
    pub fn new(shape: Shape, lexicon: Lexicon, spread: f32, random: &mut fastrand::Rng) -> Self {
        let mut noise = |size: f32| (random.f32() * 2.0 - 1.0) * size;
        let vectors = (0..lexicon.entries.len() * shape.dimensions).map(|_| noise(spread));
        let vectors = vectors.collect();
        let (window, d) = (shape.word_window, shape.dimensions);
        let mut layers = Vec::new();
        for tensor in Tensor::ALL {
            layers.extend((0..shape.length(tensor)).map(|i| match tensor {
                Tensor::W1 if i % window == (window / 2 + i / window) % window => 1.0,
                Tensor::W1 => noise(0.1),
                Tensor::W3 => 1.0 / (shape.sentence_window as f32).sqrt(),
                Tensor::W4 if i % d == i / shape.width() => 1.0 / shape.filters as f32,
                Tensor::W2 | Tensor::W5 | Tensor::E => noise(0.1),
                Tensor::Alpha => 0.5,
                Tensor::W4 | Tensor::B1 | Tensor::B2 | Tensor::B3 | Tensor::B5 => 0.0,
            }));
        }
        Self {
            shape,
            lexicon,
            vectors,
            layers,
        }
    }

    /// One tensor's numbers.
    pub fn tensor(&self, tensor: Tensor) -> &[f32] {
        &self.layers[self.shape.range(tensor)]
    }

    /// One tensor's numbers, to change.
    pub fn tensor_mut(&mut self, tensor: Tensor) -> &mut [f32] {
        &mut self.layers[self.shape.range(tensor)]
    }

    /// One word's vector.
    pub fn vector(&self, row: usize) -> &[f32] {
        &self.vectors[row * self.shape.dimensions..][..self.shape.dimensions]
    }

    /// Whether every number is one that a blob can hold.
    pub fn is_in_range(&self) -> bool {
        self.vectors
            .iter()
            .chain(&self.layers)
            .all(|&number| hcnn::format::in_range(number))
    }
}
