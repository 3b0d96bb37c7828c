//! What the AVX2 and NEON windows share: the walk over blocks of eight, and the table of tanh.

use super::{TANH, Window};

/// Adds to each block of `pooled` the tanh at the steps that `steps_of` finds, from the block's
/// bias and each row's codes.
#[inline(always)]
pub(super) fn each_block<const BITS: usize>(
    window: &Window<'_>,
    pooled: &mut [i32],
    steps_of: impl Fn([u8; 32], [u64; 3]) -> [u32; 8],
) {
    let [a, b, c] = &window.terms;
    let blocks = (pooled.as_chunks_mut::<8>().0.iter_mut())
        .zip(window.bias.as_chunks().0)
        .zip(a.row.as_chunks::<BITS>().0)
        .zip(b.row.as_chunks::<BITS>().0)
        .zip(c.row.as_chunks::<BITS>().0);
    for ((((pooled, &bias), a), b), c) in blocks {
        let steps = steps_of(bias, [widen(a), widen(b), widen(c)]);
        for (sum, step) in pooled.iter_mut().zip(steps) {
            *sum = sum.wrapping_add(TANH[step as usize % TANH.len()].into());
        }
    }
}

#[inline(always)]
fn widen<const BITS: usize>(codes: &[u8; BITS]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..BITS].copy_from_slice(codes);
    u64::from_le_bytes(bytes)
}
