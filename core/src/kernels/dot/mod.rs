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

/// `group` holds one word of each row at a time, and `inputs` two i16 a word.
#[inline(always)]
pub(super) fn dot(precision: Precision, group: &[[u8; 16]], inputs: &[u32]) -> [i32; 4] {
    match precision {
        Precision::Int8 => tuned::<2>(group, inputs.as_chunks().0),
        Precision::Int4 => tuned::<4>(group, inputs.as_chunks().0),
        Precision::Int2 => tuned::<8>(group, inputs.as_chunks().0),
        Precision::F32 => [0; 4],
    }
}

/// `PAIRS` is the number of pairs of codes in a word.
#[cfg(any(
    test,
    not(any(arm_dsp, all(target_arch = "x86_64", target_feature = "sse2")))
))]
fn portable<const PAIRS: usize>(group: &[[u8; 16]], inputs: &[[u32; PAIRS]]) -> [i32; 4] {
    let bits = 16 / PAIRS;
    let mut sums = [0_i32; 4];
    for (words, inputs) in group.iter().zip(inputs) {
        let inputs: &[[i16; 2]] = bytemuck::must_cast_slice(inputs);
        for (sum, word) in sums.iter_mut().zip(words.as_chunks().0) {
            let mut word = u32::from_le_bytes(*word);
            for &[even, odd] in inputs {
                let code = |shift: u32| (word >> shift & ((1 << bits) - 1)) as i32;
                *sum = sum.wrapping_add(code(0) * i32::from(even) + code(16) * i32::from(odd));
                word >>= bits;
            }
        }
    }
    sums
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
                assert_eq!(tuned(group, &inputs), portable(group, &inputs));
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
        assert_eq!(portable(&[group], &[inputs]), [0, 321 - 4000, 0, 0]);
    }
}
