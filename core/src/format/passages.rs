//! The sections of a passage model.

use serde::{Deserialize, Serialize};

use super::{Answers, Body, Dense, Tag, Vocabulary};

/// A number for each signal that ranks a passage, at `signal as usize`. An absent section's is zero.
pub type Signals = [f32; 10];

/// Makes the answers passages, and the index their BM25 index.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Passages<'a> {
    /// How many passages the first stage hands to the second, N.
    pub candidates: u8,
    /// For each passage, its title in a label's place and its questions, one a line, in a text's.
    /// Empty if there are [`Stems`].
    #[serde(borrow)]
    pub headings: Answers<'a>,
    /// A candidate's score is the sum of its signals times these.
    pub weights: Signals,
}

/// Every passage as sentences of up to 48 stems, so that no question has to tokenise it again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stems<'a> {
    /// The stems' hashes, rising, as u32. A stem's number is its position here.
    pub hashes: &'a [u8],
    /// Each sentence is a u8 of its words less one, its [`Field`] as a u8, and each word's stem's
    /// number as u16.
    pub sentences: &'a [u8],
    /// Where each passage ends in `sentences`, as u32.
    pub ends: &'a [u8],
}

impl Stems<'_> {
    /// The most stems that can be numbered.
    pub const MAX_STEMS: usize = 1 << 16;
}

/// Where in a passage a sentence stands. The title comes first and the text last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// In the title.
    Title = 0,
    /// At the start of one of its own questions.
    Question = 1,
    /// Later in that question.
    RestOfQuestion = 2,
    /// In the text.
    Text = 3,
}

/// A vector for each key that a vocabulary has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct VectorTable<'a> {
    /// Finds a key's row.
    #[serde(borrow)]
    pub vocabulary: Vocabulary<'a>,
    /// The rows, with no bias and 1 to 1,024 columns.
    pub vectors: Dense<'a>,
}

/// The size that a matrix of distances is pooled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    /// Bands of the question's nodes.
    pub rows: u8,
    /// Bands of the passage sentence's nodes.
    pub columns: u8,
}

impl Grid {
    /// The cells of one pooled matrix.
    pub const fn cells(self) -> usize {
        self.rows as usize * self.columns as usize
    }
}

/// The recursive network, which compares a question's sentences with a passage's. In
/// `scorers/passages`, `tree.rs` defines the trees and the leaves with no row, and `pooling.rs` the grid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Recursive<'a> {
    /// The leaves' vectors, by stem.
    #[serde(borrow)]
    pub leaves: VectorTable<'a>,
    /// Two children, end to end, to their parent before its tanh. It has a bias.
    pub compose: Dense<'a>,
    /// The pooled size.
    pub grid: Grid,
    /// The logistic layer's weights as f32: for the averages by row, then for the minima.
    pub logistic: &'a [u8],
    /// How many of a passage's best-matching sentences are compared, up to 4; `None` for all.
    pub sentences: Option<u8>,
}

/// What a teacher or a file of word vectors knows of the words and the passages.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Embeddings<'a> {
    /// By word. A question's vector is the sum of its distinct words'.
    #[serde(borrow)]
    pub words: VectorTable<'a>,
    /// A row of length one for each passage, with no bias.
    pub passages: Dense<'a>,
}

impl<'a> Body<'a> for Passages<'a> {
    const TAG: Tag = Tag(*b"PASG");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Stems<'a> {
    const TAG: Tag = Tag(*b"STEM");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Recursive<'a> {
    const TAG: Tag = Tag(*b"RECN");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Embeddings<'a> {
    const TAG: Tag = Tag(*b"MEAN");
    const REQUIRED: bool = true;
}
