//! The words that a student has vectors for.

use std::collections::HashMap;

use hcnn::text::Rules;

use super::corpus::Corpus;
use crate::learn::network::Lexicon;
use crate::maths::similarity::largest;
use crate::words::words_by;

/// More gain nothing measurable.
const EVERYDAY_WORDS: usize = 8_000;

/// The questions' words, and the everyday words that visitors are likeliest to type.
pub struct WordList {
    rules: Rules,
    /// Folded as core folds them.
    pub words: Vec<String>,
    /// How often each word is expected in as many questions as were given.
    pub expected_counts: Vec<f32>,
    rows: HashMap<String, usize>,
}

impl WordList {
    /// Chooses words for those of the corpus's questions that `may_use` allows.
    pub fn choose(corpus: &Corpus, rules: Rules, may_use: impl Fn(usize) -> bool) -> Self {
        let mut list = Self {
            rules,
            words: Vec::new(),
            expected_counts: Vec::new(),
            rows: HashMap::new(),
        };
        for (_, question) in corpus.questions.iter().enumerate().filter(|q| may_use(q.0)) {
            list.expect(question, 1.0);
        }
        // Good and Turing: new words will be about as common as those that were seen once.
        let seen_once = list
            .expected_counts
            .iter()
            .filter(|&&count| count == 1.0)
            .count();
        let likely = largest(&corpus.log_odds(may_use), EVERYDAY_WORDS);
        let total_odds: f32 = likely.iter().map(|word| word.1.exp()).sum();
        for (word, log_odds) in likely {
            let count = seen_once.max(1) as f32 * log_odds.exp() / total_odds;
            list.expect(&corpus.words[word], count);
        }
        list
    }

    fn expect(&mut self, text: &str, count: f32) {
        for word in words_by(self.rules, text) {
            if self.words.len() == Lexicon::MAX_ROWS && !self.rows.contains_key(&word) {
                continue;
            }
            let row = *self.rows.entry(word).or_insert_with_key(|word| {
                self.words.push(word.clone());
                self.expected_counts.push(0.0);
                self.words.len() - 1
            });
            self.expected_counts[row] += count;
        }
    }

    /// The row of each of a text's words, or `None` if any is not listed.
    pub fn rows(&self, text: &str) -> Option<Vec<usize>> {
        words_by(self.rules, text)
            .iter()
            .map(|word| self.rows.get(word).copied())
            .collect()
    }
}
