//! Fixed-point numbers, which take a quantised model from its sums to its confidence.

use core::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::IS_SMALL;

/// A number with 16 fractional bits. Its arithmetic wraps, as only a forged blob could make it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Fixed(pub(crate) i32);

pub(crate) const FRACTION_BITS: u32 = crate::format::Numbers::FRACTION_BITS;
pub(crate) const ONE: u32 = 1 << FRACTION_BITS;

impl Add for Fixed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Mul for Fixed {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(scaled(self.0, other.0, FRACTION_BITS))
    }
}

/// `a` times `b` over two to the power `shift`, which is from 1 to 31.
#[inline(always)]
pub(crate) fn scaled(a: i32, b: i32, shift: u32) -> i32 {
    #[inline(always)]
    fn product(a: i32, b: i32, shift: u32) -> i32 {
        let product = i64::from(a) * i64::from(b);
        let (low, high) = (product as u32, (product >> 32) as u32);
        (low.wrapping_shr(shift) | high.wrapping_shl(shift.wrapping_neg())) as i32
    }
    #[inline(never)]
    fn shared(a: i32, b: i32, shift: u32) -> i32 {
        product(a, b, shift)
    }
    if IS_SMALL {
        shared(a, b, shift)
    } else {
        product(a, b, shift)
    }
}

/// `x` with this many fractional `bits`, rounded towards zero. It saturates.
#[inline(never)]
pub(crate) fn from_float(x: f32, bits: u32) -> i32 {
    let x = x.to_bits();
    let shift = (158 - (x >> 23 & 255) as i32).wrapping_sub(bits as i32);
    let magnitude = match shift {
        ..1 => i32::MAX,
        1..32 => ((x << 8 | 1 << 31) >> shift) as i32,
        32.. => 0,
    };
    if x >> 31 == 0 { magnitude } else { -magnitude }
}

/// `x` over two to the power `bits`, which is at most 126, rounded towards zero.
#[inline(never)]
pub(crate) fn to_float(x: i32, bits: u32) -> f32 {
    let zeros = leading_zeros(x.unsigned_abs());
    let Some(mantissa) = x.unsigned_abs().checked_shl(zeros) else {
        return 0.0;
    };
    let exponent = 157_u32.wrapping_sub(zeros).wrapping_sub(bits);
    f32::from_bits((x as u32 & 1 << 31) | (exponent << 23).wrapping_add(mantissa >> 8))
}

/// As `u32::leading_zeros`, in a fifth of the code where there is no instruction for it.
#[inline(always)]
pub(crate) fn leading_zeros(x: u32) -> u32 {
    #[inline(never)]
    fn by_bits(mut x: u32) -> u32 {
        let mut zeros = 32_u32;
        while core::hint::black_box(x) != 0 {
            (x, zeros) = (x >> 1, zeros.wrapping_sub(1));
        }
        zeros
    }
    if IS_SMALL {
        by_bits(x)
    } else {
        x.leading_zeros()
    }
}

/// `part` over `whole`, from 0 to [`ONE`]. It is zero if `whole` is.
#[inline(never)]
pub(crate) fn share(part: u32, whole: u32) -> u32 {
    let excess = 16_u32.saturating_sub(leading_zeros(whole));
    let (part, whole) = (part.min(whole) >> excess, whole >> excess);
    if IS_SMALL {
        share_by_bits(part, whole)
    } else {
        (part << FRACTION_BITS).checked_div(whole).unwrap_or(0)
    }
}

/// Long division, in a tenth of the code of the compiler's own.
fn share_by_bits(mut part: u32, whole: u32) -> u32 {
    let (mut share, mut bit) = (0, ONE);
    while bit != 0 && part != 0 {
        if let Some(rest) = part.checked_sub(whole) {
            (part, share) = (rest, share | bit);
        }
        (part, bit) = (part << 1, bit >> 1);
    }
    share
}

/// A positive number that keeps its precision however small it is: `mantissa` over [`ONE`], halved
/// some number of times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Small {
    /// From half of [`ONE`] to all of it.
    pub(crate) mantissa: u32,
    pub(crate) halvings: u32,
}

