//! The inner loops. Every target computes the same bits: integer sums are exact, and f32
//! operations run in one order and are never fused.

pub(crate) mod convolve;
pub(crate) mod dense;
mod dot;
mod math;

pub(crate) use math::Arithmetic;

/// Reads an array of little-endian f32 at any alignment.
pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes))
}
