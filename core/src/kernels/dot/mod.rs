//! The dot products of a matrix's rows with one vector. The rows are in groups of four, and an
//! item of `weights` holds one word of each row of a group.

#[cfg(x86_sse2)]
mod avx2;
#[cfg(arm_neon)]
mod neon;
#[cfg_attr(any(arm_dsp, arm_neon, arm_thumb1, x86_sse2), allow(dead_code))]
pub(super) mod portable;
#[cfg(arm_dsp)]
mod smlad;
#[cfg(x86_sse2)]
pub(super) mod sse2;
#[cfg(arm_thumb1)]
mod thumb1;
#[cfg(all(arm_dsp, target_abi = "eabihf"))]
mod vmla;
#[cfg(arm_dsp)]
mod winograd;

#[cfg(x86_sse2)]
use avx2::{codes, float_codes, floats};
#[cfg(arm_neon)]
use neon::{codes, floats};
#[cfg(not(any(arm_dsp, arm_neon, arm_thumb1, x86_sse2)))]
use portable::codes;
#[cfg(not(any(all(arm_dsp, target_abi = "eabihf"), x86_sse2)))]
use portable::float_codes;
#[cfg(not(any(all(arm_dsp, target_abi = "eabihf"), arm_neon, x86_sse2)))]
use portable::floats;
#[cfg(arm_dsp)]
use smlad::codes;
#[cfg(arm_thumb1)]
use thumb1::codes;
#[cfg(all(arm_dsp, target_abi = "eabihf"))]
use vmla::{float_codes, floats};

use crate::format::{Precision, WideFilters};
use crate::memory::copy;
use crate::parts::Part;

/// Sets `sums` to each row's product with `inputs`, which holds two i16 a word. A row has `words`
/// words. If `weights` or `inputs` is too short, the sums mean nothing.
#[inline(always)]
pub(crate) fn multiply(
    precision: Precision,
    weights: &[[u8; 16]],
    words: usize,
    inputs: &[u32],
    sums: &mut [i32],
) {
    // A passage model may have any precision.
    let is_built = |part: Part| part.is_built() || cfg!(feature = "passages");
    match precision {
        Precision::Int8 if is_built(Part::Int8) => multiply_int8(weights, words, inputs, sums),
        Precision::Int4 if is_built(Part::Int4) => multiply_int4(weights, words, inputs, sums),
        Precision::Int2 if is_built(Part::Int2) => multiply_int2(weights, words, inputs, sums),
        _ => {}
    }
}

/// [`multiply`] at one precision, which links no other's code.
#[inline(never)]
pub(crate) fn multiply_int8(weights: &[[u8; 16]], words: usize, inputs: &[u32], sums: &mut [i32]) {
    codes::<2>(weights, by_word(inputs, words), sums);
}

/// As [`multiply_int8`].
#[inline(never)]
pub(crate) fn multiply_int4(weights: &[[u8; 16]], words: usize, inputs: &[u32], sums: &mut [i32]) {
    codes::<4>(weights, by_word(inputs, words), sums);
}

/// As [`multiply_int8`].
#[inline(never)]
pub(crate) fn multiply_int2(weights: &[[u8; 16]], words: usize, inputs: &[u32], sums: &mut [i32]) {
    codes::<8>(weights, by_word(inputs, words), sums);
}

/// Sets `sums` to each f32 row's product with `inputs`, adding from the first column to the last.
#[inline(never)]
pub(crate) fn multiply_floats(weights: &[[u8; 16]], inputs: &[f32], sums: &mut [f32]) {
    floats(weights, inputs, sums);
}

/// Sets `sums` to the product of each row's codes with `inputs`, adding from the first column to the last.
#[inline(never)]
pub(crate) fn multiply_codes(
    precision: Precision,
    weights: &[[u8; 16]],
    inputs: &[f32],
    sums: &mut [f32],
) {
    float_codes(precision, weights, inputs, sums);
}

