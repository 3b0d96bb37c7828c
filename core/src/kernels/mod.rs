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
pub(crate) mod dense_fixed;
pub(crate) mod dot;
mod exp;
pub(crate) mod fixed;
mod real;
mod root;
mod tanh;
mod wide;

pub(crate) use exp::exp;
pub(crate) use real::Real;
pub(crate) use root::{IS_SMALL, sqrt};
pub(crate) use tanh::tanh;

use crate::format::Numbers;

/// Reads an array of little-endian f32 at any alignment.
pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes))
}

/// One of a quantised network's numbers, with the fractional `bits` that format 2 stores it with.
#[inline(always)]
fn stored_fixed(bytes: [u8; 4], numbers: Numbers, bits: u32) -> i32 {
    match (crate::Part::Format1.is_built() || cfg!(feature = "passages")) && numbers.are_floats() {
        true => fixed::from_float(f32::from_le_bytes(bytes), bits),
        false => i32::from_le_bytes(bytes),
    }
}

/// How far `numbers` must be shifted to have at most this many `bits` and a sign.
#[inline(never)]
fn excess_bits(numbers: &[fixed::Fixed], bits: u32) -> u32 {
    let magnitudes = numbers.iter().fold(0, |all, x| all | (x.0 ^ x.0 >> 31));
    (32_u32.saturating_sub(fixed::leading_zeros(magnitudes as u32).saturating_add(bits))) % 32
}
