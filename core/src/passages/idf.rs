//! How rare a term is among the passages.

use crate::format::Index;

/// BM25's inverse document frequency, of a term with this document frequency.
pub fn idf(frequency: usize, passages: usize) -> f32 {
    libm::logf((passages as f32 + 1.0) / (frequency.min(passages) as f32 + 0.5))
}

/// How many passages have a term.
pub(super) fn document_frequency(index: &Index<'_>, hash: u32) -> usize {
    let bytes: usize = index.find(hash).map(<[u8]>::len).sum();
    if index.answer_bits == Index::WIDE {
        bytes / 3
    } else {
        bytes / 2
    }
}
