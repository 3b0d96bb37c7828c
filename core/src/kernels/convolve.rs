//! One window of the word convolution: scale rows, add them, and pool their tanh.

use core::cell::Cell;

use super::root::IS_SMALL;
use crate::format::{Precision, WordConvolution};

/// The value that stands for one in the sums of [`pool_fixed`].
pub(crate) const FIXED_ONE: f32 = 32_767.0;

/// tanh at the middle of each of 1,024 steps from -4 to 4.
pub(super) static TANH: [i16; 1024] = {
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

/// Where zero is in [`TANH`], in the fixed point of a bias.
const TANH_MIDDLE: i32 = 4 << WordConvolution::BIAS_BITS;

/// The tanh of `x` less [`TANH_MIDDLE`], which a caller can add to another constant for free.
#[inline(always)]
fn tanh_from_start(x: i32) -> i32 {
    TANH[(x >> (WordConvolution::BIAS_BITS - 7)).clamp(0, 1023) as usize].into()
}

/// A packed row, and what each of its codes is multiplied by.
#[derive(Clone, Copy)]
pub(crate) struct WeightedRow<'a> {
    pub(crate) row: &'a [u8],
    pub(crate) factor: i32,
}

/// Adds a term to `sums`, which are little-endian like a stored bias.
#[inline(never)]
pub(crate) fn add_term(precision: Precision, term: WeightedRow<'_>, sums: &mut [u32]) {
    let mut bit = 0_usize;
    for sum in sums {
        let byte = term.row.get(bit / 8).copied().unwrap_or_default();
        let code = i32::from(byte) >> (bit % 8) & precision.max_code();
        let product = code.wrapping_mul(term.factor);
        *sum = u32::from_le(*sum).wrapping_add_signed(product).to_le();
        bit = bit.wrapping_add(precision.bits());
    }
}

/// What a window sums. Three terms are the usual window, which so never leaves the registers.
pub(crate) struct Window<'a> {
    pub(crate) terms: [WeightedRow<'a>; 3],
    pub(crate) bias: &'a [u8],
    /// Added to every dimension.
    pub(crate) offset: i32,
}

/// Adds the tanh of each of a window's sums to `pooled`.
#[inline(always)]
pub(crate) fn pool_fixed(precision: Precision, window: &Window<'_>, pooled: &mut [i32]) {
    #[inline(never)]
    fn pool<const BITS: usize>(window: &Window<'_>, pooled: &[Cell<i32>]) {
        let ([a, b, c], bias) = (&window.terms, window.bias);
        let offset = window.offset.wrapping_add(TANH_MIDDLE);
        let blocks = (pooled.as_chunks::<8>().0.iter())
            .zip(bias.as_chunks().0.as_chunks::<8>().0)
            .zip(a.row.as_chunks::<BITS>().0)
            .zip(b.row.as_chunks::<BITS>().0)
            .zip(c.row.as_chunks::<BITS>().0);
        for ((((pooled, bias), of_a), of_b), of_c) in blocks {
            let [of_a, of_b, of_c] = [widen(of_a), widen(of_b), widen(of_c)];
            unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
                let x = (i32::from_le_bytes(bias[I]).wrapping_add(offset))
                    .wrapping_add(code::<BITS, I>(of_a).wrapping_mul(a.factor))
                    .wrapping_add(code::<BITS, I>(of_b).wrapping_mul(b.factor))
                    .wrapping_add(code::<BITS, I>(of_c).wrapping_mul(c.factor));
                pooled[I].update(|sum| sum.wrapping_add(tanh_from_start(x)));
            });
        }
    }
    // Cells keep the compiler from loading far ahead, which would spill registers.
    let pooled = Cell::from_mut(pooled).as_slice_of_cells();
    match precision {
        Precision::Int8 => pool::<8>(window, pooled),
        Precision::Int4 | Precision::Int2 if IS_SMALL => {
            pool_rolled(precision.bits(), window, pooled)
        }
        Precision::Int4 => pool::<4>(window, pooled),
        Precision::Int2 => pool::<2>(window, pooled),
        Precision::F32 => {}
    }
}

