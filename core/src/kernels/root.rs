//! The square root, in a fifth of `libm`'s code where flash is scarce. The bits are the same.

/// Whether the chip is a Cortex-M0 or the like, with no atomics and little flash.
pub(crate) const IS_SMALL: bool = cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// `x` must not be negative.
#[inline(always)]
pub(crate) fn sqrt(x: f32) -> f32 {
    #[cfg(all(arm_dsp, target_abi = "eabihf"))]
    return by_fpu(x);
    #[cfg(not(all(arm_dsp, target_abi = "eabihf")))]
    match IS_SMALL {
        true => by_digits(x),
        false => libm::sqrtf(x),
    }
}

#[cfg(all(arm_dsp, target_abi = "eabihf"))]
#[allow(unsafe_code)]
#[inline(always)]
fn by_fpu(x: f32) -> f32 {
    let mut bits = x.to_bits();
    // SAFETY: the target has an FPU, and the instructions touch only these registers.
    unsafe {
        core::arch::asm!(
            "vmov s0, {0}", "vsqrt.f32 s0, s0", "vmov {0}, s0",
            inout(reg) bits, out("d0") _,
        );
    }
    f32::from_bits(bits)
}

/// Finds one bit at a time, and a last one to round by. No root lies halfway between two floats.
#[cfg(not(all(arm_dsp, target_abi = "eabihf")))]
#[inline(never)]
fn by_digits(x: f32) -> f32 {
    let bits = x.to_bits();
    if !(1..f32::INFINITY.to_bits()).contains(&bits) {
        return x;
    }
    let mut exponent = (bits >> 23).max(1) + 127;
    let mut rest = bits - ((exponent - 128) << 23);
    while rest < 1 << 23 {
        (rest, exponent) = (rest << 1, exponent - 1);
    }
    rest <<= 1 + (exponent & 1);
    let (mut root, mut bit) = (0_u32, 1 << 24);
    while bit != 0 {
        if let Some(less) = rest.checked_sub(2 * root + bit) {
            (rest, root) = (less, root + bit);
        }
        (rest, bit) = (rest << 1, bit >> 1);
    }
    f32::from_bits(((exponent / 2 - 1) << 23) + root.div_ceil(2))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_root_is_the_nearest_float() {
        let all_of_two_octaves = 1.0_f32.to_bits()..=4.0_f32.to_bits();
        let others = (0..=f32::INFINITY.to_bits()).step_by(1021).chain(0..5000);
        for x in all_of_two_octaves.chain(others).map(f32::from_bits) {
            assert_eq!(
                super::by_digits(x).to_bits(),
                libm::sqrtf(x).to_bits(),
                "{x:e}"
            );
        }
    }
}
