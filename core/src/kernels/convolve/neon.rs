//! Four dimensions of a window at a time, on 64-bit Arm.
#![allow(unsafe_code)]

use core::arch::aarch64::{
    int32x4_t, vaddq_s32, vandq_s32, vdupq_n_s32, vmaxq_s32, vminq_s32, vmlaq_n_s32, vshlq_s32,
    vshrq_n_s32,
};

use bytemuck::must_cast;

use super::{TANH_MIDDLE, TANH_SHIFT, Window, vector};

#[inline(always)]
pub(super) fn pool<const BITS: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    let offset = window.offset.wrapping_add(TANH_MIDDLE);
    let shifts: int32x4_t = must_cast([0, -1, -2, -3].map(|i| i * BITS as i32));
    // SAFETY: this module is compiled only where NEON is on, and nothing here takes a pointer.
    vector::each_block::<BITS>(window, pooled, |bias, rows| unsafe {
        let half = |bias: int32x4_t, first: usize| {
            let mut sums = vaddq_s32(bias, vdupq_n_s32(offset));
            for (codes, term) in rows.into_iter().zip(&window.terms) {
                let shifted = vshlq_s32(vdupq_n_s32((codes >> (first * BITS)) as i32), shifts);
                let codes = vandq_s32(shifted, vdupq_n_s32((1 << BITS) - 1));
                sums = vmlaq_n_s32(sums, codes, term.factor);
            }
            let steps = vmaxq_s32(vshrq_n_s32::<TANH_SHIFT>(sums), vdupq_n_s32(0));
            vminq_s32(steps, vdupq_n_s32(1023))
        };
        let [low, high]: [int32x4_t; 2] = must_cast(bias);
        must_cast([half(low, 0), half(high, 4)])
    });
}
