//! The first stage: BM25, a block of passages at a time, so that RAM does not grow with them.
//!
//! A posting holds BM25's term-frequency factor, and the number of postings gives the IDF.

use super::MAX_WORDS;
use super::question::Question;
use crate::format::Index;
use crate::index::postings::{Entries, narrow_posting, wide_posting};
use crate::memory::Memory;

const BLOCK: usize = 256;

/// What stands for an IDF of one in the integer sums.
const IDF_ONE: f32 = 1024.0;

/// A cursor at the first posting of each of the question's distinct terms.
fn cursors<'a>(index: &Index<'a>, question: &Question<'_>) -> impl Iterator<Item = Cursor<'a>> {
    let terms = question
        .words()
        .iter()
        .flat_map(|word| [word.whole, word.stem]);
    terms.filter(|term| term.idf > 0.0).map(|term| Cursor {
        postings: &[],
        entries: index.find(term.hash),
        idf: (term.idf * IDF_ONE) as i32 + 1,
    })
}

/// The BM25 score that an integer sum stands for.
fn bm25(index: &Index<'_>, sum: i32) -> f32 {
    sum as f32 * (index.scale / IDF_ONE)
}

/// The postings of one term that remain. They are in the order of their passages.
struct Cursor<'a> {
    postings: &'a [u8],
    entries: Entries<'a>,
    idf: i32,
}

impl Cursor<'_> {
    /// Adds the postings of the passages from `first` to their `sums`, and stops after those.
    fn add(&mut self, answer_bits: u8, first: usize, sums: &mut [i32]) {
        let end = first + sums.len();
        loop {
            let ((passage, weight), rest) = match (answer_bits, self.postings) {
                (Index::WIDE, [a, b, c, rest @ ..]) => (wide_posting([*a, *b, *c]), rest),
                (bits @ ..=Index::NARROW, [a, b, rest @ ..]) => {
                    (narrow_posting([*a, *b], bits), rest)
                }
                _ => {
                    let Some(postings) = self.entries.next() else {
                        return;
                    };
                    self.postings = postings;
                    continue;
                }
            };
            if passage >= end {
                return;
            }
            if let Some(sum) = sums.get_mut(passage.wrapping_sub(first)) {
                *sum = sum.wrapping_add(self.idf.wrapping_mul(weight));
            }
            self.postings = rest;
        }
    }
}

/// Puts an item among the best so far, which are in falling order of `keys`, if it belongs there.
/// Of equal keys, the earliest stays first.
pub(super) fn keep_best(keys: &mut [i32], items: &mut [u32], mut key: i32, mut item: u32) {
    if keys.last().is_some_and(|&worst| key > worst) {
        let own = key;
        for (kept_key, kept) in keys
            .iter_mut()
            .zip(items)
            .skip_while(|(kept, _)| **kept >= own)
        {
            core::mem::swap(kept_key, &mut key);
            core::mem::swap(kept, &mut item);
        }
    }
}

/// The first stage's memory.
pub(super) struct Shortlist<'e> {
    block: &'e mut [i32],
    sums: &'e mut [i32],
    pub(super) passages: &'e mut [u32],
}

impl<'e> Shortlist<'e> {
    pub(super) fn new(candidates: usize, memory: &mut Memory<'e>) -> Self {
        Self {
            block: memory.take(BLOCK),
            sums: memory.take(candidates),
            passages: memory.take(candidates),
        }
    }

    /// Picks the best of `passages`. Those that share no term with the question fill spare places.
    #[inline(never)]
    pub(super) fn fill(&mut self, index: &Index<'_>, passages: usize, question: &Question<'_>) {
        let mut remaining = heapless::Vec::<Cursor<'_>, { 2 * MAX_WORDS }>::new();
        for cursor in cursors(index, question) {
            // There is a place for both terms of every word.
            let _ = remaining.push(cursor);
        }
        self.sums.fill(i32::MIN);
        self.passages.fill(0);
        for first in (0..passages.div_ceil(BLOCK)).map(|block| block * BLOCK) {
            self.block.fill(0);
            for cursor in &mut remaining {
                cursor.add(index.answer_bits, first, self.block);
            }
            for (passage, &sum) in (first..passages).zip(&*self.block) {
                keep_best(self.sums, self.passages, sum, passage as u32);
            }
        }
    }

    /// Each candidate and its BM25 score, best first.
    pub(super) fn iter(&self, index: &Index<'_>) -> impl Iterator<Item = (usize, f32)> {
        let candidates = self.passages.iter().zip(&*self.sums);
        candidates.map(move |(&passage, &sum)| (passage as usize, bm25(index, sum)))
    }

    /// The BM25 score of any one passage.
    pub(super) fn score_of(
        &mut self,
        index: &Index<'_>,
        passage: usize,
        question: &Question<'_>,
    ) -> f32 {
        bm25(index, self.sum_of(index, passage, question))
    }

    /// Gives `passage` the last place, unless it has one.
    pub(super) fn include(&mut self, index: &Index<'_>, passage: usize, question: &Question<'_>) {
        if !self
            .passages
            .iter()
            .any(|&listed| listed as usize == passage)
        {
            let sum = self.sum_of(index, passage, question);
            if let Some(last) = self.passages.last_mut().zip(self.sums.last_mut()) {
                (*last.0, *last.1) = (passage as u32, sum);
            }
        }
    }

    #[inline(never)]
    fn sum_of(&mut self, index: &Index<'_>, passage: usize, question: &Question<'_>) -> i32 {
        self.block.fill(0);
        for mut cursor in cursors(index, question) {
            cursor.add(index.answer_bits, passage / BLOCK * BLOCK, self.block);
        }
        self.block.get(passage % BLOCK).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_are_kept_in_order_and_ties_go_to_the_earliest() {
        let (mut keys, mut items) = ([i32::MIN; 3], [0; 3]);
        for (key, item) in [5, 5, 1, 9, 5].into_iter().zip(0..) {
            keep_best(&mut keys, &mut items, key, item);
        }
        assert_eq!((keys, items), ([9, 5, 5], [3, 0, 1]));
    }
}
