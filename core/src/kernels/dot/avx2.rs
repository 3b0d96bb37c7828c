//! Two groups at a time, on an x86-64 that turns out to have AVX2.
#![allow(unsafe_code)]

use core::arch::x86_64::{
    __m256i, _mm_cvtsi32_si128, _mm256_add_epi32, _mm256_add_ps, _mm256_and_si256,
    _mm256_cvtepi32_ps, _mm256_madd_epi16, _mm256_mul_ps, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_set1_ps, _mm256_setzero_ps, _mm256_setzero_si256, _mm256_srl_epi16, _mm256_srl_epi32,
};

use bytemuck::must_cast;

use super::{portable, sse2};
use crate::format::Precision;

cpufeatures::new!(has_avx2, "avx2");

#[inline(always)]
pub(super) fn codes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    let (weights, sums) = match sums.len() >= 8 && has_avx2::get() {
        // SAFETY: the processor has AVX2.
        true => unsafe { wide_codes(weights, inputs, sums) },
        false => (weights, sums),
    };
    sse2::codes(weights, inputs, sums);
}

#[inline(always)]
pub(super) fn floats(weights: &[[u8; 16]], inputs: &[f32], sums: &mut [f32]) {
    let (weights, sums) = match has_avx2::get() {
        // SAFETY: the processor has AVX2.
        true => unsafe { wide_floats(weights, inputs, sums) },
        false => (weights, sums),
    };
    portable::floats(weights, inputs, sums);
}

#[inline(always)]
pub(super) fn float_codes(
    precision: Precision,
    weights: &[[u8; 16]],
    inputs: &[f32],
    sums: &mut [f32],
) {
    // SAFETY: the processor has AVX2.
    let (weights, sums) = unsafe {
        match (has_avx2::get(), precision) {
            (true, Precision::Int8) => wide_float_codes::<4>(weights, inputs, sums),
            (true, Precision::Int4) => wide_float_codes::<8>(weights, inputs, sums),
            _ => (weights, sums),
        }
    };
    portable::float_codes(precision, weights, inputs, sums);
}

/// The weights and the sums of the rows that remain.
type Rest<'a, T> = (&'a [[u8; 16]], &'a mut [T]);

#[target_feature(enable = "avx2")]
fn wide_codes<'a, const PAIRS: usize>(
    weights: &'a [[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &'a mut [i32],
) -> Rest<'a, i32> {
    let bits = 16 / PAIRS as i32;
    let (mask, shift) = (_mm256_set1_epi16((1 << bits) - 1), _mm_cvtsi32_si128(bits));
    each_two_groups(weights, inputs.len(), sums, |first, second| {
        let mut sums = _mm256_setzero_si256();
        for ((&first, &second), inputs) in first.iter().zip(second).zip(inputs) {
            let mut words: __m256i = must_cast([first, second]);
            for &pair in inputs {
                let codes = _mm256_and_si256(words, mask);
                let products = _mm256_madd_epi16(codes, _mm256_set1_epi32(pair as i32));
                sums = _mm256_add_epi32(sums, products);
                words = _mm256_srl_epi16(words, shift);
            }
        }
        must_cast(sums)
    })
}

#[target_feature(enable = "avx2")]
fn wide_floats<'a>(weights: &'a [[u8; 16]], inputs: &[f32], sums: &'a mut [f32]) -> Rest<'a, f32> {
    each_two_groups(weights, inputs.len(), sums, |first, second| {
        let mut sums = _mm256_setzero_ps();
        for ((&first, &second), &x) in first.iter().zip(second).zip(inputs) {
            let products = _mm256_mul_ps(must_cast([first, second]), _mm256_set1_ps(x));
            sums = _mm256_add_ps(sums, products);
        }
        must_cast(sums)
    })
}

/// A word holds this many `CODES`. Rows that end part of the way through one all remain.
#[target_feature(enable = "avx2")]
fn wide_float_codes<'a, const CODES: usize>(
    weights: &'a [[u8; 16]],
    inputs: &[f32],
    sums: &'a mut [f32],
) -> Rest<'a, f32> {
    let (inputs, []) = inputs.as_chunks::<CODES>() else {
        return (weights, sums);
    };
    let mask = _mm256_set1_epi32((1 << (32 / CODES)) - 1);
    each_two_groups(weights, inputs.len(), sums, |first, second| {
        let mut sums = _mm256_setzero_ps();
        for ((&first, &second), inputs) in first.iter().zip(second).zip(inputs) {
            for (column, &x) in inputs.iter().enumerate() {
                let shift = _mm_cvtsi32_si128((column / 2 * 32 / CODES + column % 2 * 16) as i32);
                let codes = _mm256_srl_epi32(must_cast([first, second]), shift);
                let codes = _mm256_cvtepi32_ps(_mm256_and_si256(codes, mask));
                sums = _mm256_add_ps(sums, _mm256_mul_ps(codes, _mm256_set1_ps(x)));
            }
        }
        must_cast(sums)
    })
}

#[inline(always)]
fn each_two_groups<'a, T>(
    mut weights: &'a [[u8; 16]],
    words: usize,
    sums: &'a mut [T],
    dot: impl Fn(&[[u8; 16]], &[[u8; 16]]) -> [T; 8],
) -> Rest<'a, T> {
    let (whole, rest) = sums.as_chunks_mut();
    for sums in whole {
        if let Some((first, later)) = weights.split_at_checked(words)
            && let Some((second, later)) = later.split_at_checked(words)
        {
            (*sums, weights) = (dot(first, second), later);
        }
    }
    (weights, rest)
}
