//! How rare a term is among the passages, in integers.

use crate::format::Index;

/// What stands for one in an IDF or a logarithm. The largest IDF then fits a `u16`.
pub(super) const ONE: u32 = 1 << 12;

/// BM25's inverse document frequency, of a term with this document frequency.
pub fn idf(frequency: usize, passages: usize) -> f32 {
    real(fixed_idf(frequency, passages).into())
}

/// [`idf`] times [`ONE`], and never zero.
pub(super) fn fixed_idf(frequency: usize, passages: usize) -> u16 {
    let (all, holders) = (2 * passages + 2, 2 * frequency.min(passages) + 1);
    ln_ratio(all as u32, holders as u32).max(1) as u16
}

/// The number that a multiple of [`ONE`] stands for.
#[inline(never)]
pub(super) fn real(fixed: u32) -> f32 {
    fixed as f32 * (1.0 / ONE as f32)
}

/// `ln(larger / smaller)` times [`ONE`], to within one.
pub(super) fn ln_ratio(larger: u32, smaller: u32) -> u32 {
    (ln(larger).saturating_sub(ln(smaller)) + 8) >> 4
}

/// The natural logarithm, with 16 fractional bits.
#[inline(never)]
fn ln(x: u32) -> u32 {
    const LN_2: u32 = 45_426;
    let zeros = (x | 1).leading_zeros();
    let (mut mantissa, mut fraction) = (x << zeros >> 16, 0);
    // Squaring doubles the binary logarithm, which brings its next bit before the point.
    for _ in 0..16 {
        let square = mantissa * mantissa;
        let bit = square >> 31;
        (mantissa, fraction) = (square >> (15 + bit), 2 * fraction + bit);
    }
    (31 - zeros) * LN_2 + ((fraction * LN_2) >> 16)
}

/// How many passages have a term.
pub(super) fn document_frequency(index: &Index<'_>, hash: u32) -> usize {
    let bytes: usize = index.find(hash).map(<[u8]>::len).sum();
    if index.answer_bits == Index::WIDE {
        bytes / 3
    } else {
        bytes / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_idf_is_within_a_step_of_the_formula_and_above_zero() {
        for passages in [1, 2, 226, 16_898, 65_535] {
            for frequency in 0..=passages {
                let exact = libm::log((passages as f64 + 1.0) / (frequency as f64 + 0.5));
                let found = f64::from(idf(frequency, passages));
                let is_near = (found - exact).abs() <= 1.0 / f64::from(ONE);
                assert!(is_near && found > 0.0, "{frequency} of {passages}: {found}");
            }
        }
    }
}
