//! exp and tanh that are quick and the same on every target.

use core::f32::consts::LOG2_E;

/// How a model computes between its layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    /// f32 throughout, for f32 weights.
    Float,
    /// Integers inside, since a chip with no FPU pays about 100 instructions an f32 operation.
    Fixed,
}

impl Arithmetic {
    /// e to the power `x`, which is clamped to ±80. The relative error is below 1e-5 for
    /// `Float` and 1e-4 for `Fixed`, and `exp(0)` is exactly one.
    #[inline(always)]
    pub(crate) fn exp(self, x: f32) -> f32 {
        // 2^(n + f) is a polynomial in f with n added to its exponent.
        const LIMIT: i32 = 116 << 16;
        match self {
            Self::Float => {
                let power = x.clamp(-80.0, 80.0) * LOG2_E;
                let whole = (power + 128.5) as i32 - 128;
                let f = (power - whole as f32) * core::f32::consts::LN_2;
                let series = 1.0 / 6.0 + f * (1.0 / 24.0 + f * (1.0 / 120.0));
                let series = 1.0 + f * (1.0 + f * (0.5 + f * series));
                series * f32::from_bits(((whole + 127) as u32) << 23)
            }
            Self::Fixed => exp2_fixed(fixed_power(x).clamp(-LIMIT, LIMIT)),
        }
    }

    /// The absolute error is below 1e-5 for `Float` and 1e-4 for `Fixed`.
    #[inline(always)]
    pub(crate) fn tanh(self, x: f32) -> f32 {
        1.0 - 2.0 / (self.exp(x + x) + 1.0)
    }

    /// [`Self::exp`] outside the inner loops, where one copy of the code serves every caller.
    #[inline(never)]
    pub(crate) fn shared_exp(self, x: f32) -> f32 {
        self.exp(x)
    }
}

/// The power of two that is `exp(x)`, with 16 fractional bits.
#[inline(always)]
fn fixed_power(x: f32) -> i32 {
    (x * (LOG2_E * 65_536.0)) as i32
}

#[inline(always)]
fn exp2_fixed(power: i32) -> f32 {
    let f = power as u32 & 0xFFFF;
    let series = 3_412 + ((f * 888) >> 16);
    let series = 15_821 + ((f * series) >> 16);
    let series = 45_415 + ((f * series) >> 16);
    f32::from_bits(((((power >> 16) + 127) as u32) << 23) + ((f * series) >> 9))
}

#[cfg(test)]
mod tests {
    use super::Arithmetic::{Fixed, Float};

    #[test]
    fn exp_and_tanh_keep_their_stated_errors() {
        for (arithmetic, tolerance) in [(Float, 1e-5), (Fixed, 1e-4)] {
            for x in (-80_000..=80_000).map(|step| step as f32 / 1000.0) {
                let exp = f64::from(arithmetic.exp(x)) / libm::exp(x.into());
                assert!((exp - 1.0).abs() < tolerance, "{arithmetic:?} exp({x})");
                let tanh = f64::from(arithmetic.tanh(x)) - libm::tanh(x.into());
                assert!(tanh.abs() < tolerance, "{arithmetic:?} tanh({x})");
            }
            assert_eq!(arithmetic.exp(0.0), 1.0);
            assert_eq!([1e30, -1e30].map(|x| arithmetic.tanh(x)), [1.0, -1.0]);
        }
    }
}
