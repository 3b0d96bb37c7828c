//! Eight dimensions of a window at a time, on an x86-64 that turns out to have AVX2.
#![allow(unsafe_code)]

use core::arch::x86_64::{
    __m256i, _mm_cvtsi64_si128, _mm256_add_epi32, _mm256_and_si256, _mm256_cvtepu8_epi32,
    _mm256_max_epi32, _mm256_min_epi32, _mm256_mullo_epi32, _mm256_set1_epi32, _mm256_srai_epi32,
    _mm256_srlv_epi32,
};

use bytemuck::must_cast;

use super::{TANH_MIDDLE, TANH_SHIFT, Window, portable, vector};

cpufeatures::new!(has_avx2, "avx2");

#[inline(always)]
pub(super) fn pool<const BITS: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    if has_avx2::get() {
        // SAFETY: the processor has AVX2.
        unsafe { wide::<BITS>(window, pooled) }
    } else {
        portable::pool::<BITS>(window, pooled);
    }
}

#[target_feature(enable = "avx2")]
fn wide<const BITS: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    let all = |value| _mm256_set1_epi32(value);
    let offset = all(window.offset.wrapping_add(TANH_MIDDLE));
    let shifts: __m256i = must_cast([0, 1, 2, 3, 4, 5, 6, 7].map(|i| i * BITS as i32));
    vector::each_block::<BITS>(window, pooled, |bias, rows| {
        let mut sums = _mm256_add_epi32(must_cast(bias), offset);
        for (codes, term) in rows.into_iter().zip(&window.terms) {
            let codes = if BITS == 8 {
                _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(codes as i64))
            } else {
                let shifted = _mm256_srlv_epi32(all(codes as i32), shifts);
                _mm256_and_si256(shifted, all((1 << BITS) - 1))
            };
            sums = _mm256_add_epi32(sums, _mm256_mullo_epi32(codes, all(term.factor)));
        }
        let steps = _mm256_max_epi32(_mm256_srai_epi32::<TANH_SHIFT>(sums), all(0));
        must_cast(_mm256_min_epi32(steps, all(1023)))
    });
}
