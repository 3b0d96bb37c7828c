//! The classifier's working memory: the index's sums and the network's scratch.

use crate::memory::Memory;
use crate::scorers::network::{Layers, NetworkState};

/// The two lie end to end, so that the index's sums need no padding of their own: it is quicker
/// with 256 or 512, and adds only to those of the answers.
pub(super) struct Accumulators<'e> {
    all: &'e mut [i32],
    sums: usize,
}

pub(super) struct Regions<'r> {
    /// The index's, for each answer; empty with no index.
    pub(super) sums: &'r mut [i32],
    pub(super) scratch: &'r mut [u32],
}

impl<'e> Accumulators<'e> {
    pub(super) fn new(
        answers: usize,
        has_index: bool,
        network: Option<&Layers<'_>>,
        memory: &mut Memory<'e>,
    ) -> Self {
        let sums = if has_index { answers } else { 0 };
        let padded = match sums {
            128..=256 => 256,
            257..=512 => 512,
            _ => 0,
        };
        let scratch = network.map(NetworkState::scratch_words);
        let all = memory.take(scratch.map_or(sums, |own| own.saturating_add(sums).max(padded)));
        Self { all, sums }
    }

    pub(super) fn clear(&mut self) {
        self.all.fill(0);
    }

    /// What the index adds postings to: its sums, and the rest as their padding.
    pub(super) fn padded_sums(&mut self) -> &mut [i32] {
        self.all
    }

    #[inline(always)]
    pub(super) fn regions(&mut self) -> Regions<'_> {
        let (sums, scratch) = self.all.split_at_mut_checked(self.sums).unwrap_or_default();
        Regions {
            sums,
            scratch: bytemuck::must_cast_slice_mut(scratch),
        }
    }
}
