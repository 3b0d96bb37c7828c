//! The network's shape and parameters.

use std::ops::Range;

use hcnn::text::Spelling;
use nalgebra::DMatrix;

use super::{Entry, Lexicon, Paragraph};
use crate::learn::Architecture;
use crate::learn::checkpoint::ArrayRecord;
use crate::maths::draws::{key, mix, noise};

/// Every size but the vocabulary's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Which layers there are.
    pub architecture: Architecture,
    /// d.
    pub dimensions: usize,
    /// k.
    pub filters: usize,
    /// More filters, which span all dimensions and end in a ReLU. The paper has none.
    pub wide_filters: usize,
    /// The length of the pairwise layer's output, which in the paper is d.
    pub entity_dimensions: usize,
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
    /// The wide filters, a row of hs × d for each.
    Wide,
    /// Their bias.
    WideBias,
}

impl Tensor {
    /// All of them, in the order that they are stored.
    pub const ALL: [Self; 13] = {
        use Tensor::*;
        [W1, B1, W2, B2, W3, B3, W4, W5, B5, E, Alpha, Wide, WideBias]
    };
}

impl Shape {
    /// The length of a sentence's or a paragraph's vector: d·k, and one for each wide filter.
    pub fn width(&self) -> usize {
        self.dimensions * self.filters + self.wide_filters
    }

    /// The length of z.
    pub fn z_length(&self) -> usize {
        if self.has_pairwise_layer() {
            self.entity_dimensions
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

    /// Where a tensor lies in [`Network::parameters`]; empty if this shape lacks it.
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
            Tensor::B1 => self.dimensions * self.filters,
            Tensor::W2 => side * self.answers * self.width(),
            Tensor::B2 => side * self.answers,
            Tensor::W3 => sentences * self.sentence_window,
            Tensor::B3 => sentences * self.width(),
            Tensor::W4 => pairwise * self.entity_dimensions * self.width(),
            Tensor::W5 => self.answers * self.z_length(),
            Tensor::B5 => self.answers,
            Tensor::E => side * pairwise * self.answers * self.entity_dimensions,
            Tensor::Alpha => side * pairwise,
            Tensor::Wide => self.wide_filters * self.word_window * self.dimensions,
            Tensor::WideBias => self.wide_filters,
        }
    }
}

/// A network and the words that it reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// Its sizes.
    pub shape: Shape,
    /// What each row of `vectors` stands for.
    pub lexicon: Lexicon,
    /// Every [`Tensor`], end to end, and then X, which has a row for each entry of the lexicon.
    pub parameters: Vec<f32>,
}

const ARCHITECTURES: [Architecture; 4] = [
    Architecture::HcnnE,
    Architecture::Hcnn,
    Architecture::Cnn2,
    Architecture::Flat,
];

impl Network {
    /// A network with random vectors of about `spread` a dimension, whose layers start close to
    /// an average of the words. A word's row follows from the word, and an answer's from its key.
    pub fn new(
        shape: Shape,
        lexicon: Lexicon,
        spread: f32,
        answer_keys: &[u64],
        seed: u64,
    ) -> Self {
        let noise = |key: u64, i: usize| noise(mix(key ^ seed), i);
        let (window, d) = (shape.word_window, shape.dimensions);
        let mut parameters = Vec::new();
        for tensor in Tensor::ALL {
            let columns = shape.length(tensor) / shape.answers;
            parameters.extend((0..shape.length(tensor)).map(|i| match tensor {
                Tensor::W1 if i % window == (window / 2 + i / window) % window => 1.0,
                Tensor::W1 => 0.1 * noise(0, i),
                Tensor::W3 => 1.0 / (shape.sentence_window as f32).sqrt(),
                Tensor::W4 if i % shape.width() >= d * shape.filters => 0.05 * noise(1, i),
                Tensor::W4 if i % shape.width() % d == i / shape.width() => {
                    1.0 / shape.filters as f32
                }
                Tensor::Wide => noise(2, i) / ((window * d) as f32).sqrt(),
                Tensor::W2 | Tensor::W5 | Tensor::E => {
                    0.1 * noise(answer_keys[i / columns] ^ tensor as u64, i % columns)
                }
                Tensor::Alpha => 0.5,
                Tensor::W4
                | Tensor::B1
                | Tensor::B2
                | Tensor::B3
                | Tensor::B5
                | Tensor::WideBias => 0.0,
            }));
        }
        for key in lexicon.entries.iter().map(|entry| key(&entry.text)) {
            parameters.extend((0..d).map(|i| spread * noise(key, i)));
        }
        Self {
            shape,
            lexicon,
            parameters,
        }
    }

    /// One tensor's numbers.
    pub fn tensor(&self, tensor: Tensor) -> &[f32] {
        &self.parameters[self.shape.range(tensor)]
    }

    /// One tensor's numbers, to change.
    pub fn tensor_mut(&mut self, tensor: Tensor) -> &mut [f32] {
        &mut self.parameters[self.shape.range(tensor)]
    }

