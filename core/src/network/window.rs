//! One window of the word convolution, equation (2), from the rows' numbers.

use bytemuck::must_cast_slice_mut as cast;

use super::paragraph::pool_tanh;
use crate::format::{Numbers, Precision, WordConvolution, all_in_range};
use crate::kernels::convolve::{WeightedRow, Window, add_floats, add_term, pool_fixed};
use crate::kernels::{floats, unroll};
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

    /// A row times its tap; `None` for padding.
    #[inline(always)]
    fn term<'t>(&'t self, row: u32, tap: [u8; 4], row_bytes: usize) -> Option<WeightedRow<'t>> {
        let scale = *self.scales.get(row as usize)?;
        let half = i32::from_le_bytes(tap).wrapping_mul(scale.into())
            >> (Self::TAP_BITS - Self::BIAS_BITS);
        Some(WeightedRow {
            row: self.vectors.get((row as usize).wrapping_mul(row_bytes)..)?,
            factor: 2 * half,
        })
    }

    #[inline(never)]
    pub(super) fn pool_fixed_window(
        &self,
        window: &[u32],
        (taps, bias): Filter<'_>,
        sums: &mut [u32],
        pooled: &mut [i32],
    ) {
        let row_bytes = self.row_bytes();
        // Any bytes will do for a row that counts for nothing.
        let mut terms = [WeightedRow {
            row: bias,
            factor: 0,
        }; 3];
        let mut factors = 0_i32;
        unroll!(I in [0, 1, 2] {
            if let (Some(&row), Some(&tap)) = (window.get(I), taps.get(I))
                && let Some(term) = self.term(row, tap, row_bytes)
            {
                (terms[I], factors) = (term, factors.wrapping_add(term.factor / 2));
            }
        });
        let is_wide = window.len() > 3;
        let sums = sums.get_mut(..pooled.len()).unwrap_or_default();
        if is_wide {
            copy(cast(sums), bias);
            let further = self.add_terms(&window[3..], taps.get(3..).unwrap_or_default(), sums);
            factors = factors.wrapping_add(further);
        }
        let window = Window {
            terms,
            bias: if is_wide {
                bytemuck::must_cast_slice(sums)
            } else {
                bias
            },
            // Code c stands for 2c less the largest code.
            offset: factors.wrapping_mul(-self.precision.max_code()),
        };
        pool_fixed(self.precision, &window, pooled);
        if is_wide {
            sums.fill(0);
        }
    }

    /// Adds rows to `sums` one at a time, and returns the sum of their half factors.
    #[inline(never)]
    fn add_terms(&self, rows: &[u32], taps: &[[u8; 4]], sums: &mut [u32]) -> i32 {
        let mut factors = 0_i32;
        for (&row, &tap) in rows.iter().zip(taps) {
            if let Some(term) = self.term(row, tap, self.row_bytes()) {
                add_term(self.precision, term, sums);
                factors = factors.wrapping_add(term.factor / 2);
            }
        }
        factors
    }
}
