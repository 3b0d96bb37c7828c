//! The words that a student has vectors for, when it starts anew.

use std::collections::BTreeMap;

use hcnn::text::Spelling;

use super::corpus::Corpus;
use crate::learn::network::Lexicon;
use crate::maths::similarity::largest;
use crate::words::words;

/// More gain nothing measurable.
const EVERYDAY_WORDS: usize = 8_000;

/// The words of those of the corpus's questions that `may_use` allows, and the everyday words that
/// visitors are likeliest to type.
pub(super) fn choose(corpus: &Corpus, may_use: impl Fn(usize) -> bool) -> Lexicon {
    let mut counts = BTreeMap::<String, f32>::new();
    let questions = corpus.questions.iter().enumerate().filter(|q| may_use(q.0));
    for word in questions.flat_map(|(_, text)| words(text)) {
        *counts.entry(word).or_default() += 1.0;
    }
    let seen_once = unseen_count(counts.values().copied());
    let likely = largest(&corpus.log_odds(may_use), EVERYDAY_WORDS);
    let total_odds: f32 = likely.iter().map(|word| word.1.exp()).sum();
    for (word, log_odds) in likely {
        for word in words(&corpus.words[word]) {
            *counts.entry(word).or_default() += seen_once * log_odds.exp() / total_odds;
        }
    }
    Lexicon::of_counts(counts, Lexicon::MAX_ROWS, Spelling::Pieces)
}

/// Good and Turing: new words will be about as common as those that were seen once.
pub(super) fn unseen_count(counts: impl Iterator<Item = f32>) -> f32 {
    counts.filter(|&count| count == 1.0).count().max(1) as f32
}
