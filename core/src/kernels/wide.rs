//! A window of word vectors, and its product with the wide filters.
//!
//! Both sides of that product are quantised, so in either arithmetic it is an exact sum of integers.

use bytemuck::must_cast_slice_mut as cast;

use super::{IS_SMALL, dot};
use crate::format::{Dense, Precision, WideFilters, WordConvolution};
use crate::memory::{runs, runs_mut};

impl WordConvolution<'_> {
    /// The words of memory that [`Self::unpack`] fills.
    pub(crate) fn window_words(&self) -> usize {
        let numbers = self.padded_dimensions().saturating_mul(self.window.into());
        numbers >> u32::from(self.precision != Precision::F32)
    }

    /// Writes the vectors of `rows` end to end: as f32, or if quantised as i16 in the unit of the scales.
    #[inline(never)]
    pub(crate) fn unpack(&self, rows: &[u32], window: &mut [u32]) {
        let is_quantised = self.precision != Precision::F32;
        let words = self.padded_dimensions() >> u32::from(is_quantised);
        for (vector, &row) in runs_mut(window, words).zip(rows) {
            let start = (row as usize).saturating_mul(self.row_bytes());
            let stored = self.vectors.get(start..).unwrap_or_default();
            let scale = self.scales.get(row as usize).copied().unwrap_or(0);
            let scale = scale.min(self.precision.max_scale()).into();
            match self.precision {
                _ if stored.is_empty() => vector.fill(0),
                Precision::F32 => (vector.iter_mut().zip(stored.as_chunks().0))
                    .for_each(|(x, bytes)| *x = u32::from_le_bytes(*bytes)),
                _ if IS_SMALL => any_levels(stored, self.precision, scale, cast(vector)),
                Precision::Int8 => levels::<8, 2, 2>(stored, scale, cast(vector)),
                Precision::Int4 => levels::<4, 2, 4>(stored, scale, cast(vector)),
                Precision::Int2 => levels::<2, 1, 4>(stored, scale, cast(vector)),
            }
        }
    }
}

/// What [`levels`] does, in less code and more time.
fn any_levels(stored: &[u8], precision: Precision, scale: i32, levels: &mut [i16]) {
    let (bits, largest) = (precision.bits(), precision.max_code());
    for (column, level) in levels.iter_mut().enumerate() {
        let at = column.wrapping_mul(bits);
        let byte = i32::from(stored.get(at / 8).copied().unwrap_or(0));
        *level = ((2 * (byte >> (at % 8) & largest) - largest) * scale) as i16;
    }
}

/// Unpacks `CODES` codes from each `BYTES` bytes.
#[inline(always)]
fn levels<const BITS: usize, const BYTES: usize, const CODES: usize>(
    stored: &[u8],
    scale: i32,
    levels: &mut [i16],
) {
    let largest = (1 << BITS) - 1;
    let (step, lowest) = (2 * scale, -largest * scale);
    let runs = levels.as_chunks_mut::<CODES>().0.iter_mut();
    for (levels, bytes) in runs.zip(stored.as_chunks::<BYTES>().0) {
        unroll!(I in [0, 1, 2, 3] {
            if let (Some(level), Some(&byte)) = (levels.get_mut(I), bytes.get(I * BITS / 8)) {
                *level = (lowest + (i32::from(byte) >> (I * BITS % 8) & largest) * step) as i16;
            }
        });
    }
}

impl WideFilters<'_> {
    /// This many filters are summed at a time, which is all the room that their sums need.
    pub(crate) const BATCH: usize = 32;

    /// What [`Self::products`] holds for `layer`, a group of four rows at a time.
    pub fn products_of(layer: &Dense<'_>) -> impl Iterator<Item = [u32; 4]> {
        let weights = Some(layer.weights).filter(|_| layer.precision == Precision::Int8);
        runs(weights.unwrap_or_default(), 4 * usize::from(layer.columns)).map(|group| {
            let mut sums = [0_u32; 4];
            for (at, &[a, b]) in group.as_chunks().0.iter().enumerate() {
                sums[at / 2 % 4] = sums[at / 2 % 4].wrapping_add(u32::from(a) * u32::from(b));
            }
            sums.map(u32::to_le)
        })
    }

    /// Whether the products are right, so that a kernel which uses them agrees with one that does not.
    pub(crate) fn has_its_products(&self) -> bool {
        let mut stored = self.products.as_chunks().0.iter();
        let is_next =
            |own: [u32; 4]| stored.next() == Some(&bytemuck::must_cast::<_, [u8; 16]>(own));
        // A small chip has no such kernel, and no room for this check.
        IS_SMALL || Self::products_of(&self.layer).all(is_next)
    }

    /// Calls `add` for each filter with its place in `pooled`, the product of its levels with the
    /// `window`'s, and its stored scale and bias. `room` holds a [`Self::BATCH`].
    #[inline(always)]
    pub(crate) fn pool<T>(
        &self,
        window: &[u32],
        room: &mut [i32],
        pooled: &mut [T],
        add: impl Fn(&mut T, i32, [u8; 4], [u8; 4]),
    ) {
        let input = dot::WideInput::new(self, window);
        let (scales, bias) = (
            self.layer.scales.as_chunks().0,
            self.layer.bias.as_chunks().0,
        );
        for (batch, pooled) in pooled.chunks_mut(Self::BATCH).enumerate() {
            let first = batch * Self::BATCH;
            let sums = room.get_mut(..pooled.len()).unwrap_or_default();
            input.multiply(first, sums);
            let [scales, bias] = [scales, bias].map(|all| all.get(first..).unwrap_or_default());
            for (((pooled, sum), &scale), &bias) in
                pooled.iter_mut().zip(sums).zip(scales).zip(bias)
            {
                add(pooled, input.exact(*sum), scale, bias);
            }
        }
    }
}
