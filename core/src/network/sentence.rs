//! The word convolution and its average, equations (2) and (3).

use core::cell::Cell;

use bytemuck::must_cast_slice_mut as cast;

use crate::format::{Precision, WordConvolution, all_in_range};
use crate::kernels::convolve::{
    FIXED_ONE, Term, Window, add_floats, add_term, pool_fixed, pool_floats,
};
use crate::kernels::{Arithmetic, floats, unroll};
use crate::memory::{Memory, copy, runs, runs_mut};

/// A sentence is ended once it has this many rows, long before its fixed-point sums overflow.
const MAX_ROWS: u32 = 4096;

/// A row that is in no vocabulary, and so reads as a zero vector.
const PADDING: u32 = 0xFFFF;

/// One filter's taps and bias.
type Filter<'a> = (&'a [[u8; 4]], &'a [u8]);

impl WordConvolution<'_> {
    pub(super) fn is_valid(&self, rows: usize) -> bool {
        let filters = usize::from(self.filters);
        let is_f32 = self.precision == Precision::F32;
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
    fn pool_float_window(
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
        pool_floats(Arithmetic::Float, sums, bias, pooled);
    }

    /// A row times its tap; `None` for padding.
    #[inline(always)]
    fn term<'t>(&'t self, row: u32, tap: [u8; 4], row_bytes: usize) -> Option<Term<'t>> {
        let scale = *self.scales.get(row as usize)?;
        let half = i32::from_le_bytes(tap).wrapping_mul(scale.into())
            >> (Self::TAP_BITS - Self::BIAS_BITS);
        Some(Term {
            row: self.vectors.get((row as usize).wrapping_mul(row_bytes)..)?,
            factor: 2 * half,
        })
    }

    #[inline(never)]
    fn pool_fixed_window(
        &self,
        window: &[u32],
        (taps, bias): Filter<'_>,
        sums: &mut [u32],
        pooled: &mut [i32],
    ) {
        let row_bytes = self.row_bytes();
        // Any bytes will do for a row that counts for nothing.
        let mut terms = [Term {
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

/// One sentence so far. The window holds row numbers, and vectors are read from flash each time.
pub(super) struct Sentence<'e> {
    layer: &'e WordConvolution<'e>,
    window: &'e mut [u32],
    /// Each filter's sum of windows: f32 for an f32 model, otherwise i32.
    pooled: &'e mut [u32],
    /// The rows read, padding included.
    length: u32,
}

impl<'e> Sentence<'e> {
    pub(super) fn new(layer: &'e WordConvolution<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            layer,
            window: memory.take(layer.window.into()),
            pooled: memory.take(
                layer
                    .padded_dimensions()
                    .saturating_mul(layer.filters.into()),
            ),
            length: 0,
        }
    }

    pub(super) fn reset(&mut self) {
        self.window.fill(PADDING);
        self.pooled.fill(0);
        self.length = self.layer.padding.into();
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        copy(self.window, other.window);
        copy(self.pooled, other.pooled);
        self.length = other.length;
    }

    pub(super) fn is_full(&self) -> bool {
        self.length >= MAX_ROWS + u32::from(self.layer.padding)
    }

    #[inline(never)]
    pub(super) fn push(&mut self, row: usize, sums: &mut [u32]) {
        // Shifted by hand, as a plain copy would link `memmove`, 1.5 KiB, to move a few words.
        let places = self.window.iter_mut().rev();
        places.fold(row as u32, |row, place| core::mem::replace(place, row));
        self.length = self.length.wrapping_add(1);
        let layer = self.layer;
        if self.length < layer.window.into() {
            return;
        }
        let width = layer.padded_dimensions();
        let filters = runs(layer.taps.as_chunks().0, self.window.len())
            .zip(runs(layer.bias, 4 * width))
            .zip(runs_mut(self.pooled, width));
        for ((taps, bias), pooled) in filters {
            if layer.precision == Precision::F32 {
                layer.pool_float_window(self.window, (taps, bias), cast(sums), cast(pooled));
            } else {
                layer.pool_fixed_window(self.window, (taps, bias), sums, cast(pooled));
            }
        }
    }

    /// Pads the sentence and turns it into its vector, unless it has no rows. After that it must
    /// be reset.
    #[inline(never)]
    pub(super) fn finish(&mut self, sums: &mut [u32]) -> Option<&[f32]> {
        let layer = self.layer;
        let (window, padding) = (u32::from(layer.window), u32::from(layer.padding));
        if self.length <= padding {
            return None;
        }
        let padded = self.length.saturating_add(padding).max(window);
        while self.length < padded {
            self.push(PADDING as usize, sums);
        }

        let is_f32 = layer.precision == Precision::F32;
        let windows = (padded - window + 1) as f32;
        let unit = 1.0 / if is_f32 { windows } else { windows * FIXED_ONE };
        // The averages close up over each filter's padded dimensions.
        let cells = Cell::from_mut(&mut *self.pooled).as_slice_of_cells();
        let mut averages = cells.iter();
        for filter in runs(cells, layer.padded_dimensions()) {
            for (sum, average) in filter
                .iter()
                .take(layer.dimensions.into())
                .zip(&mut averages)
            {
                let sum = if is_f32 {
                    f32::from_bits(sum.get())
                } else {
                    sum.get() as i32 as f32
                };
                average.set((sum * unit).to_bits());
            }
        }
        let width = cells.len() - averages.len();
        bytemuck::must_cast_slice(self.pooled).get(..width)
    }
}
