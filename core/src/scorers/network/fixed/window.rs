//! One window of the word convolution, equation (2), from the rows' numbers.

use bytemuck::must_cast_slice_mut as cast;

use crate::format::{Dense, WordConvolution};
use crate::kernels::convolve::{WeightedRow, Window, add_term, pool_fixed};
use crate::kernels::fixed::scaled;
use crate::memory::{Memory, copy};
use crate::scorers::network::Layers;

/// The taps and the bias, from one filter's on.
type Filter<'a> = (&'a [[u8; 4]], &'a [u8]);

/// Adds the wide filters' features of a `window` to `pooled`, with 15 fractional bits.
#[inline(never)]
pub(super) fn pool_wide(
    layers: &Layers<'_>,
    window: &[u32],
    scratch: &mut [u32],
    pooled: &mut [i32],
) {
    let (Some(filters), words) = (&layers.wide_filters, &layers.network.words) else {
        return;
    };
    let mut memory = Memory::new(scratch);
    let levels = memory.take(words.window_words());
    words.unpack(window, levels);
    filters.pool(levels, memory.rest(), pooled, |pooled, sum, scale, bias| {
        let product = scaled(sum, i32::from_le_bytes(scale), Dense::SCALE_BITS);
        let feature = product.wrapping_add(i32::from_le_bytes(bias)).max(0);
        *pooled = pooled.wrapping_add(feature >> 1);
    });
    let sums = scratch.get_mut(..super::sum_words(layers));
    sums.unwrap_or_default().fill(0);
}

impl WordConvolution<'_> {
    /// A row times its tap. Padding counts for nothing, and any bytes will do for it.
    #[cfg_attr(arm_thumb1, inline(never))]
    #[cfg_attr(not(arm_thumb1), inline(always))]
    fn term<'t>(&'t self, row: u32, tap: [u8; 4], row_bytes: usize) -> WeightedRow<'t> {
        let Some(&scale) = self.scales.get(row as usize) else {
            return WeightedRow {
                row: self.bias,
                factor: 0,
            };
        };
        let half = i32::from_le_bytes(tap).wrapping_mul(scale.into())
            >> (Self::TAP_BITS - Self::BIAS_BITS);
        let row = self.vectors.get((row as usize).wrapping_mul(row_bytes)..);
        WeightedRow {
            row: row.unwrap_or_default(),
            factor: 2 * half,
        }
    }

    /// The usual window, of three rows. Other rows are in `bias`, and had these `factors` in all.
    #[inline(never)]
    pub(super) fn pool_three(
        &self,
        (rows, taps): (&[u32; 3], &[[u8; 4]; 3]),
        (bias, factors): (&[u8], i32),
        pooled: &mut [i32],
    ) {
        let row_bytes = self.row_bytes();
        let a = self.term(rows[0], taps[0], row_bytes);
        let b = self.term(rows[1], taps[1], row_bytes);
        let c = self.term(rows[2], taps[2], row_bytes);
        let factors = factors.wrapping_add(a.factor + b.factor + c.factor);
        let window = Window {
            terms: [a, b, c],
            bias,
            // Code c stands for 2c less the largest code.
            offset: (factors >> 1).wrapping_mul(-self.precision.max_code()),
        };
        pool_fixed(self.precision, &window, pooled);
    }

    /// A window of any length.
    #[inline(never)]
    pub(super) fn pool_fixed_window(
        &self,
        window: &[u32],
        (taps, bias): Filter<'_>,
        sums: &mut [u32],
        pooled: &mut [i32],
    ) {
        let (mut rows, mut first_taps) = ([u32::MAX; 3], [[0; 4]; 3]);
        copy(&mut rows, window);
        copy(&mut first_taps, taps);
        let Some(further @ [_, ..]) = window.get(3..) else {
            return self.pool_three((&rows, &first_taps), (bias, 0), pooled);
        };
        let sums = sums.get_mut(..pooled.len()).unwrap_or_default();
        copy(cast(sums), bias);
        let mut factors = 0_i32;
        for (&row, &tap) in further.iter().zip(taps.get(3..).unwrap_or_default()) {
            let term = self.term(row, tap, self.row_bytes());
            add_term(self.precision, term, sums);
            factors = factors.wrapping_add(term.factor);
        }
        let bias = bytemuck::must_cast_slice(sums);
        self.pool_three((&rows, &first_taps), (bias, factors), pooled);
        sums.fill(0);
    }
}
