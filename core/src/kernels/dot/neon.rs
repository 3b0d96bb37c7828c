//! A group's four rows in one register, on 64-bit Arm.
#![allow(unsafe_code)]

use core::arch::aarch64::{
    int16x8_t, vaddq_f32, vandq_s16, vdupq_n_f32, vdupq_n_s16, vdupq_n_s32, vdupq_n_u32,
    vget_low_s16, vmlal_high_s16, vmlal_s16, vmulq_n_f32, vpaddq_s32, vshlq_s16,
};

use bytemuck::must_cast;

use super::each_group;

#[inline(always)]
pub(super) fn codes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    let bits = 16 / PAIRS as i16;
    // SAFETY: this module is compiled only where NEON is on, and nothing here takes a pointer.
    each_group(weights, inputs.len(), sums, |group| unsafe {
        let (mask, shift) = (vdupq_n_s16((1 << bits) - 1), vdupq_n_s16(-bits));
        // Two rows each, with a row's even and odd columns side by side.
        let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
        for (words, inputs) in group.iter().zip(inputs) {
            let mut words: int16x8_t = must_cast(*words);
            for &pair in inputs {
                let (codes, pair) = (vandq_s16(words, mask), must_cast(vdupq_n_u32(pair)));
                low = vmlal_s16(low, vget_low_s16(codes), vget_low_s16(pair));
                high = vmlal_high_s16(high, codes, pair);
                words = vshlq_s16(words, shift);
            }
        }
        must_cast(vpaddq_s32(low, high))
    });
}

#[inline(always)]
pub(super) fn floats(weights: &[[u8; 16]], inputs: &[f32], sums: &mut [f32]) {
    // SAFETY: as in `codes`.
    each_group(weights, inputs.len(), sums, |group| unsafe {
        let mut sums = vdupq_n_f32(0.0);
        for (&weights, &x) in group.iter().zip(inputs) {
            sums = vaddq_f32(sums, vmulq_n_f32(must_cast(weights), x));
        }
        must_cast(sums)
    });
}