/// A window of levels, ready for the wide filters.
pub(crate) struct WideInput<'a> {
    filters: &'a WideFilters<'a>,
    levels: &'a [u32],
    /// What a doubled sum of codes has too much.
    offset: i32,
}

impl<'a> WideInput<'a> {
    #[inline(never)]
    pub(crate) fn new(filters: &'a WideFilters<'a>, levels: &'a [u32]) -> Self {
        let (precision, mut total, mut products) = (filters.layer.precision, 0_i32, 0_i32);
        for &pairs in levels.as_chunks::<2>().0 {
            let [w, x, y, z]: [i16; 4] = bytemuck::must_cast(pairs);
            let [w, x, y, z] = [w as i32, x as i32, y as i32, z as i32];
            total = total.wrapping_add(w + x + y + z);
            products = products.wrapping_add(w * y).wrapping_add(x * z);
        }
        let is_winograd = cfg!(arm_dsp) && precision == Precision::Int8;
        let excess = products.wrapping_mul(2 * i32::from(is_winograd));
        Self {
            filters,
            levels,
            offset: total
                .wrapping_mul(precision.max_code())
                .wrapping_add(excess),
        }
    }

    /// The sums of the filters from the `first`, which is a multiple of four.
    #[inline(never)]
    pub(crate) fn multiply(&self, first: usize, sums: &mut [i32]) {
        let layer = &self.filters.layer;
        let (words, levels) = (layer.precision.words(layer.columns.into()), self.levels);
        let weights = layer.weights.as_chunks().0;
        let weights = (weights.get((first / 4).wrapping_mul(words)..)).unwrap_or_default();
        let is_built = |part: Part| part.is_built() || Part::F32.is_built();
        match layer.precision {
            #[cfg(arm_dsp)]
            Precision::Int8 if is_built(Part::Int8) => {
                let products = self.filters.products.as_chunks().0.get(first / 4..);
                winograd::codes(weights, products.unwrap_or_default(), levels, sums);
            }
            #[cfg(not(arm_dsp))]
            Precision::Int8 if is_built(Part::Int8) => multiply_int8(weights, words, levels, sums),
            Precision::Int4 if is_built(Part::Int4) => multiply_int4(weights, words, levels, sums),
            _ => {}
        }
    }

    /// Turns a filter's sum into the product of its levels with the window's.
    #[inline(always)]
    pub(crate) fn exact(&self, sum: i32) -> i32 {
        sum.wrapping_mul(2).wrapping_sub(self.offset)
    }
}

/// The inputs of each of a row's words, which holds `PAIRS` pairs of codes.
#[inline(always)]
fn by_word<const PAIRS: usize>(inputs: &[u32], words: usize) -> &[[u32; PAIRS]] {
    inputs.as_chunks().0.get(..words).unwrap_or_default()
}

/// Whether there are groups and words, and `weights` for them all. Assembly relies on it.
#[cfg(any(arm_dsp, arm_thumb1))]
#[inline(always)]
fn covers(weights: &[[u8; 16]], groups: usize, words: usize) -> bool {
    // A layer's sizes are 16-bit numbers, so their product needs no wide multiplication.
    (groups | words) >> 16 == 0 && (1..=weights.len()).contains(&groups.wrapping_mul(words))
}

/// Fills `sums` with what `dot` makes of each group. The last may be partly padding.
#[inline(always)]
fn each_group<T: Copy>(
    mut weights: &[[u8; 16]],
    words: usize,
    mut sums: &mut [T],
    dot: impl Fn(&[[u8; 16]]) -> [T; 4],
) {
    while !sums.is_empty()
        && let Some((group, later)) = weights.split_at_checked(words)
    {
        let found = dot(group);
        if sums.len() < 4 {
            return copy(sums, &found);
        }
        let (four, rest) = sums.split_at_mut(4);
        [four[0], four[1], four[2], four[3]] = found;
        (weights, sums) = (later, rest);
    }
}