    /// W5, with a column for each answer.
    pub(crate) fn entities(&self) -> DMatrix<f32> {
        DMatrix::from_column_slice(
            self.shape.z_length(),
            self.shape.answers,
            self.tensor(Tensor::W5),
        )
    }

    pub(crate) fn set_entities(&mut self, entities: &DMatrix<f32>) {
        self.tensor_mut(Tensor::W5)
            .copy_from_slice(entities.as_slice());
    }

    /// X.
    pub fn vectors(&self) -> &[f32] {
        &self.parameters[self.vector_range(0).start..]
    }

    /// X, to change.
    pub fn vectors_mut(&mut self) -> &mut [f32] {
        let start = self.vector_range(0).start;
        &mut self.parameters[start..]
    }

    /// One word's vector.
    pub fn vector(&self, row: usize) -> &[f32] {
        &self.parameters[self.vector_range(row)]
    }

    /// One word's vector, to change.
    pub fn vector_mut(&mut self, row: usize) -> &mut [f32] {
        let range = self.vector_range(row);
        &mut self.parameters[range]
    }

    pub(crate) fn vector_range(&self, row: usize) -> Range<usize> {
        let start =
            self.parameters.len() - (self.lexicon.entries.len() - row) * self.shape.dimensions;
        start..start + self.shape.dimensions
    }

    /// Gives it one more word.
    pub(crate) fn push(&mut self, entry: Entry, vector: &[f32]) {
        self.lexicon.entries.push(entry);
        self.parameters.extend(vector);
    }

    /// The same layers with no words, and with this many answers whose weights are all zero.
    pub(crate) fn emptied(&self, answers: usize) -> Self {
        let shape = Shape {
            answers,
            ..self.shape
        };
        let layer = |tensor| match tensor {
            Tensor::W5 | Tensor::B5 => vec![0.0; shape.length(tensor)],
            _ => self.tensor(tensor).to_vec(),
        };
        Self {
            shape,
            lexicon: Lexicon {
                entries: Vec::new(),
                ..self.lexicon
            },
            parameters: Tensor::ALL.map(layer).concat(),
        }
    }

    pub(crate) fn to_record(&self) -> ArrayRecord {
        let (shape, entries) = (self.shape, self.lexicon.entries.iter());
        let (words, frequencies): (_, Vec<_>) =
            entries.map(|e| (e.text.clone(), e.frequency)).unzip();
        // A base's words are many, and were rounded before.
        let record = match shape.wide_filters {
            0 => ArrayRecord::default().with_floats("vectors", self.vectors()),
            _ => ArrayRecord::default().with_rounded("vectors", self.vectors(), shape.dimensions),
        };
        record
            .with_integers(
                "architecture",
                ARCHITECTURES.iter().position(|&a| a == shape.architecture),
            )
            .with_integers("dimensions", [shape.dimensions])
            .with_integers("filters", [shape.filters])
            .with_integers("wide_filters", [shape.wide_filters])
            .with_integers("entity_dimensions", [shape.entity_dimensions])
            .with_integers("word_window", [shape.word_window])
            .with_integers("padding", [shape.padding])
            .with_integers("sentence_window", [shape.sentence_window])
            .with_integers("unit_length", [shape.unit_length.into()])
            .with_integers("side_losses", [shape.side_losses.into()])
            .with_integers("pieces", [self.lexicon.spelling as usize])
            .with_texts("words", words)
            .with_floats("frequencies", &frequencies)
            .with_floats("layers", &self.parameters[..self.vector_range(0).start])
    }

    pub(crate) fn from_record(record: &ArrayRecord, answers: usize) -> Option<Self> {
        let shape = Shape {
            architecture: *ARCHITECTURES.get(record.size("architecture")?)?,
            dimensions: record.size("dimensions")?,
            filters: record.size("filters")?,
            wide_filters: record.size("wide_filters").unwrap_or(0),
            entity_dimensions: (record.size("entity_dimensions")).or(record.size("dimensions"))?,
            word_window: record.size("word_window")?,
            padding: record.size("padding")?,
            sentence_window: record.size("sentence_window")?,
            unit_length: record.size("unit_length")? != 0,
            side_losses: record.size("side_losses")? != 0,
            answers,
        };
        let words = record.texts("words")?;
        let layers = record.floats("layers", shape.range(Tensor::WideBias).end)?;
        let exact = || record.floats("vectors", words.len() * shape.dimensions);
        let rounded = record.rounded("vectors", words.len(), shape.dimensions);
        let vectors = rounded.or_else(|| exact().map(Vec::from))?;
        let entries = record.floats("frequencies", words.len())?.iter().zip(words);
        let lexicon = Lexicon {
            entries: entries
                .map(|(&frequency, text)| Entry { text, frequency })
                .collect(),
            spelling: *[Spelling::Whole, Spelling::Pieces, Spelling::Typos]
                .get(record.size("pieces")?)?,
        };
        let parameters = [layers, &vectors].concat();
        (shape.z_length() * shape.dimensions * shape.filters > 0 && !vectors.is_empty()).then_some(
            Self {
                shape,
                lexicon,
                parameters,
            },
        )
    }
}