/// [`pool_fixed`] for a chip that has no flash for a loop at each precision.
#[inline(never)]
fn pool_rolled(bits: usize, window: &Window<'_>, pooled: &[Cell<i32>]) {
    let ([a, b, c], mask) = (&window.terms, (1_u32 << (bits & 7)) - 1);
    let offset = window.offset.wrapping_add(TANH_MIDDLE);
    let mut sums = pooled.iter().zip(window.bias.as_chunks().0);
    for ((&of_a, &of_b), &of_c) in a.row.iter().zip(b.row).zip(c.row) {
        // The three bytes shift together, and a bit above them says when they are used up.
        let mut codes = u32::from_le_bytes([of_a, of_b, of_c, 0x80]);
        while codes >> 24 != 0 {
            let Some((pooled, bias)) = sums.next() else {
                return;
            };
            let x = (i32::from_le_bytes(*bias).wrapping_add(offset))
                .wrapping_add(((codes & mask) as i32).wrapping_mul(a.factor))
                .wrapping_add(((codes >> 8 & mask) as i32).wrapping_mul(b.factor))
                .wrapping_add(((codes >> 16 & mask) as i32).wrapping_mul(c.factor));
            pooled.update(|sum| sum.wrapping_add(tanh_from_start(x)));
            codes >>= bits & 7;
        }
    }
}

/// Eight codes as one number, which takes one load where the chip allows any alignment.
#[inline(always)]
fn widen<const BITS: usize>(block: &[u8; BITS]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..BITS].copy_from_slice(block);
    u64::from_le_bytes(bytes)
}

#[inline(always)]
fn code<const BITS: usize, const I: usize>(codes: u64) -> i32 {
    (codes >> (I * BITS)) as i32 & ((1 << BITS) - 1)
}

/// Adds `factor` times each of `row` to `sums`.
pub(crate) fn add_floats(row: impl Iterator<Item = f32>, factor: f32, sums: &mut [f32]) {
    sums.iter_mut()
        .zip(row)
        .for_each(|(sum, x)| *sum += factor * x);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_tanh_is_within_half_a_step() {
        for x in (-8_000..8_000).map(|step| f64::from(step) / 1000.0) {
            let (mut pooled, offset) = ([0; 8], (x * 1_048_576.0) as i32);
            let nothing = WeightedRow {
                row: &[0; 8],
                factor: 0,
            };
            let window = Window {
                terms: [nothing; 3],
                bias: &[0; 32],
                offset,
            };
            pool_fixed(Precision::Int8, &window, &mut pooled);
            let tanh = f64::from(pooled[7]) / f64::from(FIXED_ONE);
            assert!((tanh - libm::tanh(x)).abs() < 0.004, "tanh({x}) = {tanh}");
        }
    }

    #[test]
    fn the_rolled_loop_equals_the_unrolled_ones() {
        let mut random = fastrand::Rng::with_seed(2);
        let bytes: [u8; 96] = core::array::from_fn(|i| random.u8(..) * u8::from(i % 4 < 3));
        for precision in [Precision::Int4, Precision::Int2] {
            let window = Window {
                terms: [1, 14, 27].map(|start| WeightedRow {
                    row: &bytes[start..][..3 * precision.bits()],
                    factor: random.i32(-400_000..400_000),
                }),
                bias: &bytes,
                offset: -8 << 20,
            };
            let (mut unrolled, mut rolled) = ([1; 24], [1; 24]);
            pool_fixed(precision, &window, &mut unrolled);
            let cells = Cell::from_mut(&mut rolled[..]).as_slice_of_cells();
            pool_rolled(precision.bits(), &window, cells);
            assert_eq!(rolled, unrolled);
        }
    }

    #[test]
    fn three_terms_at_once_equal_one_at_a_time_at_every_length_and_alignment() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes: [u8; 200] = core::array::from_fn(|_| random.u8(..));
        for precision in [Precision::Int8, Precision::Int4, Precision::Int2] {
            for (alignment, length) in (0..4).flat_map(|a| (0..=5).map(move |n| (a, 8 * n))) {
                let terms = [0, 50, 100].map(|start| WeightedRow {
                    row: &bytes[start + alignment..],
                    factor: random.i32(-(1 << 21)..1 << 21) / precision.max_code(),
                });
                let mut sums: [u32; 40] = core::array::from_fn(|_| random.u32(..1 << 20).to_le());
                let (mut found, mut expected) = ([1; 40], [1; 40]);
                let pool = |terms, sums: &[u32], pooled: &mut [i32]| {
                    let bias = bytemuck::must_cast_slice(sums);
                    pool_fixed(
                        precision,
                        &Window {
                            terms,
                            bias,
                            offset: -99_999,
                        },
                        pooled,
                    );
                };
                pool(terms, &sums, &mut found[..length]);

                terms
                    .iter()
                    .for_each(|&term| add_term(precision, term, &mut sums));
                let spent = terms.map(|term| WeightedRow { factor: 0, ..term });
                pool(spent, &sums, &mut expected[..length]);
                assert_eq!(found, expected);
            }
        }
    }
}
