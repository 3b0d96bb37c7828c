//! A window in plain Rust, a byte of each row at a time, which keeps the code small.

use super::{TANH, TANH_MIDDLE, TANH_SHIFT, Window};

#[inline(always)]
pub(in crate::kernels) fn pool<const BITS: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    match BITS {
        8 => by_byte::<1>(window, pooled),
        4 => by_byte::<2>(window, pooled),
        _ => by_byte::<4>(window, pooled),
    }
}

/// A byte holds `CODES` codes.
#[inline(always)]
fn by_byte<const CODES: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    let ([a, b, c], bits) = (&window.terms, 8 / CODES);
    let offset = window.offset.wrapping_add(TANH_MIDDLE);
    let bytes = (pooled.as_chunks_mut::<CODES>().0.iter_mut())
        .zip(window.bias.as_chunks().0.as_chunks::<CODES>().0)
        .zip(a.row)
        .zip(b.row)
        .zip(c.row);
    for ((((pooled, bias), &of_a), &of_b), &of_c) in bytes {
        unroll!(I in [0, 1, 2, 3] {
            if let (Some(pooled), Some(&bias)) = (pooled.get_mut(I), bias.get(I)) {
                let code = |byte: u8| i32::from(byte) >> (I * bits) & ((1 << bits) - 1);
                let x = (i32::from_le_bytes(bias).wrapping_add(offset))
                    .wrapping_add(code(of_a).wrapping_mul(a.factor))
                    .wrapping_add(code(of_b).wrapping_mul(b.factor))
                    .wrapping_add(code(of_c).wrapping_mul(c.factor));
                *pooled = pooled.wrapping_add(tanh(x));
            }
        });
    }
}

/// Few sums are past the table's ends, and one comparison finds the others.
#[inline(always)]
fn tanh(x: i32) -> i32 {
    match TANH.get((x >> TANH_SHIFT) as usize) {
        Some(&tanh) => tanh.into(),
        None => i32::from(TANH[1023]) * (x >> 31 | 1),
    }
}