impl Small {
    /// One over `x`, which is at least one and has 16 fractional bits.
    pub(crate) fn inverse(x: u32) -> Self {
        let halvings = 15_u32.saturating_sub(leading_zeros(x));
        Self {
            mantissa: share(ONE << halvings, x),
            halvings,
        }
    }

    /// One over the root of an integer that is not zero.
    #[inline(never)]
    pub(crate) fn inverse_root(x: u32) -> Self {
        let (root, doublings) = root(x);
        Self {
            mantissa: share(1 << 15, root),
            halvings: 15 - doublings,
        }
    }

    /// `exp(-x)`, within one part in 3,000. `x` has 16 fractional bits, and counts as 60 at most.
    #[inline(never)]
    pub(crate) fn decay(x: u32) -> Self {
        let x = x.min(60 * ONE);
        // Times log₂ e.
        let power = x + (((x >> 4) * 7_253) >> 10);
        let f = power % ONE;
        let series = 15_142 - ((f * 2_589) >> 16);
        let series = 45_321 - ((f * series) >> 16);
        Self {
            mantissa: ONE - ((f * series) >> 16),
            halvings: power >> 16,
        }
    }

    /// The number in fixed point, rounded to the nearest.
    #[inline(always)]
    pub(crate) fn fraction(self) -> u32 {
        (2 * self.mantissa).unbounded_shr(self.halvings).div_ceil(2)
    }

    /// `x` times the number.
    #[inline(always)]
    pub(crate) fn of(self, x: i32) -> i32 {
        scaled(x, self.mantissa as i32, (16 + self.halvings).min(31))
    }
}

/// The root of `x` to 16 bits, and how many times it was doubled to have them.
#[inline(never)]
pub(crate) fn root(x: u32) -> (u32, u32) {
    let doublings = (leading_zeros(x) / 2).min(15);
    let (x, mut root, mut bit) = (x << (2 * doublings), 0_u32, 1 << 15);
    while bit != 0 {
        let tried = root | bit;
        if tried.wrapping_mul(tried) <= x {
            root = tried;
        }
        bit >>= 1;
    }
    (root, doublings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(small: Small) -> f64 {
        f64::from(small.mantissa) / libm::exp2(f64::from(16 + small.halvings))
    }

    #[test]
    fn conversions_equal_the_float_operations() {
        for x in (0..f32::INFINITY.to_bits())
            .step_by(9973)
            .map(f32::from_bits)
        {
            for (x, bits) in [(x, 16), (-x, 24)] {
                let expected = (x * (1 << bits) as f32) as i32;
                assert_eq!(from_float(x, bits), expected.max(-i32::MAX), "{x:e}");
            }
        }
        for x in (-1 << 24..1 << 24).step_by(997).chain([0, i32::MIN]) {
            assert_eq!(to_float(x, 16), x as f32 / 65_536.0);
        }
    }

    #[test]
    fn both_divisions_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        for whole in (0..ONE).step_by(7) {
            for part in [0, whole, random.u32(..=whole)] {
                assert_eq!(share_by_bits(part, whole), share(part, whole));
            }
        }
        assert_eq!([share(3 << 28, 4 << 28), share(9, 2)], [3 << 14, ONE]);
    }

    #[test]
    fn small_numbers_keep_their_precision() {
        let is_near = |found, exact: f64| (value(found) / exact - 1.0).abs() < 1.0 / 3000.0;
        for x in (0..10 * ONE).step_by(37) {
            let exact = libm::exp(-f64::from(x) / f64::from(ONE));
            assert!(is_near(Small::decay(x), exact), "{x}");
        }
        for x in (1..5000).chain((1..u32::MAX).step_by(1_000_003)) {
            let exact = 1.0 / libm::sqrt(x.into());
            assert!(is_near(Small::inverse_root(x), exact), "{x}");
            let x = x.max(ONE);
            let exact = f64::from(ONE) / f64::from(x);
            assert!(is_near(Small::inverse(x), exact), "{x}");
        }
        assert_eq!([Small::decay(0), Small::inverse(ONE)].map(value), [1.0; 2]);
    }
}
