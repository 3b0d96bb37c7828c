//! The words that have vectors.

use std::collections::{BTreeMap, HashMap};

use hcnn::text::{Spelling, word_hash};

use crate::words::{Word, sentences, tokens};

/// The rows of each sentence of a question. No sentence is empty.
pub type Paragraph = Vec<Vec<u32>>;

/// What one row of the word vectors stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The word, as the tokeniser gives it.
    pub text: String,

    /// How often it is expected. Export drops first the rows that are rare and short.
    pub frequency: f32,
}

impl Entry {
    /// The key that core finds it by.
    pub fn hash(&self) -> u32 {
        word_hash(&self.text.chars().collect::<Word>())
    }
}

/// One entry for each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Lexicon {
    /// In row order.
    pub entries: Vec<Entry>,
    /// How a word with no row is read.
    pub spelling: Spelling,
}

impl Lexicon {
    /// The most rows that a blob holds.
    pub const MAX_ROWS: usize = u16::MAX as usize;

    /// The words that occur at least `min_count` times, commonest first.
    pub fn of_words<'t>(texts: impl IntoIterator<Item = &'t str>, min_count: usize) -> Self {
        let mut counts = BTreeMap::<Word, usize>::new();
        for word in texts.into_iter().flat_map(tokens) {
            *counts.entry(word).or_default() += 1;
        }
        let common = counts.into_iter().filter(|(_, count)| *count >= min_count);
        let counts = common.map(|(word, count)| (String::from_iter(word), count as f32));
        Self::of_counts(counts, Self::MAX_ROWS, Spelling::Whole)
    }

    /// The `most` commonest of these words, commonest first.
    pub(crate) fn of_counts(
        counts: impl IntoIterator<Item = (String, f32)>,
        most: usize,
        spelling: Spelling,
    ) -> Self {
        let mut entries = Vec::from_iter(
            counts
                .into_iter()
                .map(|(text, frequency)| Entry { text, frequency }),
        );
        entries.sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
        entries.truncate(most);
        Self { entries, spelling }
    }

    /// Looks texts up as core does.
    pub fn reader(&self) -> Reader {
        Reader {
            rows: self
                .entries
                .iter()
                .map(Entry::hash)
                .zip(0..=u16::MAX)
                .collect(),
            spelling: self.spelling,
        }
    }
}

/// Finds the rows of a [`Lexicon`].
pub struct Reader {
    rows: HashMap<u32, u16>,
    spelling: Spelling,
}

impl Reader {
    /// A word's own row.
    pub(crate) fn row(&self, word: &[char]) -> Option<usize> {
        self.rows.get(&word_hash(word)).map(|&row| row.into())
    }

    /// The rows that stand for a word.
    pub(crate) fn word(&self, word: &[char]) -> Vec<u32> {
        let mut rows = Vec::from_iter(self.row(word).map(|row| row as u32));
        if rows.is_empty() {
            let row_of = |hash| self.rows.get(&hash).copied();
            (self.spelling).respell(word, &row_of, &mut |row| rows.push(row.into()));
        }
        rows
    }

    /// The rows of each sentence of `text` that has any.
    pub fn text(&self, text: &str) -> Paragraph {
        let rows =
            |sentence: &Vec<Word>| sentence.iter().flat_map(|word| self.word(word)).collect();
        let mut paragraph: Paragraph = sentences(text).iter().map(rows).collect();
        paragraph.retain(|sentence| !sentence.is_empty());
        paragraph
    }

    /// The share of the words of `text` that have their own rows.
    pub(crate) fn known_share(&self, text: &str) -> f32 {
        let words = tokens(text);
        let known = words.iter().filter(|word| self.row(word).is_some());
        known.count() as f32 / words.len().max(1) as f32
    }
}
