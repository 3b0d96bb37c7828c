//! The first stage: BM25 and the embedding score, a block of passages at a time, so that RAM does not grow with them.
//!
//! A posting holds BM25's term-frequency factor, and the number of postings gives the IDF.

use bytemuck::{Pod, Zeroable};

use super::MAX_WORDS;
use super::embeddings::Nearness;
use super::idf::ONE;
use super::question::Question;
use crate::format::Index;
use crate::memory::Memory;
use crate::scorers::index::postings::{narrow_posting, wide_posting};

const BLOCK: usize = 128;

/// What stands for an IDF of one in the integer sums.
const IDF_ONE: u32 = 1024;

/// The postings of one term that remain. They are in the order of their passages.
/// It holds an offset and no slice, so that it can lie in the workspace and not on the stack.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Cursor {
    /// Where the next posting is in the index's entries.
    offset: u32,
    /// The bytes of postings that are left of this entry.
    bytes: u16,
    /// The term's entries after this one.
    entries: u16,
}

impl Cursor {
    #[inline(never)]
    fn new(index: &Index<'_>, hash: u32) -> Self {
        let mut entries = index.find(hash);
        entries.next().map_or_else(Self::default, |postings| Self {
            offset: (postings.as_ptr().addr() - index.entries.as_ptr().addr()) as u32,
            bytes: postings.len() as u16,
            entries: entries.count() as u16,
        })
    }

    /// Adds the postings of the passages from `first` to their `sums`, and stops after those.
    /// Returns `None` if the term has no more.
    #[inline(always)]
    fn add<const BYTES: usize>(
        &mut self,
        entries: &[u8],
        decode: impl Fn([u8; BYTES]) -> (usize, i32),
        idf: i32,
        (first, sums): (usize, &mut [i32; BLOCK]),
    ) -> Option<()> {
        loop {
            let rest = entries.get(self.offset as usize..)?;
            let (all, after) = rest.split_at_checked(self.bytes.into())?;
            let mut postings = all;
            while let Some((&posting, later)) = postings.split_first_chunk() {
                let (passage, weight) = decode(posting);
                let Some(sum) = sums.get_mut(passage.wrapping_sub(first)) else {
                    break;
                };
                (*sum, postings) = (sum.wrapping_add(idf * weight), later);
            }
            self.offset += (all.len() - postings.len()) as u32;
            self.bytes = postings.len() as u16;
            if self.bytes != 0 {
                return Some(());
            }
            self.entries = self.entries.checked_sub(1)?;
            // The next entry's head counts its postings.
            self.bytes = (u16::from(after.first()? & 15) + 1) * BYTES as u16;
            self.offset += 2;
        }
    }
}

/// Sums the question's postings for one block of passages after another.
struct Blocks<'e> {
    cursors: &'e mut [[Cursor; 2]],
    sums: &'e mut [i32],
}

impl Blocks<'_> {
    #[inline(never)]
    fn rewind(&mut self, index: &Index<'_>, question: &Question<'_>) {
        for (cursors, word) in self.cursors.iter_mut().zip(question.words()) {
            for (cursor, &hash) in cursors.iter_mut().zip(&word.hashes) {
                *cursor = Cursor::new(index, hash);
            }
        }
    }

    /// The sums of the block that starts at `first`. None may be skipped.
    #[inline(never)]
    fn next(&mut self, index: &Index<'_>, question: &Question<'_>, first: usize) -> &mut [i32] {
        let Some(sums) = self.sums.first_chunk_mut() else {
            return &mut [];
        };
        sums.fill(0);
        for (cursors, word) in self.cursors.iter_mut().zip(question.words()) {
            for (cursor, &idf) in cursors.iter_mut().zip(&word.idfs) {
                if idf != 0 && cursor.bytes != 0 {
                    add(cursor, index, idf, (first, sums));
                }
            }
        }
        sums
    }
}

// Not inlined, so that its loop has the registers to itself.
#[inline(never)]
fn add(cursor: &mut Cursor, index: &Index<'_>, idf: u16, block: (usize, &mut [i32; BLOCK])) {
    let idf = (u32::from(idf) / (ONE / IDF_ONE) + 1) as i32;
    match index.answer_bits {
        Index::WIDE => cursor.add(index.entries, wide_posting, idf, block),
        bits => cursor.add(
            index.entries,
            |posting| narrow_posting(posting, bits & 15),
            idf,
            block,
        ),
    };
}

