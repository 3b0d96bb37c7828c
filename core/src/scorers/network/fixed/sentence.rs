//! Slides the word convolution over a sentence and averages it, equation (3).

use core::cell::Cell;

use bytemuck::must_cast_slice_mut as cast;

use super::window::pool_wide;
use crate::kernels::IS_SMALL;
use crate::kernels::fixed::{Fixed, Small};
use crate::memory::{Memory, copy, runs, runs_mut};
use crate::scorers::network::{Layers, MAX_WINDOWS, PADDING, slide};

/// One sentence so far. The window holds row numbers, and vectors are read from flash each time.
pub(super) struct Sentence<'e> {
    layers: &'e Layers<'e>,
    window: &'e mut [u32],
    /// Each filter's sum of windows.
    pooled: &'e mut [i32],
    /// The rows read, padding included.
    length: u32,
}

impl<'e> Sentence<'e> {
    pub(super) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        let layer = &layers.network.words;
        let narrow = layer
            .padded_dimensions()
            .saturating_mul(layer.filters.into());
        Self {
            layers,
            window: memory.take(layer.window.into()),
            pooled: memory.take(narrow.saturating_add(layers.wide())),
            length: 0,
        }
    }

    pub(super) fn reset(&mut self) {
        self.window.fill(PADDING);
        self.pooled.fill(0);
        self.length = self.layers.network.words.padding.into();
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        copy(self.window, other.window);
        copy(self.pooled, other.pooled);
        self.length = other.length;
    }

    pub(super) fn is_full(&self) -> bool {
        self.length >= MAX_WINDOWS as u32 + u32::from(self.layers.network.words.padding)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, row: u32, sums: &mut [u32]) {
        let layer = &self.layers.network.words;
        // The paper's shape goes straight to its kernel.
        if let Ok(rows @ &mut [_, second, third]) = <&mut [u32; 3]>::try_from(&mut *self.window)
            && let ([taps], []) = layer.taps.as_chunks::<4>().0.as_chunks()
            && self.length >= 2
            && self.layers.wide_filters.is_none()
            && !IS_SMALL
        {
            (*rows, self.length) = ([second, third, row], self.length.wrapping_add(1));
            return layer.pool_three((rows, taps), (layer.bias, 0), self.pooled);
        }
        self.push_any(row, sums);
    }

    #[inline(never)]
    fn push_any(&mut self, row: u32, sums: &mut [u32]) {
        slide(self.window, row);
        self.length = self.length.wrapping_add(1);
        let layer = &self.layers.network.words;
        if self.length < layer.window.into() {
            return;
        }
        let (mut taps, mut bias) = (layer.taps.as_chunks().0, layer.bias);
        let narrow = self.pooled.len().saturating_sub(self.layers.wide());
        let (narrow, wide) = self.pooled.split_at_mut_checked(narrow).unwrap_or_default();
        pool_wide(self.layers, self.window, sums, wide);
        for pooled in runs_mut(narrow, layer.padded_dimensions()) {
            layer.pool_fixed_window(self.window, (taps, bias), sums, pooled);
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
    pub(super) fn finish(&mut self, sums: &mut [u32]) -> Option<&[Fixed]> {
        let layer = &self.layers.network.words;
        let (window, padding) = (u32::from(layer.window), u32::from(layer.padding));
        if self.length <= padding {
            return None;
        }
        let padded = self.length.saturating_add(padding).max(window);
        while self.length < padded {
            self.push_any(PADDING, sums);
        }

        let windows = padded - window + 1;
        // The sums have 15 fractional bits, one fewer than their average.
        let unit = Small::inverse(windows << 16);
        (self.pooled.iter_mut()).for_each(|sum| *sum = unit.of(sum.wrapping_mul(2)));
        // The averages close up over each filter's padded dimensions.
        let dimensions = usize::from(layer.dimensions);
        let cells = Cell::from_mut(&mut *self.pooled).as_slice_of_cells();
        let mut places = cells.iter().skip(dimensions);
        for filter in runs(cells, layer.padded_dimensions()).skip(1) {
            let averages = filter.iter().take(dimensions).zip(&mut places);
            averages.for_each(|(average, place)| place.set(average.get()));
        }
        Some(cast(self.pooled.get_mut(..self.layers.width())?))
    }
}
