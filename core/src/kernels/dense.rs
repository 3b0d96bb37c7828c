//! A dense layer, and its product with a vector in f32.

use super::dot::{multiply_codes, multiply_floats};
use super::floats;
use crate::format::{Dense, Numbers, Precision, all_in_range};
use crate::parts::Part;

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

    /// Sets `output` to the matrix times `input`, plus the bias. Its numbers must be f32.
    #[inline(never)]
    pub(crate) fn apply(&self, input: &[f32], output: &mut [f32]) {
        let weights = self.weights.as_chunks().0;
        match self.precision {
            Precision::F32 => multiply_floats(weights, input, output),
            _ if !Part::F32.is_built() => {}
            precision => multiply_codes(precision, weights, input, output),
        }
        // Code c stands for 2c less the largest code. Rows of f32 have no scales.
        let offset = self.precision.max_code() as f32 * input.iter().fold(0.0, |sum, x| sum + x);
        let scaled = output.iter_mut().zip(floats(self.scales));
        scaled.for_each(|(y, scale)| *y = (*y + *y - offset) * scale);
        (output.iter_mut().zip(floats(self.bias))).for_each(|(y, bias)| *y += bias);
    }
}