/// The BM25 score that an integer sum of one stands for.
pub(super) fn bm25_unit(index: &Index<'_>) -> f32 {
    index.scale / IDF_ONE as f32
}

/// Puts an item among the best so far, which are in falling order of `keys`, if it belongs there.
/// Of equal keys, the earliest stays first.
pub(super) fn keep_best(keys: &mut [i32], items: &mut [u32], mut key: i32, mut item: u32) {
    if keys.last().is_some_and(|&worst| key > worst) {
        let mut is_placed = false;
        for (kept_key, kept) in keys.iter_mut().zip(items) {
            is_placed |= key > *kept_key;
            if is_placed {
                core::mem::swap(kept_key, &mut key);
                core::mem::swap(kept, &mut item);
            }
        }
    }
}

/// The first stage's memory.
pub(super) struct Shortlist<'e> {
    blocks: Blocks<'e>,
    sums: &'e mut [i32],
    pub(super) passages: &'e mut [u32],
}

impl<'e> Shortlist<'e> {
    pub(super) fn new(candidates: usize, memory: &mut Memory<'e>) -> Self {
        let cursors = memory.take::<u32>(MAX_WORDS * size_of::<[Cursor; 2]>() / 4);
        Self {
            blocks: Blocks {
                cursors: bytemuck::try_cast_slice_mut(cursors).unwrap_or_default(),
                sums: memory.take(BLOCK),
            },
            sums: memory.take(candidates),
            passages: memory.take(candidates),
        }
    }

    /// Picks the best of `passages`. Those that share nothing with the question fill spare places.
    #[inline(never)]
    pub(super) fn fill(
        &mut self,
        (index, passages): (&Index<'_>, usize),
        question: &Question<'_>,
        nearness: Option<Nearness<'_>>,
    ) {
        self.sums.fill(i32::MIN);
        self.passages.fill(0);
        self.blocks.rewind(index, question);
        for first in (0..passages.div_ceil(BLOCK)).map(|block| block * BLOCK) {
            let sums = self.blocks.next(index, question, first);
            if let Some(nearness) = nearness {
                let groups = sums.as_chunks_mut::<4>().0.iter_mut();
                for (four, group) in groups.zip(first / 4..passages.div_ceil(4)) {
                    let pairs = four.iter_mut().zip(nearness.of_four(4 * group));
                    pairs.for_each(|(sum, bonus)| *sum = sum.wrapping_add(bonus));
                }
            }
            for (passage, &mut sum) in (first..passages).zip(sums) {
                keep_best(self.sums, self.passages, sum, passage as u32);
            }
        }
        if let Some(nearness) = nearness {
            for (sum, &passage) in self.sums.iter_mut().zip(&*self.passages) {
                let passage = passage as usize;
                *sum = sum.wrapping_sub(nearness.of_four(passage & !3)[passage % 4]);
            }
        }
    }

    /// Each candidate and its BM25 sum, best candidate first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, i32)> {
        let candidates = self.passages.iter().zip(&*self.sums);
        candidates.map(|(&passage, &sum)| (passage as usize, sum))
    }

    /// Gives `passage` the last place, unless it has one.
    pub(super) fn include(&mut self, index: &Index<'_>, passage: usize, question: &Question<'_>) {
        if !self.iter().any(|(listed, _)| listed == passage) {
            let sum = self.sum_of(index, passage, question);
            if let Some(last) = self.passages.last_mut().zip(self.sums.last_mut()) {
                (*last.0, *last.1) = (passage as u32, sum);
            }
        }
    }

    /// The sum of any one passage.
    pub(super) fn sum_of(
        &mut self,
        index: &Index<'_>,
        passage: usize,
        question: &Question<'_>,
    ) -> i32 {
        self.blocks.rewind(index, question);
        let mut sum = 0;
        for block in 0..passage / BLOCK + 1 {
            let sums = self.blocks.next(index, question, block * BLOCK);
            sum = sums.get(passage % BLOCK).copied().unwrap_or_default();
        }
        sum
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
