//! The arithmetic that a model runs in: f32 or fixed point.

use core::ops::{Add, Mul, Sub};

use bytemuck::Pod;

use super::convolve::TANH;
use super::fixed::{self, FRACTION_BITS, Fixed, ONE, Small};
use crate::format::Numbers;

/// What the decision asks of a number.
pub(crate) trait Real:
    Pod + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn from_f32(x: f32) -> Self;

    fn to_f32(self) -> f32;

    fn from_fixed(x: Fixed) -> Self;

    /// The number that [`Self::rank`] was called on.
    fn from_rank(rank: i32) -> Self;

    /// An integer that sorts as the number does.
    fn rank(self) -> i32;

    /// `part` over a `whole` that is no smaller, and not zero.
    fn share(part: u32, whole: u32) -> Self;

    fn times(self, integer: i32) -> Self;

    /// The root of its magnitude.
    fn root(self) -> Self;

    fn sigmoid(self) -> Self;

    fn tanh(self) -> Self;
}

impl Real for f32 {
    fn from_f32(x: f32) -> Self {
        x
    }

    fn to_f32(self) -> f32 {
        self
    }

    fn from_fixed(x: Fixed) -> Self {
        x.to_f32()
    }

    fn from_rank(rank: i32) -> Self {
        Self::from_bits(Self::from_bits(rank as u32).rank() as u32)
    }

    fn rank(self) -> i32 {
        let bits = self.to_bits() as i32;
        bits ^ (bits >> 31 & i32::MAX)
    }

    #[inline(never)]
    fn share(part: u32, whole: u32) -> Self {
        part as f32 / whole as f32
    }

    fn times(self, integer: i32) -> Self {
        integer as f32 * self
    }

    fn root(self) -> Self {
        super::sqrt(self.abs())
    }

    #[inline(never)]
    fn sigmoid(self) -> Self {
        1.0 / (1.0 + super::exp(-self))
    }

    #[inline(never)]
    fn tanh(self) -> Self {
        1.0 - 2.0 / (super::exp(self + self) + 1.0)
    }
}

impl Real for Fixed {
    fn from_f32(x: f32) -> Self {
        Self(fixed::from_float(x, FRACTION_BITS))
    }

    fn to_f32(self) -> f32 {
        fixed::to_float(self.0, FRACTION_BITS)
    }

    fn from_fixed(x: Fixed) -> Self {
        x
    }

    fn from_rank(rank: i32) -> Self {
        Self(rank)
    }

    fn rank(self) -> i32 {
        self.0
    }

    fn share(part: u32, whole: u32) -> Self {
        Self(fixed::share(part, whole) as i32)
    }

    fn times(self, integer: i32) -> Self {
        Self(self.0.wrapping_mul(integer))
    }

    fn root(self) -> Self {
        let (root, doublings) = fixed::root(self.0.unsigned_abs());
        Self((root << (FRACTION_BITS / 2)).wrapping_shr(doublings) as i32)
    }

    #[inline(never)]
    fn sigmoid(self) -> Self {
        let decay = Small::decay(self.0.unsigned_abs()).fraction();
        Self::share(if self.0 < 0 { decay } else { ONE }, ONE + decay)
    }

    /// Within 0.0008, from the word convolution's table.
    #[inline(always)]
    fn tanh(self) -> Self {
        const STEP: i32 = 8 * ONE as i32 / TANH.len() as i32;
        const LAST: i32 = STEP * (TANH.len() as i32 - 1);
        let x = self.0.wrapping_add(LAST / 2).clamp(0, LAST - 1);
        let step = (x / STEP) as usize;
        let (below, above) = (i32::from(TANH[step]), i32::from(TANH[step + 1]));
        Self(2 * below + (((above - below) * (x % STEP)) >> (STEP.ilog2() - 1)))
    }
}

impl Fixed {
    /// One of a network's own numbers.
    #[inline(always)]
    pub(crate) fn stored(bytes: [u8; 4], numbers: Numbers) -> Self {
        Self(super::stored_fixed(bytes, numbers, FRACTION_BITS))
    }

    /// Divides each by `count`, which is from 1 to 65,535.
    #[inline(never)]
    pub(crate) fn divide(numbers: &mut [Self], count: u32) {
        let unit = Small::inverse(count << FRACTION_BITS);
        numbers.iter_mut().for_each(|x| x.0 = unit.of(x.0));
    }

    /// Scales a vector to length one, unless it is zero. Its length must itself fit the type.
    pub(crate) fn normalise(vector: &mut [Self]) {
        // Few enough bits that the squares add up in a u32.
        let shift = super::excess_bits(vector, fixed::leading_zeros(vector.len() as u32) / 2);
        let square = |x: &Self| (x.0 >> shift).wrapping_mul(x.0 >> shift) as u32;
        let squares = vector.iter().map(square).fold(1, u32::wrapping_add);
        let Small { mantissa, halvings } = Small::inverse_root(squares);
        let (factor, shift) = (2 * mantissa as i32, (1 + halvings + shift).min(31));
        (vector.iter_mut()).for_each(|x| x.0 = fixed::scaled(x.0, factor, shift));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worst(float: fn(f32) -> f32, fixed: fn(Fixed) -> Fixed) -> f32 {
        let inputs = (-40 << 16..40 << 16).step_by(61).map(Fixed);
        let errors = inputs.map(|x| (fixed(x).to_f32() - float(x.to_f32())).abs());
        errors.fold(0.0, f32::max)
    }

    #[test]
    fn fixed_point_follows_f32() {
        assert!(worst(Real::tanh, Real::tanh) < 8e-4);
        assert!(worst(Real::sigmoid, Real::sigmoid) < 1e-4);
        assert!(worst(Real::root, Real::root) < 2e-4);
        assert_eq!(Fixed(40 << 16).sigmoid().to_f32(), 1.0);
    }

    #[test]
    fn short_and_long_vectors_are_normalised() {
        for size in [0.01, 1.0, 4_000.0] {
            let floats: [f32; 100] = core::array::from_fn(|i| size * libm::sinf(i as f32));
            let mut fixed = floats.map(Fixed::from_f32);
            let length = libm::sqrtf(floats.iter().map(|x| x * x).sum());
            Fixed::normalise(&mut fixed);
            for (float, fixed) in floats.into_iter().zip(fixed) {
                assert!((float / length - fixed.to_f32()).abs() < 5e-4, "{size}");
            }
        }
        let mut zero = [Fixed(0); 8];
        Fixed::normalise(&mut zero);
        assert_eq!(zero, [Fixed(0); 8]);
    }

    #[test]
    fn ranks_sort_as_floats_do() {
        let floats = [-1e9, -2.0, -1e-9, 0.0, 1e-9, 3.0];
        assert!(floats.map(Real::rank).is_sorted());
        assert_eq!(floats.map(|x| f32::from_rank(x.rank())), floats);
    }
}
