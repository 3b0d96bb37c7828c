//! A matrix times a vector.

use super::dot::dot;
use super::floats;
use crate::format::{Dense, Precision, all_in_range};
use crate::memory::runs;

impl Dense<'_> {
    pub(crate) fn is_valid(&self, rows: usize, columns: usize) -> bool {
        let is_f32 = self.precision == Precision::F32;
        (usize::from(self.rows), usize::from(self.columns)) == (rows, columns)
            && rows != 0
            && self.weights.len() == self.weight_bytes()
            && self.scales.len() == if is_f32 { 0 } else { 4 * rows }
            && (self.bias.is_empty() || self.bias.len() == 4 * rows)
            && (!is_f32 || all_in_range(self.weights))
            && all_in_range(self.scales)
            && all_in_range(self.bias)
    }

    /// The words of scratch that [`Self::apply`] needs: two inputs a word, padded like any row.
    pub(crate) const fn scratch_words(&self) -> usize {
        (self.columns as usize).div_ceil(16) * 8
    }

    /// Sets `output` to the matrix times `input`, plus the bias.
    #[inline(never)]
    pub(crate) fn apply(&self, input: &[f32], scratch: &mut [u32], output: &mut [f32]) {
        let groups = runs(
            self.weights.as_chunks().0,
            self.precision.words(input.len()),
        );
        if self.precision == Precision::F32 {
            for (group, output) in groups.zip(output.chunks_mut(4)) {
                let mut sums = [0.0; 4];
                for (weights, x) in group.iter().zip(input) {
                    sums.iter_mut()
                        .zip(floats(weights))
                        .for_each(|(sum, w)| *sum += w * x);
                }
                crate::memory::copy(output, &sums);
            }
        } else {
            let (unit, total) = quantise(input, bytemuck::must_cast_slice_mut(scratch));
            let offset = total.wrapping_mul(self.precision.max_code());
            let finish = |group, scales: &[[u8; 4]], output: &mut [f32]| {
                let sums = dot(self.precision, group, scratch);
                for ((output, sum), scale) in output.iter_mut().zip(sums).zip(scales) {
                    let sum = sum.wrapping_mul(2).wrapping_sub(offset);
                    *output = sum as f32 * unit * f32::from_le_bytes(*scale);
                }
            };
            let mut groups = groups;
            let (scales, last_scales) = self.scales.as_chunks().0.as_chunks::<4>();
            let (whole, last) = output.as_chunks_mut::<4>();
            for ((output, scales), group) in whole.iter_mut().zip(scales).zip(&mut groups) {
                finish(group, scales, output);
            }
            if let Some(group) = groups.next() {
                finish(group, last_scales, last);
            }
        }
        output
            .iter_mut()
            .zip(floats(self.bias))
            .for_each(|(output, bias)| *output += bias);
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
