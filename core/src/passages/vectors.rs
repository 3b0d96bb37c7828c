//! Reads single rows of a packed matrix.

use crate::format::{Dense, Precision, VectorTable};

impl Dense<'_> {
    /// A row's weights, scaled.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let scale = self
            .scales
            .as_chunks()
            .0
            .get(row)
            .map_or(0.0, |s| f32::from_le_bytes(*s));
        (0..self.columns.into()).map(move |column| {
            let (word, shift) = self.position(row, column);
            let word = self
                .weights
                .as_chunks()
                .0
                .get(word)
                .map_or(0, |w| u32::from_le_bytes(*w));
            if self.precision == Precision::F32 {
                return f32::from_bits(word);
            }
            let top = self.precision.max_code();
            (2 * ((word >> shift) as i32 & top) - top) as f32 * scale
        })
    }
}

impl VectorTable<'_> {
    /// The longest vector, which bounds the workspace.
    const MAX_DIMENSIONS: usize = 1024;

    pub(super) const fn dimensions(&self) -> usize {
        self.vectors.columns as usize
    }

    pub(super) fn is_valid(&self) -> bool {
        self.vocabulary.is_valid()
            && (1..=Self::MAX_DIMENSIONS).contains(&self.dimensions())
            && self
                .vectors
                .is_valid(self.vocabulary.rows(), self.dimensions())
    }

    pub(super) fn get(&self, hash: u32) -> Option<impl Iterator<Item = f32>> {
        Some(self.vectors.row(self.vocabulary.row(hash)?))
    }
}
