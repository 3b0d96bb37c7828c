//! An exponential that is quick and the same on every target.

use core::f32::consts::{LN_2, LOG2_E};

/// e to the power `x`, which is clamped to ±80. The relative error is below 1e-5, and `exp(0)` is
/// exactly one.
#[inline(never)]
pub(crate) fn exp(x: f32) -> f32 {
    // By its bits, which spares a chip with no FPU the comparisons.
    let x = f32::from_bits(x.abs().to_bits().min(80_f32.to_bits())).copysign(x);
    // 2^(n + f) is a polynomial in f with n added to its exponent.
    let power = x * LOG2_E;
    let whole = match super::IS_SMALL {
        true => super::fixed::from_float(power + 128.5, 0),
        false => (power + 128.5) as i32,
    }
    .wrapping_sub(128);
    let f = (power - whole as f32) * LN_2;
    let series = 1.0 / 6.0 + f * (1.0 / 24.0 + f * (1.0 / 120.0));
    let series = 1.0 + f * (1.0 + f * (0.5 + f * series));
    series * f32::from_bits((whole.wrapping_add(127) as u32) << 23)
}

#[cfg(test)]
mod tests {
    use super::exp;

    #[test]
    fn it_keeps_its_stated_error() {
        for x in (-80_000..=80_000).map(|step| step as f32 / 1000.0) {
            let ratio = f64::from(exp(x)) / libm::exp(x.into());
            assert!((ratio - 1.0).abs() < 1e-5, "exp({x})");
        }
        assert_eq!([0.0, 1e30, -1e30].map(exp), [1.0, exp(80.0), exp(-80.0)]);
    }
}
