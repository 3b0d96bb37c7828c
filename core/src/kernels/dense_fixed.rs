//! A quantised matrix times a vector, in integers.

use super::dot::multiply;
use super::fixed::{FRACTION_BITS, Fixed, leading_zeros, scaled};
use super::{excess_bits, stored_fixed};
use crate::format::{Dense, Numbers};

/// A layer's input, rounded to the 16-bit levels that its codes multiply.
pub(crate) struct Input<'a> {
    layer: &'a Dense<'a>,
    numbers: Numbers,
    levels: &'a [u32],
    /// The words of one row.
    words: usize,
    /// What the codes' distance from their values adds to each row's doubled sum.
    offset: i32,
    /// Brings a sum times its row's scale back to a [`Fixed`].
    shift: u32,
}

impl<'a> Input<'a> {
    /// `scratch` has the layer's [`Dense::scratch_words`].
    #[inline(never)]
    pub(crate) fn new(
        layer: &'a Dense<'a>,
        numbers: Numbers,
        input: &[Fixed],
        scratch: &'a mut [u32],
    ) -> Self {
        // Few enough bits that a row of 8-bit codes cannot overflow an i32.
        let bits = leading_zeros((input.len().max(512) - 1) as u32).saturating_sub(9);
        let excess = excess_bits(input, bits);
        let levels: &mut [i16] = bytemuck::must_cast_slice_mut(scratch);
        let mut total = 0_i32;
        for (level, x) in levels.iter_mut().zip(input) {
            *level = (x.0 >> excess) as i16;
            total = total.wrapping_add(x.0 >> excess);
        }
        // Padding multiplies the codes that fill a row's last word.
        (levels.iter_mut().skip(input.len())).for_each(|level| *level = core::hint::black_box(0));
        Self {
            layer,
            numbers,
            levels: scratch,
            words: layer.precision.words(input.len()),
            offset: total.wrapping_mul(layer.precision.max_code()),
            shift: Dense::SCALE_BITS.saturating_sub(excess).max(1),
        }
    }

    /// Sets `output` to all of the layer's rows.
    #[inline(never)]
    pub(crate) fn rows(&self, output: &mut [Fixed]) {
        let output: &mut [i32] = bytemuck::must_cast_slice_mut(output);
        self.multiply(0, output);
        let done = match self.numbers.are_floats() || super::IS_SMALL {
            true => 0,
            false => self.finish_blocks(output),
        };
        for (row, output) in output.iter_mut().enumerate().skip(done) {
            *output = self.finish(row, *output).0;
        }
    }

    /// The sums of the rows from the `first`, which is a multiple of four.
    #[inline(always)]
    fn multiply(&self, first: usize, sums: &mut [i32]) {
        let weights = self.layer.weights.as_chunks().0;
        let weights = weights.get((first / 4).wrapping_mul(self.words)..);
        let weights = weights.unwrap_or_default();
        multiply(self.layer.precision, weights, self.words, self.levels, sums);
    }

    /// Turns a row's sum into its value.
    #[inline(never)]
    fn finish(&self, row: usize, sum: i32) -> Fixed {
        let number = |numbers: &[u8], bits| {
            let own = numbers.as_chunks().0.get(row);
            own.map_or(0, |&own| stored_fixed(own, self.numbers, bits))
        };
        let value = self.value(sum, number(self.layer.scales, Dense::SCALE_BITS));
        Fixed(value.wrapping_add(number(self.layer.bias, FRACTION_BITS)))
    }

    /// One row of the layer.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> Fixed {
        let mut sums = [0; 4];
        self.multiply(row & !3, &mut sums);
        self.finish(row, sums[row % 4])
    }

    /// [`Self::finish`] for most rows of a large layer. Returns how many it did.
    #[inline(always)]
    fn finish_blocks(&self, output: &mut [i32]) -> usize {
        let (scales, bias) = (
            self.layer.scales.as_chunks().0,
            self.layer.bias.as_chunks().0,
        );
        let blocks = (output.as_chunks_mut::<8>().0.iter_mut())
            .zip(scales.as_chunks::<8>().0)
            .zip(bias.as_chunks::<8>().0);
        let done = 8 * blocks.len();
        for ((output, scales), bias) in blocks {
            unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
                let value = self.value(output[I], i32::from_le_bytes(scales[I]));
                output[I] = value.wrapping_add(i32::from_le_bytes(bias[I]));
            });
        }
        done
    }

    #[inline(always)]
    fn value(&self, sum: i32, scale: i32) -> i32 {
        scaled(
            sum.wrapping_mul(2).wrapping_sub(self.offset),
            scale,
            self.shift,
        )
    }
}
