//! A tanh with no branch and no table, which is the same on every target.

/// Past this, the fraction below would exceed one.
const LIMIT: f32 = 7.6;

/// The eleventh convergent of Lambert's continued fraction, within 1e-6.
#[inline(never)]
pub(crate) fn tanh(numbers: &mut [f32; 4]) {
    for x in numbers {
        // By its bits, which spares a chip with no FPU the comparisons.
        *x = f32::from_bits(x.abs().to_bits().min(LIMIT.to_bits())).copysign(*x);
        let s = *x * *x;
        let above = 64_324_260.0 + s * (675_675.0 + s * (2_145.0 + s));
        let below = 4.135_131e8 + s * (7_567_560.0 + s * (45_045.0 + s * 66.0));
        *x *= (1.374_931_1e10 + s * (1.964_187_3e9 + s * above))
            / (1.374_931_1e10 + s * (6.547_290_6e9 + s * below));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_keeps_its_stated_error() {
        for x in (0..=200_000).map(|step| step as f32 / 10_000.0) {
            let mut found = [x, -x, x * 1e20, 0.0];
            let exact = found.map(|x| libm::tanh(x.into()));
            super::tanh(&mut found);
            let errors = found.iter().zip(exact).map(|(&a, b)| f64::from(a) - b);
            assert!(errors.map(f64::abs).all(|error| error < 1e-6), "tanh({x})");
        }
    }
}
