//! The words that have vectors.

use std::collections::{BTreeMap, HashMap};

use hcnn::text::{Rules, spell, word_hash};

use crate::words::{Word, sentences};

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
    /// Whether a word with no row is read as its longest beginning that has one.
    pub pieces: bool,
}

impl Lexicon {
    /// The most rows that a blob holds.
    pub const MAX_ROWS: usize = u16::MAX as usize;

    /// The words that occur at least `min_count` times, commonest first.
    pub fn of_words<'t>(
        rules: Rules,
        texts: impl IntoIterator<Item = &'t str>,
        min_count: usize,
    ) -> Self {
        let mut counts = BTreeMap::<Word, usize>::new();
        for word in texts
            .into_iter()
            .flat_map(|text| sentences(rules, text))
            .flatten()
        {
            *counts.entry(word).or_default() += 1;
        }
        let mut counts: Vec<_> = counts
            .into_iter()
            .filter(|(_, n)| *n >= min_count)
            .collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let entries = counts
            .into_iter()
            .take(Self::MAX_ROWS)
            .map(|(word, count)| Entry {
                text: word.into_iter().collect(),

                frequency: count as f32,
            });
        Self {
            entries: entries.collect(),
            pieces: false,
        }
    }

    /// A function that looks a text's rows up as core does.
    pub fn reader(&self, rules: Rules) -> impl Fn(&str) -> Paragraph + Sync + use<> {
        let rows: HashMap<u32, u32> = self.entries.iter().map(Entry::hash).zip(0..).collect();
        let pieces = self.pieces;
        move |text| {
            let spelt = sentences(rules, text).into_iter().map(|sentence| {
                let mut spelt = Vec::new();
                for word in sentence {
                    spell(
                        &word,
                        pieces,
                        |hash| rows.get(&hash),
                        |row| spelt.push(*row),
                    );
                }
                spelt
            });
            spelt.filter(|sentence| !sentence.is_empty()).collect()
        }
    }
}
