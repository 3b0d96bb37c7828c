//! A dense layer, and its product with a vector in f32.

use super::convolve::add_floats;
use super::dot::multiply_floats;
use super::floats;
use crate::format::{Dense, Numbers, Precision, all_in_range};

impl Dense<'_> {
    #[inline(never)]
    pub(crate) fn is_valid(&self, numbers: Numbers, rows: usize, columns: usize) -> bool {
        let is_f32 = self.precision == Precision::F32;
        (usize::from(self.rows), usize::from(self.columns)) == (rows, columns)
            && rows != 0
            && self.weights.len() == self.weight_bytes()
            && self.scales.len() == if is_f32 { 0 } else { 4 * rows }
            && (self.bias.is_empty() || self.bias.len() == 4 * rows)
            && (!is_f32 || all_in_range(self.weights))
            && numbers.are_in_range(self.scales)
            && numbers.are_in_range(self.bias)
    }

    /// The words of scratch that a quantised layer needs for its input: two a word, padded like any row.
    pub(crate) const fn scratch_words(&self) -> usize {
        (self.columns as usize).div_ceil(16) * 8
    }

    /// Sets `output` to a matrix of f32 times `input`, plus the bias.
    #[inline(never)]
    pub(crate) fn apply(&self, input: &[f32], output: &mut [f32]) {
        multiply_floats(self.weights.as_chunks().0, input, output);
        add_floats(floats(self.bias), 1.0, output);
    }
}
