//! A matrix times a vector.

use super::convolve::add_floats;
use super::dot::{multiply, multiply_floats};
use super::floats;
use crate::format::{Dense, Numbers, Precision, all_in_range};

impl Dense<'_> {
    pub(crate) fn is_valid(&self, rows: usize, columns: usize) -> bool {
        self.is_valid_with(Numbers::Floats, rows, columns)
    }

    #[inline(never)]
    pub(crate) fn is_valid_with(&self, numbers: Numbers, rows: usize, columns: usize) -> bool {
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

    /// The words of scratch that [`Self::apply`] needs: two inputs a word, padded like any row.
    pub(crate) const fn scratch_words(&self) -> usize {
        (self.columns as usize).div_ceil(16) * 8
    }

    /// [`Self::apply`] for f32 weights.
    #[inline(never)]
    pub(crate) fn apply_floats(&self, input: &[f32], output: &mut [f32]) {
        multiply_floats(self.weights.as_chunks().0, input, output);
        add_floats(floats(self.bias), 1.0, output);
    }

    /// Sets `output` to the matrix times `input`, plus the bias.

    #[inline(never)]
    pub(crate) fn apply(&self, input: &[f32], scratch: &mut [u32], output: &mut [f32]) {
        if self.precision == Precision::F32 {
            return self.apply_floats(input, output);
        }
        let weights = self.weights.as_chunks().0;
        let words = self.precision.words(input.len());

        let (unit, total) = quantise(input, bytemuck::must_cast_slice_mut(scratch));
        let offset = total.wrapping_mul(self.precision.max_code());
        multiply(
            self.precision,
            weights,
            words,
            scratch,
            bytemuck::must_cast_slice_mut(output),
        );
        self.scale(unit, offset, output);
    }

    /// Turns the integer sums that `output` holds into its values.
    #[inline(never)]
    fn scale(&self, unit: f32, offset: i32, output: &mut [f32]) {
        let value = |sum: f32, scale: [u8; 4]| {
            let sum = (sum.to_bits() as i32).wrapping_mul(2).wrapping_sub(offset);
            sum as f32 * unit * f32::from_le_bytes(scale)
        };
        let (scales, bias) = (self.scales.as_chunks().0, self.bias.as_chunks().0);
        let blocks = (output.as_chunks_mut::<8>().0.iter_mut())
            .zip(scales.as_chunks::<8>().0)
            .zip(bias.as_chunks::<8>().0);
        let done = 8 * blocks.len();
        for ((output, scales), bias) in blocks {
            unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
                output[I] = value(output[I], scales[I]) + f32::from_le_bytes(bias[I]);
            });
        }
        let output = output.get_mut(done..).unwrap_or_default();
        for (output, &scale) in output
            .iter_mut()
            .zip(scales.get(done..).unwrap_or_default())
        {
            *output = value(*output, scale);
        }
        add_floats(
            floats(bias.get(done..).unwrap_or_default().as_flattened()),
            1.0,
            output,
        );
    }
}

/// Rounds `input` towards zero into `levels`, and returns one level's value and the levels' sum.
fn quantise(input: &[f32], levels: &mut [i16]) -> (f32, i32) {
    // Few enough levels that a row of 8-bit codes cannot overflow an i32.
    let top = ((1 << 23) / input.len().max(512) - 1) as f32;
    // Magnitudes order as their bits do, which spares a chip with no FPU the comparisons.
    let largest = input
        .iter()
        .fold(1e-20_f32.to_bits(), |most, x| most.max(x.abs().to_bits()));
    let largest = f32::from_bits(largest);
    let per_unit = top / largest;
    let mut total = 0_i32;
    for (level, x) in levels.iter_mut().zip(input) {
        *level = (x * per_unit) as i32 as i16;
        total = total.wrapping_add((*level).into());
    }
    levels.get_mut(input.len()..).unwrap_or_default().fill(0);
    (largest / top, total)
}
