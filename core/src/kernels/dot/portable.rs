//! Plain Rust, shaped for chips with no unaligned loads and little flash.

use super::each_group;
use crate::format::Precision;

#[inline(always)]
pub(in crate::kernels) fn codes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    if PAIRS == 2 {
        bytes(weights, inputs, sums);
    } else {
        packed(weights, inputs, sums);
    }
}

/// The input for a word's code, counting from the lowest bits. Even columns fill its low half.
#[inline(always)]
fn input<const PAIRS: usize>(inputs: &[u32; PAIRS], code: usize) -> i32 {
    let pair: &[i16; 2] = bytemuck::must_cast_ref(&inputs[code % PAIRS]);
    pair[code / PAIRS % 2].into()
}

#[inline(always)]
fn bytes<const PAIRS: usize>(weights: &[[u8; 16]], inputs: &[[u32; PAIRS]], sums: &mut [i32]) {
    each_group(weights, inputs.len(), sums, |group| {
        let mut sums = [0_i32; 4];
        for (words, inputs) in group.iter().zip(inputs) {
            unroll!(CODE in [0, 1, 2, 3] {
                let x = input(inputs, CODE);
                unroll!(ROW in [0, 1, 2, 3] {
                    sums[ROW] = sums[ROW].wrapping_add(i32::from(words[4 * ROW + CODE]) * x);
                });
            });
        }
        sums
    });
}

/// A byte that is shifted down to one of its codes still holds the higher ones. Instead of masking
/// those off in every row, each code's factor cancels what the code below it let through.
#[inline(always)]
fn packed<const PAIRS: usize>(weights: &[[u8; 16]], inputs: &[[u32; PAIRS]], sums: &mut [i32]) {
    let (bits, per_byte) = (16 / PAIRS, PAIRS / 2);
    sums.fill(0);
    for (word, of_word) in inputs.iter().enumerate() {
        let mut factors = [0; 16];
        unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            factors[I] = input(of_word, I);
            if !I.is_multiple_of(per_byte) {
                factors[I] -= input(of_word, I.saturating_sub(1)) << bits;
            }
        });
        let (mut rows, mut at) = (sums.iter_mut(), word);
        while rows.len() != 0
            && let Some(words) = weights.get(at)
        {
            for (bytes, sum) in words.as_chunks::<4>().0.iter().zip(&mut rows) {
                let mut total = *sum;
                unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                    if let Some(&byte) = bytes.get(I / per_byte) {
                        let shifted = i32::from(byte) >> (I % per_byte * bits);
                        total = total.wrapping_add(shifted * factors[I]);
                    }
                });
                *sum = total;
            }
            at += inputs.len();
        }
    }
}

#[inline(always)]
pub(in crate::kernels) fn floats(weights: &[[u8; 16]], inputs: &[f32], sums: &mut [f32]) {
    each_group(weights, inputs.len(), sums, |group| {
        let mut sums = [0.0; 4];
        for (weights, x) in group.iter().zip(inputs) {
            let weights: &[[u8; 4]; 4] = bytemuck::must_cast_ref(weights);
            unroll!(ROW in [0, 1, 2, 3] {
                sums[ROW] += f32::from_le_bytes(weights[ROW]) * x;
            });
        }
        sums
    });
}

#[inline(always)]
pub(in crate::kernels) fn float_codes(
    precision: Precision,
    weights: &[[u8; 16]],
    inputs: &[f32],
    sums: &mut [f32],
) {
    let (bits, mask) = (precision.bits() as u32, precision.max_code() as u32);
    each_group(weights, precision.words(inputs.len()), sums, |group| {
        let (mut sums, mut inputs) = ([0.0; 4], inputs.iter());
        for &words in group {
            let words: [u32; 4] = bytemuck::must_cast(words);
            for (shift, x) in shifts(bits).zip(&mut inputs) {
                unroll!(ROW in [0, 1, 2, 3] {
                    let code = u32::from_le(words[ROW]).wrapping_shr(shift) & mask;
                    sums[ROW] += code as i32 as f32 * x;
                });
            }
        }
        sums
    });
}

/// The lowest bit of each of a word's codes, by column.
#[inline(always)]
fn shifts(bits: u32) -> impl Iterator<Item = u32> {
    let next = move |&shift: &u32| match shift {
        ..16 => Some(shift + 16),
        _ => Some(shift - 16 + bits).filter(|&next| next < 16),
    };
    core::iter::successors(Some(0), next)
}
