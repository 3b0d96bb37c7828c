//! Counts the passages' terms, for the first stage's index and for the words' IDF.

use std::collections::HashMap;

use hcnn::passages::idf;
use hcnn::text::word_hash;
use rayon::prelude::*;

use crate::blob::index::Posting;
use crate::content::Content;
use crate::maths::idf::document_frequencies;
use crate::words::tokens;
use crate::words::{Word, placed_words, stem};

const K1: f32 = 1.2;
const B: f32 = 0.75;

/// Each passage's term-frequency factor for each of its words and stems. A title counts twice.
/// Core multiplies by the IDF, which leaves a posting's few bits all for this.
pub(super) fn postings(content: &Content, questions: &[String]) -> Vec<Posting> {
    let passages: Vec<_> = content.passages().collect();
    let terms = passages
        .par_iter()
        .zip(questions)
        .map(|(&[title, text], questions)| {
            let words = [title, title, text, questions].into_iter().flat_map(tokens);
            let mut terms: Vec<u32> = words
                .flat_map(|word| [word_hash(&word), stem(&word)])
                .collect();
            terms.sort_unstable();
            terms
        });
    let terms: Vec<Vec<u32>> = terms.collect();
    let mean_length = terms.iter().map(Vec::len).sum::<usize>() as f32 / terms.len() as f32;
    let postings = terms.iter().zip(0..=u16::MAX).flat_map(|(terms, answer)| {
        let damping = K1 * (1.0 - B + B * terms.len() as f32 / mean_length);
        terms.chunk_by(|a, b| a == b).map(move |same| {
            let count = same.len() as f32;
            // Halved, because a word that matches is found twice: whole, and by its stem.
            Posting {
                hash: same[0],
                answer,
                weight: 0.5 * count * (K1 + 1.0) / (count + damping),
            }
        })
    });
    postings.collect()
}

/// The passages' words, and how many passages have each stem.
pub(crate) struct TermCounts {
    /// Commonest first.
    pub(crate) words: Vec<Word>,
    /// How each word was first typed, which a teacher knows better than its folded form.
    pub(crate) spellings: HashMap<Word, String>,
    frequencies: HashMap<u32, usize>,
    passages: usize,
}

impl TermCounts {
    pub(crate) fn new(content: &Content) -> Self {
        let mut spellings = HashMap::new();
        let (mut counts, mut stems) = (HashMap::<Word, usize>::new(), Vec::new());
        for text in content.passages().map(|passage| passage.join("\n")) {
            let words = placed_words(&text);
            stems.push(Vec::from_iter(words.iter().map(|own| stem(&own.0))));
            for (word, place) in words {
                spellings
                    .entry(word.clone())
                    .or_insert_with(|| text[place].to_lowercase());
                *counts.entry(word).or_default() += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        let words = counts.into_iter().map(|(word, _)| word).collect();
        Self {
            words,
            spellings,
            frequencies: document_frequencies(stems),
            passages: content.answers.len(),
        }
    }

    /// The words as they were typed.
    pub(crate) fn spelt(&self, words: &[&Word]) -> Vec<&str> {
        words
            .iter()
            .map(|&word| self.spellings[word].as_str())
            .collect()
    }

    pub(crate) fn document_frequency(&self, word: &[char]) -> usize {
        self.frequencies.get(&stem(word)).copied().unwrap_or(0)
    }

    /// The inverse document frequency of a word's stem, from 0 for one in every passage to 1 for one in none.
    pub(crate) fn relative_idf(&self, word: &[char]) -> f32 {
        idf(self.document_frequency(word), self.passages) / idf(0, self.passages)
    }
}
