//! One window of the word convolution: scale rows, add them, and pool their tanh.

use super::{Arithmetic, floats};
use crate::format::{Precision, WordConvolution};

/// The value that stands for one in the sums of [`pool_fixed`].
pub(crate) const FIXED_ONE: f32 = 32_767.0;

/// tanh at the middle of each of 1,024 steps from -4 to 4.
static TANH: [i16; 1024] = {
    const E_TO_ONE_128TH: f64 = 1.007_843_097_206_448;
    let mut table = [0; 1024];
    let (mut step, mut e_to_2x) = (0, E_TO_ONE_128TH);
    while step < 512 {
        let tanh = ((e_to_2x - 1.0) / (e_to_2x + 1.0) * FIXED_ONE as f64 + 0.5) as i16;
        table[512 + step] = tanh;
        table[511 - step] = -tanh;
        e_to_2x *= E_TO_ONE_128TH * E_TO_ONE_128TH;
        step += 1;
    }
    table
};

/// Adds `factor` times each code of a packed row to `sums`.
#[inline(never)]
pub(crate) fn add_codes(precision: Precision, row: &[u8], factor: i32, sums: &mut [i32]) {
    #[inline(always)]
    fn add<const BITS: usize>(row: &[u8], factor: i32, sums: &mut [i32]) {
        for (sums, bytes) in sums
            .as_chunks_mut::<8>()
            .0
            .iter_mut()
            .zip(row.as_chunks::<BITS>().0)
        {
            unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
                let code = i32::from(bytes[I * BITS / 8]) >> (I * BITS % 8) & ((1 << BITS) - 1);
                sums[I] = sums[I].wrapping_add(code.wrapping_mul(factor));
            });
        }
    }
    match precision {
        Precision::Int8 => add::<8>(row, factor, sums),
        Precision::Int4 => add::<4>(row, factor, sums),
        Precision::Int2 => add::<2>(row, factor, sums),
        Precision::F32 => {}
    }
}

/// Adds the tanh of each of `sums`, plus its `bias` and `offset`, to `pooled`, and clears `sums`.
#[inline(never)]
pub(crate) fn pool_fixed(sums: &mut [i32], bias: &[u8], offset: i32, pooled: &mut [i32]) {
    let blocks = sums
        .as_chunks_mut::<8>()
        .0
        .iter_mut()
        .zip(pooled.as_chunks_mut::<8>().0);
    for ((sums, pooled), bias) in blocks.zip(bias.as_chunks().0.as_chunks::<8>().0) {
        unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
            let x = sums[I].wrapping_add(i32::from_le_bytes(bias[I])).wrapping_add(offset);
            let step = (x >> (WordConvolution::BIAS_BITS - 7)).clamp(-512, 511);
            let tanh = TANH[(step + 512) as usize];
            (sums[I], pooled[I]) = (0, pooled[I].wrapping_add(tanh.into()));
        });
    }
}

/// Adds `factor` times each of `row` to `sums`.
pub(crate) fn add_floats(row: impl Iterator<Item = f32>, factor: f32, sums: &mut [f32]) {
    sums.iter_mut()
        .zip(row)
        .for_each(|(sum, x)| *sum += factor * x);
}

/// Adds the tanh of each of `sums`, plus its `bias`, to `pooled`, and clears `sums`.
#[inline(never)]
pub(crate) fn pool_floats(math: Arithmetic, sums: &mut [f32], bias: &[u8], pooled: &mut [f32]) {
    for ((sum, pooled), bias) in sums.iter_mut().zip(pooled).zip(floats(bias)) {
        *pooled += math.tanh(core::mem::take(sum) + bias);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_tanh_is_within_half_a_step() {
        for x in (-8_000..8_000).map(|step| f64::from(step) / 1000.0) {
            let (mut sums, mut pooled) = ([(x * 1_048_576.0) as i32; 8], [0; 8]);
            pool_fixed(&mut sums, &[0; 32], 0, &mut pooled);
            let tanh = f64::from(pooled[7]) / f64::from(FIXED_ONE);
            assert!((tanh - libm::tanh(x)).abs() < 0.004, "tanh({x}) = {tanh}");
        }
    }
}
