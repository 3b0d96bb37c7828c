//! The inner loops. Every target computes the same bits: integer sums are exact, and f32
//! operations run in one order and are never fused.

/// Repeats a block for each listed constant. Firmware is built for size, where the compiler
/// unrolls no loop by itself.
macro_rules! unroll {
    ($i:ident in [$($value:literal),*] $body:block) => {
        $({ const $i: usize = $value; $body })*
    };
}
pub(crate) use unroll;

#[cfg(any(test, feature = "kernel-check"))]
pub(crate) mod check;
pub(crate) mod convolve;
pub(crate) mod dense;
mod dot;
mod math;
mod root;

pub(crate) use math::Arithmetic;
pub(crate) use root::sqrt;

/// Reads an array of little-endian f32 at any alignment.
pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes))
}

/// Adds `unit` times each of `sums` to `scores`.
#[inline(never)]
pub(crate) fn add_scaled(sums: &[i32], unit: f32, scores: &mut [f32]) {
    let ((sums, last_sums), (scores, last_scores)) =
        (sums.as_chunks::<4>(), scores.as_chunks_mut::<4>());
    for (scores, sums) in scores.iter_mut().zip(sums) {
        unroll!(I in [0, 1, 2, 3] {
            scores[I] += sums[I] as f32 * unit;
        });
    }
    for (score, &sum) in last_scores.iter_mut().zip(last_sums) {
        *score += sum as f32 * unit;
    }
}
