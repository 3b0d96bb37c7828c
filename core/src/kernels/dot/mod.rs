//! The dot products of four interleaved rows of codes with one vector of i16.

#[cfg(arm_dsp)]
mod smlad;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2;

#[cfg(arm_dsp)]
use smlad::dot as tuned;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use sse2::dot as tuned;

#[cfg(not(any(arm_dsp, all(target_arch = "x86_64", target_feature = "sse2"))))]
use portable as tuned;

use crate::format::Precision;

/// Sets `sums` to each row's product with `inputs`, which holds two i16 a word. `weights` holds
/// one word of each of four rows at a time, and a row has `words` words.
pub(super) fn multiply(
    precision: Precision,
    weights: &[[u8; 16]],
    words: usize,
    inputs: &[u32],
    sums: &mut [i32],
) {
    #[inline(never)]
    fn rows<const PAIRS: usize>(
        mut weights: &[[u8; 16]],
        words: usize,
        inputs: &[u32],
        sums: &mut [i32],
    ) {
        let Some(inputs) = inputs.as_chunks().0.get(..words) else {
            return;
        };
        let (whole, last) = sums.as_chunks_mut();
        for sums in whole {
            let Some((group, rest)) = weights.split_at_checked(words) else {
                return;
            };
            tuned::<PAIRS>(group, inputs, sums);
            weights = rest;
        }
        let mut padded = [0; 4];
        tuned::<PAIRS>(weights, inputs, &mut padded);
        crate::memory::copy(last, &padded);
    }
    match precision {
        Precision::Int8 => rows::<2>(weights, words, inputs, sums),
        Precision::Int4 => rows::<4>(weights, words, inputs, sums),
        Precision::Int2 => rows::<8>(weights, words, inputs, sums),
        Precision::F32 => {}
    }
}

/// `PAIRS` is the number of pairs of codes in a word.
#[cfg(any(
    test,
    not(any(arm_dsp, all(target_arch = "x86_64", target_feature = "sse2")))
))]
fn portable<const PAIRS: usize>(group: &[[u8; 16]], inputs: &[[u32; PAIRS]], sums: &mut [i32; 4]) {
    let bits = 16 / PAIRS;
    *sums = [0; 4];
    for (words, inputs) in group.iter().zip(inputs) {
        let inputs: &[[i16; 2]] = bytemuck::must_cast_slice(inputs);
        for (sum, word) in sums.iter_mut().zip(words.as_chunks().0) {
            let word = u32::from_le_bytes(*word);
            unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
                if let Some(&[even, odd]) = inputs.get(I) {
                    let code = |shift: usize| (word >> (I * bits + shift) & ((1 << bits) - 1)) as i32;
                    *sum = sum.wrapping_add(code(0) * i32::from(even) + code(16) * i32::from(odd));
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<const PAIRS: usize>() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes: [u8; 16 * 41] = core::array::from_fn(|_| random.u8(..));
        let inputs: [[u32; PAIRS]; 40] =
            core::array::from_fn(|_| core::array::from_fn(|_| random.u32(..)));
        for alignment in 0..16 {
            for length in 0..=40 {
                let group = &bytes[alignment..].as_chunks().0[..length];
                let (mut found, mut expected) = ([1; 4], [2; 4]);
                tuned(group, &inputs, &mut found);
                portable(group, &inputs, &mut expected);
                assert_eq!(found, expected);
            }
        }
    }

    #[test]
    fn tuned_equals_portable_at_every_length_and_alignment() {
        agree::<2>();
        agree::<4>();
        agree::<8>();
    }

    #[test]
    fn even_columns_are_in_the_low_half() {
        let mut group = [0; 16];
        group[4..8].copy_from_slice(&[1, 3, 2, 4]);
        let inputs: [u32; 2] = bytemuck::must_cast([1_i16, 10, 100, -1000]);
        let mut sums = [9; 4];
        portable(&[group], &[inputs], &mut sums);
        assert_eq!(sums, [0, 321 - 4000, 0, 0]);
    }
}
