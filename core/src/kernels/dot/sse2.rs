//! Eight multiply-adds an instruction, with what every x86-64 has.
#![allow(unsafe_code)]

use core::arch::x86_64::{
    __m128i, _mm_add_epi32, _mm_and_si128, _mm_cvtsi32_si128, _mm_madd_epi16, _mm_set1_epi16,
    _mm_set1_epi32, _mm_setzero_si128, _mm_srl_epi16,
};

use super::each_group;

#[inline(always)]
pub(in crate::kernels) fn codes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    let bits = 16 / PAIRS as i32;
    // SAFETY: this module is compiled only where SSE2 is on, and nothing here takes a pointer.
    each_group(weights, inputs.len(), sums, |group| unsafe {
        let (mask, shift) = (_mm_set1_epi16((1 << bits) - 1), _mm_cvtsi32_si128(bits));
        let mut sums = _mm_setzero_si128();
        for (words, inputs) in group.iter().zip(inputs) {
            let mut words: __m128i = bytemuck::must_cast(*words);
            for &pair in inputs {
                let codes = _mm_and_si128(words, mask);
                sums = _mm_add_epi32(sums, _mm_madd_epi16(codes, _mm_set1_epi32(pair as i32)));
                words = _mm_srl_epi16(words, shift);
            }
        }
        bytemuck::must_cast(sums)
    });
}
