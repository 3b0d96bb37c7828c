//! Reads single rows of a packed matrix.

use crate::format::{Dense, Numbers, Precision, VectorTable};

impl Dense<'_> {
    /// A row's codes and then its padding, each in the lowest bits of a word.
    #[inline(always)]
    fn codes(&self, row: usize) -> impl Iterator<Item = u32> {
        let (words, bits) = (self.weights.as_chunks().0, self.precision.bits() as u32);
        let (mut next, mut word, mut left, mut turn) = (self.position(row, 0).0, 0_u32, 0, 0);
        core::iter::from_fn(move || {
            if left == 0 {
                // Four rows are interleaved.
                (word, next) = (u32::from_le_bytes(*words.get(next)?), next + 4);
                (left, turn) = (32, 16);
            }
            // Even columns fill the low half, and odd ones the high half.
            let code = word;
            (word, turn, left) = (word.rotate_right(turn), turn ^ bits, left - bits);
            Some(code)
        })
    }

    /// A quantised row's weights, as multiples of its scale. Padding follows them.
    #[inline(always)]
    pub(super) fn levels(&self, row: usize) -> impl Iterator<Item = i32> {
        let top = self.precision.max_code();
        self.codes(row).map(move |code| level(code, top))
    }

    pub(super) fn scale_of(&self, row: usize) -> f32 {
        let scale = self.scales.as_chunks().0.get(row);
        scale.map_or(0.0, |scale| f32::from_le_bytes(*scale))
    }

    /// A row's weights, scaled. Padding follows them.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let scale = self.scale_of(row);
        self.codes(row).map(move |code| match self.precision {
            Precision::F32 => f32::from_bits(code),
            precision => level(code, precision.max_code()) as f32 * scale,
        })
    }
}

#[inline(always)]
const fn level(code: u32, top: i32) -> i32 {
    2 * (code as i32 & top) - top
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
                .is_valid(Numbers::Floats, self.vocabulary.rows(), self.dimensions())
    }

    pub(super) fn get(&self, hash: u32) -> Option<impl Iterator<Item = f32>> {
        Some(self.vectors.row(self.vocabulary.row(hash)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_read_from_where_the_format_puts_its_codes() {
        let mut random = fastrand::Rng::with_seed(1);
        let weights: [u8; 8 * 40] = core::array::from_fn(|_| random.u8(..));
        for precision in [Precision::Int8, Precision::Int4, Precision::Int2] {
            let dense = Dense {
                precision,
                rows: 6,
                columns: 37,
                weights: &weights,
                scales: &[],
                bias: &[],
            };
            let top = precision.max_code();
            for row in 0..6 {
                let expected = (0..37).map(|column| {
                    let (word, shift) = dense.position(row, column);
                    let word = i32::from_le_bytes(weights.as_chunks().0[word]);
                    2 * (word >> shift & top) - top
                });
                assert!(dense.levels(row).take(37).eq(expected), "{precision:?}");
            }
        }
    }
}
