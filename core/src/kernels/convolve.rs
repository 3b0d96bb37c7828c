//! One window of the word convolution: scale rows, add them, and pool their tanh.

#[cfg(x86_sse2)]
mod avx2;
#[cfg(arm_dsp)]
mod dsp;
#[cfg(arm_neon)]
mod neon;
#[cfg_attr(any(arm_dsp, arm_neon, arm_thumb1), allow(dead_code))]
pub(super) mod portable;
#[cfg(arm_thumb1)]
mod thumb1;
#[cfg(any(arm_neon, x86_sse2))]
mod vector;

#[cfg(x86_sse2)]
use avx2 as tuned;
#[cfg(arm_dsp)]
use dsp as tuned;
#[cfg(arm_neon)]
use neon as tuned;
#[cfg(not(any(arm_dsp, arm_neon, arm_thumb1, x86_sse2)))]
use portable as tuned;
#[cfg(arm_thumb1)]
use thumb1 as tuned;

use crate::format::{Precision, WordConvolution};
use crate::parts::Part;

/// The value that stands for one in the sums of [`pool_fixed`].
const FIXED_ONE: f64 = 32_767.0;

/// tanh at the middle of each of 1,024 steps from -4 to 4.
pub(super) static TANH: [i16; 1024] = {
    const E_TO_ONE_128TH: f64 = 1.007_843_097_206_448;
    let mut table = [0; 1024];
    let (mut step, mut e_to_2x) = (0, E_TO_ONE_128TH);
    while step < 512 {
        let tanh = ((e_to_2x - 1.0) / (e_to_2x + 1.0) * FIXED_ONE + 0.5) as i16;
        table[512 + step] = tanh;
        table[511 - step] = -tanh;
        e_to_2x *= E_TO_ONE_128TH * E_TO_ONE_128TH;
        step += 1;
    }
    table
};

/// Where zero is in [`TANH`], in the fixed point of a bias.
pub(super) const TANH_MIDDLE: i32 = 4 << WordConvolution::BIAS_BITS;

/// Shifts a sum that includes [`TANH_MIDDLE`] down to its step in [`TANH`].
pub(super) const TANH_SHIFT: i32 = WordConvolution::BIAS_BITS as i32 - 7;

/// A packed row, and what each of its codes is multiplied by.
#[derive(Clone, Copy)]
pub(crate) struct WeightedRow<'a> {
    pub(crate) row: &'a [u8],
    pub(crate) factor: i32,
}

/// Adds a term to `sums`, which are little-endian like a stored bias.
#[inline(never)]
pub(crate) fn add_term(precision: Precision, term: WeightedRow<'_>, sums: &mut [u32]) {
    let mut bit = 0_usize;
    for sum in sums {
        let byte = term.row.get(bit / 8).copied().unwrap_or_default();
        let code = i32::from(byte) >> (bit % 8) & precision.max_code();
        let product = code.wrapping_mul(term.factor);
        *sum = u32::from_le(*sum).wrapping_add_signed(product).to_le();
        bit = bit.wrapping_add(precision.bits());
    }
}

/// What a window sums. Three terms are the usual window, which so never leaves the registers.
pub(crate) struct Window<'a> {
    pub(crate) terms: [WeightedRow<'a>; 3],
    pub(crate) bias: &'a [u8],
    /// Added to every dimension.
    pub(crate) offset: i32,
}

#[cfg(any(arm_dsp, arm_thumb1))]
impl Window<'_> {
    /// The whole blocks of eight in `pooled`, unless there are none, or the window is too short
    /// for them. Eight codes take `BITS` bytes.
    #[inline(always)]
    fn blocks<'p, const BITS: usize>(&self, pooled: &'p mut [i32]) -> Option<&'p mut [[i32; 8]]> {
        let blocks = pooled.as_chunks_mut().0;
        let ([a, b, c], count) = (&self.terms, blocks.len());
        let covers = |term: &WeightedRow<'_>| term.row.len() >= count * BITS;
        (count != 0 && self.bias.len() >= 32 * count && covers(a) && covers(b) && covers(c))
            .then_some(blocks)
    }
}

/// Adds the tanh of each of a window's sums to `pooled`, whose length is a multiple of eight.
#[inline(always)]
pub(crate) fn pool_fixed(precision: Precision, window: &Window<'_>, pooled: &mut [i32]) {
    match precision {
        Precision::Int8 if Part::Int8.is_built() => pool_int8(window, pooled),
        Precision::Int4 if Part::Int4.is_built() => pool_int4(window, pooled),
        Precision::Int2 if Part::Int2.is_built() => pool_int2(window, pooled),
        _ => {}
    }
}

/// [`pool_fixed`] at one precision, which links no other's code.
#[inline(never)]
pub(crate) fn pool_int8(window: &Window<'_>, pooled: &mut [i32]) {
    tuned::pool::<8>(window, pooled);
}

/// As [`pool_int8`].
#[inline(never)]
pub(crate) fn pool_int4(window: &Window<'_>, pooled: &mut [i32]) {
    tuned::pool::<4>(window, pooled);
}

/// As [`pool_int8`].
#[inline(never)]
pub(crate) fn pool_int2(window: &Window<'_>, pooled: &mut [i32]) {
    tuned::pool::<2>(window, pooled);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_tanh_is_within_half_a_step() {
        for x in (-8_000..8_000).map(|step| f64::from(step) / 1000.0) {
            let (mut pooled, offset) = ([0; 8], (x * 1_048_576.0) as i32);
            let nothing = WeightedRow {
                row: &[0; 8],
                factor: 0,
            };
            let window = Window {
                terms: [nothing; 3],
                bias: &[0; 32],
                offset,
            };
            pool_fixed(Precision::Int8, &window, &mut pooled);
            let tanh = f64::from(pooled[7]) / FIXED_ONE;
            assert!((tanh - libm::tanh(x)).abs() < 0.004, "tanh({x}) = {tanh}");
        }
    }

    #[test]
    fn three_terms_at_once_equal_one_at_a_time_at_every_length_and_alignment() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes: [u8; 200] = core::array::from_fn(|_| random.u8(..));
        for precision in [Precision::Int8, Precision::Int4, Precision::Int2] {
            for (alignment, length) in (0..4).flat_map(|a| (0..=5).map(move |n| (a, 8 * n))) {
                let terms = [0, 50, 100].map(|start| WeightedRow {
                    row: &bytes[start + alignment..],
                    factor: random.i32(-(1 << 21)..1 << 21) / precision.max_code(),
                });
                let mut sums: [u32; 40] = core::array::from_fn(|_| random.u32(..1 << 20).to_le());
                let (mut found, mut expected) = ([1; 40], [1; 40]);
                let pool = |terms, sums: &[u32], pooled: &mut [i32]| {
                    let bias = bytemuck::must_cast_slice(sums);
                    pool_fixed(
                        precision,
                        &Window {
                            terms,
                            bias,
                            offset: -99_999,
                        },
                        pooled,
                    );
                };
                pool(terms, &sums, &mut found[..length]);

                terms
                    .iter()
                    .for_each(|&term| add_term(precision, term, &mut sums));
                let spent = terms.map(|term| WeightedRow { factor: 0, ..term });
                pool(spent, &sums, &mut expected[..length]);
                assert_eq!(found, expected);
            }
        }
    }
}
