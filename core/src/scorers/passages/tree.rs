//! Gives a sentence a tree, and every node of the tree a vector.

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::MAX_WORDS;
use crate::format::{Numbers, Precision, Recursive};
use crate::kernels::Real;
use crate::kernels::dense_fixed::Input;
use crate::kernels::fixed::Fixed;
use crate::memory::{Memory, copy, runs_mut};

/// Gives the two children of each inner node of the tree over this many words.
///
/// The words are nodes `0..words`, and each inner node takes the next number. Neighbours are
/// paired from the left, a level at a time, and an odd one out waits for the next level.
pub fn merges(words: usize, mut emit: impl FnMut(usize, usize)) {
    // A level is the run of nodes `first..next`, and perhaps one that has waited.
    let (mut first, mut next, mut waiting) = (0, words, None);
    while next - first + usize::from(waiting.is_some()) > 1 {
        let mut level = (first..next).chain(waiting.take());
        first = next;
        while let Some(left) = level.next() {
            match level.next() {
                Some(right) => {
                    emit(left, right);
                    next += 1;
                }
                None => waiting = Some(left),
            }
        }
    }
}

/// The endless vector of a stem that has no row: numbers within ±1 drawn from its hash. A rare
/// word so costs no flash, yet lies at distance zero from itself and far from any other.
pub fn hashed_leaf(stem: u32) -> impl Iterator<Item = f32> {
    let mut state = stem;
    core::iter::repeat_with(move || {
        state = state.wrapping_mul(0x2C92_77B5).wrapping_add(0xAC56_4B05);
        (state as i32 >> 16) as f32 / 32_768.0
    })
}

/// The memory in which trees are built.
pub(super) struct Builder<'e> {
    network: &'e Recursive<'e>,
    children: &'e mut [f32],
    dense_scratch: &'e mut [u32],
}

impl<'e> Builder<'e> {
    pub(super) fn new(network: &'e Recursive<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            network,
            children: memory.take(network.compose.columns.into()),
            dense_scratch: memory.take(network.compose.scratch_words()),
        }
    }

    /// The numbers that the trees over [`MAX_WORDS`] words take at most.
    pub(super) const fn capacity(network: &Recursive<'_>) -> usize {
        (2 * MAX_WORDS - 1) * network.leaves.dimensions()
    }

    /// The numbers that the tree over this many words takes.
    pub(super) const fn length(&self, words: usize) -> usize {
        (2 * words).saturating_sub(1) * self.network.leaves.dimensions()
    }

    /// Writes the nodes' vectors end to end at the start of `nodes`.
    #[inline(never)]
    pub(super) fn build(&mut self, stems: &mut dyn Iterator<Item = u32>, nodes: &mut [f32]) {
        let Recursive {
            leaves, compose, ..
        } = self.network;
        let d = leaves.dimensions();
        let mut count = 0;
        for (stem, leaf) in stems.zip(runs_mut(nodes, d)) {
            match leaves.get(stem) {
                Some(row) => leaf.iter_mut().zip(row).for_each(|(to, x)| *to = x),
                None => leaf
                    .iter_mut()
                    .zip(hashed_leaf(stem))
                    .for_each(|(to, x)| *to = x),
            }
            count += 1;
        }

        merges(count, |left, right| {
            for (half, child) in runs_mut(self.children, d).zip([left, right]) {
                copy(half, nodes.get(child * d..).unwrap_or_default());
            }
            let parent = nodes
                .get_mut(count * d..(count + 1) * d)
                .unwrap_or_default();
            if compose.precision == Precision::F32 {
                compose.apply(self.children, parent);
                parent.iter_mut().for_each(|x| *x = Real::tanh(*x));
            } else {
                (self.children.iter_mut()).for_each(|x| *x = must_cast(Fixed::from_f32(*x)));
                let children = must_cast_slice(self.children);
                Input::new(compose, Numbers::Floats, children, self.dense_scratch)
                    .rows(must_cast_slice_mut(parent));
                (parent.iter_mut()).for_each(|x| *x = must_cast::<_, Fixed>(*x).tanh().to_f32());
            }
            count += 1;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(words: usize) -> heapless::Vec<(usize, usize), MAX_WORDS> {
        let mut tree = heapless::Vec::new();
        merges(words, |left, right| tree.push((left, right)).unwrap());
        tree
    }

    #[test]
    fn an_odd_word_waits_for_a_partner() {
        assert_eq!(tree(5), [(0, 1), (2, 3), (5, 6), (7, 4)]);
        assert!(tree(0).is_empty() && tree(1).is_empty());
    }

    #[test]
    fn every_parent_joins_neighbours_and_the_last_spans_the_sentence() {
        for words in 1..=MAX_WORDS {
            let mut spans: heapless::Vec<_, 96> = (0..words).map(|word| word..word + 1).collect();
            for (left, right) in tree(words) {
                assert_eq!(spans[left].end, spans[right].start);
                spans.push(spans[left].start..spans[right].end).unwrap();
            }
            assert_eq!(
                (spans.len(), spans.last()),
                (2 * words - 1, Some(&(0..words)))
            );
        }
    }
}
