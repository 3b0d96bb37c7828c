//! Slides the word convolution over a sentence and averages it, equation (3).

use core::cell::Cell;

use bytemuck::must_cast_slice_mut as cast;

use crate::format::WordConvolution;
use crate::kernels::fixed::Small;
use crate::kernels::{IS_SMALL, Real};
use crate::memory::{Memory, copy, runs, runs_mut};

/// A sentence is ended once it has this many rows, long before its fixed-point sums overflow.
const MAX_ROWS: u32 = 4096;

/// A row that is in no vocabulary, and so reads as a zero vector.
const PADDING: u32 = 0xFFFF;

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

    #[inline(always)]
    pub(super) fn push(&mut self, row: usize, sums: &mut [u32]) {
        let layer = self.layer;
        // The default shape goes straight to its kernel.
        if let Ok(rows @ &mut [_, second, third]) = <&mut [u32; 3]>::try_from(&mut *self.window)
            && let ([taps], []) = layer.taps.as_chunks::<4>().0.as_chunks()
            && self.length >= 2
            && !(layer.is_float() || IS_SMALL)
        {
            (*rows, self.length) = ([second, third, row as u32], self.length.wrapping_add(1));
            return layer.pool_three((rows, taps), (layer.bias, 0), cast(self.pooled));
        }
        self.push_any(row, sums);
    }

    #[inline(never)]
    fn push_any(&mut self, row: usize, sums: &mut [u32]) {
        // Shifted by hand, as a plain copy would link `memmove`, 1.5 KiB, to move a few words.
        let places = self.window.iter_mut().rev();
        places.fold(row as u32, |row, place| core::mem::replace(place, row));
        self.length = self.length.wrapping_add(1);
        let layer = self.layer;
        if self.length < layer.window.into() {
            return;
        }
        let (mut taps, mut bias) = (layer.taps.as_chunks().0, layer.bias);
        for pooled in runs_mut(self.pooled, layer.padded_dimensions()) {
            if layer.is_float() {
                layer.pool_float_window(self.window, (taps, bias), cast(sums), cast(pooled));
            } else {
                layer.pool_fixed_window(self.window, (taps, bias), sums, cast(pooled));
            }
            if layer.filters == 1 {
                break;
            }
            taps = taps.get(self.window.len()..).unwrap_or_default();
            bias = bias.get(4 * pooled.len()..).unwrap_or_default();
        }
    }

    /// Pads the sentence and turns it into its vector, unless it has no rows. After that it must
    /// be reset.
    #[inline(never)]
    pub(super) fn finish(&mut self, sums: &mut [u32]) -> Option<&[u32]> {
        let layer = self.layer;
        let (window, padding) = (u32::from(layer.window), u32::from(layer.padding));
        if self.length <= padding {
            return None;
        }
        let padded = self.length.saturating_add(padding).max(window);
        while self.length < padded {
            self.push_any(PADDING as usize, sums);
        }

        let windows = padded - window + 1;
        if layer.is_float() {
            f32::divide(cast(self.pooled), windows);
        } else {
            // The sums have 15 fractional bits, one fewer than their average.
            let unit = Small::inverse(windows << 16);
            let averages: &mut [i32] = cast(self.pooled);
            (averages.iter_mut()).for_each(|sum| *sum = unit.of(sum.wrapping_mul(2)));
        }
        // The averages close up over each filter's padded dimensions.
        let dimensions = usize::from(layer.dimensions);
        let cells = Cell::from_mut(&mut *self.pooled).as_slice_of_cells();
        let mut places = cells.iter().skip(dimensions);
        for filter in runs(cells, layer.padded_dimensions()).skip(1) {
            let averages = filter.iter().take(dimensions).zip(&mut places);
            averages.for_each(|(average, place)| place.set(average.get()));
        }
        self.pooled
            .get(..dimensions.wrapping_mul(layer.filters.into()))
    }
}
