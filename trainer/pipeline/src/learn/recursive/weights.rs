//! The recursive network's sizes and parameters.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use hcnn::format::Grid;
use hcnn::passages::hashed_leaf;

use crate::learn::checkpoint::ArrayRecord;
use crate::learn::network::Lexicon;
use crate::learn::retrieval::TermCounts;
use crate::maths::linear::dot;
use crate::words::{Word, stem};

/// A row for about each node of a question, and a column each for a sentence's words and phrases.
const GRID: Grid = Grid {
    rows: 24,
    columns: 2,
};

/// A parent starts as this much of the sum of its children.
const CHILD_SHARE: f32 = 0.7;

/// The score starts as minus this many times the mean of the pooled minima.
const NEARNESS: f32 = 4.0;

/// The network's sizes and parameters.
#[derive(Clone, Debug)]
pub(super) struct RecursiveNetwork {
    pub(super) dimensions: usize,
    pub(super) grid: Grid,
    /// How many of a passage's best-matching sentences are compared; `None` for all.
    pub(super) sentences: Option<u8>,
    /// The stems that have a leaf of their own, commonest first.
    pub(super) stems: Vec<u32>,
    /// The composition's matrix and bias, the logistic layer, and a leaf for each stem.
    pub(super) parameters: Vec<f32>,
    /// The children of each inner node, for the sentences that a parser has read.
    pub(super) trees: Arc<HashMap<Sentence, Vec<[usize; 2]>>>,
}

/// The commonest word of each stem that at least `min_count` passages have.
pub(super) fn leaf_words(counts: &TermCounts, min_count: usize) -> Vec<&Word> {
    let mut seen = HashSet::new();
    let words = counts.words.iter().enumerate();
    // A table needs a row, so the commonest word always has one.
    let words =
        words.filter(|&(rank, word)| rank == 0 || counts.document_frequency(word) >= min_count);
    let words = words
        .map(|(_, word)| word)
        .filter(|word| seen.insert(stem(word)));
    words.take(Lexicon::MAX_ROWS).collect()
}

impl RecursiveNetwork {
    /// A network that already prefers a passage with a near match for each part of the question.
    ///
    /// Each of `words` starts in its `pretrained` direction, or else where its hash puts it. A
    /// common word starts near zero, where nothing is far from it, so missing it costs little.
    pub(super) fn new(
        (dimensions, sentences): (usize, Option<u8>),
        words: &[&Word],
        counts: &TermCounts,
        pretrained: Option<&[f32]>,
    ) -> Self {
        let d = dimensions;
        let stems: Vec<u32> = words.iter().map(|word| stem(word)).collect();
        let mut leaves = Vec::new();
        for (row, (word, &stem)) in words.iter().zip(&stems).enumerate() {
            let hashed: Vec<f32> = hashed_leaf(stem).take(d).collect();
            let known = pretrained
                .map(|rows| &rows[row * d..][..d])
                .filter(|row| dot(row, row) > 0.0);
            let direction = known.unwrap_or(&hashed);
            let length = (dot(&hashed, &hashed) / dot(direction, direction).max(1e-12)).sqrt();
            let scale = length * counts.relative_idf(word);
            leaves.extend(direction.iter().map(|x| x * scale));
        }
        let compose = (0..2 * d * d).map(|i| {
            if i % d == i / (2 * d) {
                CHILD_SHARE
            } else {
                0.0
            }
        });
        let nearness = -NEARNESS / GRID.cells() as f32;
        let parameters = compose
            .chain(vec![0.0; d + GRID.cells()])
            .chain(vec![nearness; GRID.cells()])
            .chain(leaves)
            .collect();
        Self {
            dimensions,
            grid: GRID,
            sentences,
            stems,
            parameters,
            trees: Arc::default(),
        }
    }

    /// The composition's matrix, its bias, and the logistic layer's weights.
    pub(super) fn layers(&self) -> [&[f32]; 3] {
        let layers = &self.parameters[..self.leaf(0).start];
        let (matrix, rest) = layers.split_at(2 * self.dimensions * self.dimensions);
        let (bias, logistic) = rest.split_at(self.dimensions);
        [matrix, bias, logistic]
    }

    /// Where a stem's leaf is among the parameters.
    pub(super) fn leaf(&self, row: usize) -> Range<usize> {
        let start = self.parameters.len() - (self.stems.len() - row) * self.dimensions;
        start..start + self.dimensions
    }

    pub(super) fn to_record(&self) -> ArrayRecord {
        let (layers, leaves) = self.parameters.split_at(self.leaf(0).start);
        ArrayRecord::default()
            .with_integers("dimensions", [self.dimensions])
            .with_integers("grid", [self.grid.rows, self.grid.columns].map(usize::from))
            .with_integers("sentences", self.sentences.map(usize::from))
            .with_integers("stems", self.stems.iter().map(|&stem| stem as usize))
            .with_floats("leaves", leaves)
            .with_floats("layers", layers)
    }

    pub(super) fn from_record(record: &ArrayRecord) -> Option<Self> {
        let (d, stems) = (record.size("dimensions")?.max(1), record.hashes("stems")?);
        let [rows, columns] = record
            .integers("grid")?
            .first_chunk()?
            .map(|size| size as u8);
        let grid = Grid { rows, columns };
        let layers = record.floats("layers", 2 * d * d + d + 2 * grid.cells())?;
        let parameters = [layers, record.floats("leaves", stems.len() * d)?].concat();
        let sentences = record.size("sentences").map(|count| count as u8);
        Some(Self {
            dimensions: d,
            grid,
            sentences,
            stems,
            parameters,
            trees: Arc::default(),
        })
    }

    /// A function that looks sentences' stems up.
    pub(super) fn reader(&self) -> impl Fn(&[Vec<u32>]) -> Vec<Sentence> + use<> {
        let rows: HashMap<u32, u32> = self.stems.iter().copied().zip(0..).collect();
        move |sentences| {
            let leaf = |stem: &u32| {
                rows.get(stem)
                    .map_or(Leaf::Hashed(*stem), |&row| Leaf::Row(row))
            };
            sentences
                .iter()
                .map(|stems| stems.iter().map(leaf).collect())
                .collect()
        }
    }
}

/// Where a word's vector comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Row(u32),
    Hashed(u32),
}

/// Never empty.
pub(super) type Sentence = Vec<Leaf>;
