//! One window of the word convolution, equation (2), from the rows' numbers.

use bytemuck::must_cast_slice_mut as cast;

use super::paragraph::pool_tanh;
use crate::format::{Numbers, Precision, WordConvolution, all_in_range};
use crate::kernels::convolve::{WeightedRow, Window, add_floats, add_term, pool_fixed};
use crate::kernels::floats;
use crate::memory::copy;
use crate::parts::{HAS_FIXED_NETWORK, Part};

/// The taps and the bias, from one filter's on.
type Filter<'a> = (&'a [[u8; 4]], &'a [u8]);

impl WordConvolution<'_> {
    /// Whether it is f32, as the compiler can see in a build with only one kind of network.
    #[inline(always)]
    pub(super) fn is_float(&self) -> bool {
        Part::F32.is_built() && (!HAS_FIXED_NETWORK || self.precision == Precision::F32)
    }

    pub(super) fn is_valid(&self, rows: usize) -> bool {
        let filters = usize::from(self.filters);
        let is_f32 = self.is_float();
        self.padding < self.window
            && self.vectors.len() == rows.saturating_mul(self.row_bytes())
            && self.scales.len() == if is_f32 { 0 } else { rows }
            && self.taps.len() == filters.saturating_mul(4 * usize::from(self.window))
            && self.bias.len() == filters.saturating_mul(4 * self.padded_dimensions())
            && (!is_f32
                || [self.vectors, self.taps, self.bias]
                    .into_iter()
                    .all(all_in_range))
    }

    pub(crate) fn row(&self, row: usize) -> Option<&[u8]> {
        self.vectors
            .get(row.checked_mul(self.row_bytes())?..)?
            .get(..self.row_bytes())
    }

    #[inline(never)]
    pub(super) fn pool_float_window(
        &self,
        window: &[u32],
        (taps, bias): Filter<'_>,
        sums: &mut [f32],
        pooled: &mut [f32],
    ) {
        for (&row, &tap) in window.iter().zip(taps) {
            let vector = self.row(row as usize).unwrap_or_default();
            add_floats(floats(vector), f32::from_le_bytes(tap), sums);
        }
        pool_tanh(sums, bias, Numbers::Floats, pooled);
    }

    /// A row times its tap. Padding counts for nothing, and any bytes will do for it.
    #[inline(always)]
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
