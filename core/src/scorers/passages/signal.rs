//! What the second stage measures of a candidate, and how it shows its work.

use crate::format::{Grid, Signals};

/// One measure of how well a passage answers a question. A coverage is the share of the
/// question's stems, weighted by their IDF, that occur somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signal {
    /// The first stage's score, over the root of the question's total IDF.
    Bm25,
    /// Coverage by the whole passage and its headings.
    Coverage,
    /// Coverage by the best heading: the title, or one of the passage's own questions.
    HeadingCoverage,
    /// The largest share of a heading's words that the question has.
    HeadingShare,
    /// Coverage by the text's best sentence.
    BestSentence,
    /// Coverage by the text's first sentence.
    FirstSentence,
    /// Coverage by pairs of neighbouring words.
    Pairs,
    /// The logarithm of one more than the text's words.
    Length,
    /// The cosine between the question's and the passage's pretrained vectors.
    Embedding,
    /// The recursive network's score.
    Recursive,
}

/// A step of the ranking.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Trace<'a> {
    /// The recursive network compared two sentences.
    Comparison(Comparison<'a>),
    /// A candidate is scored, after its comparisons. Candidates come in the first stage's order.
    Candidate(ScoredPassage<'a>),
}

/// What the second stage made of a passage.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ScoredPassage<'a> {
    /// Its position in the model.
    pub passage: usize,
    /// What was measured.
    pub signals: &'a Signals,
    /// The numbers of its best-matching sentences, best first.
    pub best_sentences: &'a [u32],
}

/// One sentence of the question beside one of a passage.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The passage's position in the model.
    pub passage: usize,
    /// The question's sentence, counted from zero.
    pub question_sentence: usize,
    /// The passage's sentence, counted from zero through the title and then the text.
    pub passage_sentence: usize,
    /// The size of the two matrices.
    pub grid: Grid,
    /// The average distance in each cell, by row.
    pub averages: &'a [f32],
    /// The least distance in each cell, by row.
    pub minima: &'a [f32],
    /// The logistic layer's score, before its sigmoid.
    pub score: f32,
}
