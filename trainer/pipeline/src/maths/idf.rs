//! How rare a term is among some documents. A passage model's is core's, which works in integers.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// What is added to the counts, so that no term has an IDF of zero or of infinity.
#[derive(Clone, Copy)]
pub enum Smoothing {
    /// Nothing.
    None,
    /// One document that lacks the term.
    AddOne,
    /// That, and half a document that has it, as in BM25.
    Bm25,
}

/// The inverse document frequency of a term that `frequency` of the `documents` have.
pub fn idf(frequency: usize, documents: usize, smoothing: Smoothing) -> f32 {
    let (to_documents, to_frequency) = match smoothing {
        Smoothing::None => (0.0, 0.0),
        Smoothing::AddOne => (1.0, 0.0),
        Smoothing::Bm25 => (1.0, 0.5),
    };
    libm::logf((documents as f32 + to_documents) / (frequency as f32 + to_frequency))
}

/// For each term, how many of the `documents` have it.
pub fn document_frequencies<T: Eq + Hash>(
    documents: impl IntoIterator<Item: IntoIterator<Item = T>>,
) -> HashMap<T, usize> {
    let mut frequencies = HashMap::new();
    for term in documents.into_iter().flat_map(HashSet::<T>::from_iter) {
        *frequencies.entry(term).or_default() += 1;
    }
    frequencies
}
