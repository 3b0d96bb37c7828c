//! Estimates the chance that the best guess is right, and that one of the best few is.

use crate::format::{Calibration, KeyWords};
use crate::kernels::fixed::{self, Fixed, ONE};
use crate::kernels::{Real, floats};
use crate::scores::Match;
use crate::softmax::Softmax;

/// What is left of the confidence in an answer that the question speaks against.
const DOUBT: f32 = 0.2;

/// Beyond this cosine, a student is no likelier to be right.
const NEAR_ENOUGH: f32 = 0.6;

pub(crate) struct Estimate<R> {
    pub(crate) confidence: R,
    /// Whether any word is known. Without one, only parts of words speak for a guess.
    pub(crate) is_understood: bool,
    /// That one of the choices is right; or, without key words, that any answer is.
    chance: R,
    is_of_choices: bool,
}

impl<R: Real> Estimate<R> {
    /// The chance that one of some guesses is right, whose probabilities add up to `total`.
    pub(crate) fn of_choices(&self, total: R) -> R {
        if self.is_of_choices {
            self.chance
        } else {
            self.chance * total
        }
    }

    /// `None` if there is nothing to go by. `best` is the best guess's probability.
    pub(crate) fn new(calibration: &Calibration, softmax: &Softmax<'_>, best: R) -> Option<Self> {
        let scores = &softmax.scores;
        let Some(matched) = crate::Part::KeyWords.keep(scores.matched) else {
            let evidence = [
                one_if(true),
                softmax.leading(0),
                R::from_rank(scores.known_share),
            ];
            let weights = calibration.in_scope.map(f32::to_le_bytes);
            let chance = weigh(&evidence, weights.as_flattened());
            return (scores.known_share > 0).then_some(Self {
                confidence: best * chance,
                is_understood: true,
                chance,
                is_of_choices: false,
            });
        };
        let evidence = evidence(softmax, matched, best)?;
        let weights = |first: usize| matched.weights.get(4 * first..).unwrap_or_default();
        let sure = weigh(&evidence, weights(2));
        let chance = weigh(&evidence, weights(2 + KeyWords::EVIDENCE));
        let is_understood = scores.known_share > 0 || matched.held > 0;
        // Only a student knows that two words mean the same.
        let is_doubted =
            matched.is_contradicted || (matched.held == 0 && evidence[7] == R::zeroed());
        Some(Self {
            confidence: match (is_understood, is_doubted) {
                (false, _) => R::zeroed(),
                (true, true) => R::from_f32(DOUBT) * sure,
                (true, false) => sure,
            },
            is_understood,
            chance: R::from_rank(sure.rank().max(chance.rank())),
            is_of_choices: true,
        })
    }
}

fn one_if<R: Real>(is_so: bool) -> R {
    R::from_fixed(Fixed(i32::from(is_so) * ONE as i32))
}

#[inline(never)]
fn weigh<R: Real>(evidence: &[R], weights: &[u8]) -> R {
    let terms = evidence.iter().zip(floats(weights));
    (terms.fold(R::zeroed(), |sum, (&x, weight)| {
        sum + x * R::from_f32(weight)
    }))
    .sigmoid()
}

/// What [`KeyWords::weights`] weigh; `None` for a question with no key.
#[inline(always)]
pub(crate) fn evidence<R: Real>(
    softmax: &Softmax<'_>,
    matched: &Match<'_>,
    best_probability: R,
) -> Option<[R; KeyWords::EVIDENCE]> {
    let mut units = floats(matched.weights).map(R::from_f32);
    let (unit, network_unit) = (units.next().filter(|_| matched.keys > 0)?, units.next()?);
    let (best, cosine) = (
        softmax.leading::<R>(0),
        R::from_rank(matched.network) * network_unit,
    );

    Some([
        one_if(true),
        ((best - softmax.leading(1)) * unit).root(),
        best_probability,
        R::share(matched.held, matched.asked.saturating_add(1)),
        // 255² is about 127/128 of one.
        R::from_fixed(ln(ONE
            .wrapping_add(matched.held)
            .wrapping_add(matched.held >> 7))),
        R::share(matched.is_swapped.into(), matched.keys.into()),
        one_if(matched.is_whole),
        R::from_rank(cosine.rank().min(R::from_f32(NEAR_ENOUGH).rank())),
        best * unit,
        R::from_rank(softmax.scores.known_share),
    ])
}

/// The logarithm of a number from 1 up, within 0.006, in a tenth of the code of an exact one.
#[inline(never)]
fn ln(x: u32) -> Fixed {
    // A float's bits are nearly its logarithm.
    let float = fixed::to_float(x as i32, fixed::FRACTION_BITS);
    let log2 = (float.to_bits() as i32).wrapping_sub(127 << 23) >> 11;
    let fraction = log2 & 4095;
    let log2 = log2.wrapping_add((((fraction * (4096 - fraction)) >> 12) * 1420) >> 12);
    Fixed(log2.wrapping_mul(2839) >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_keeps_its_stated_error() {
        for x in (ONE..20 * ONE).step_by(65) {
            let exact = libm::logf(Fixed(x as i32).to_f32());
            assert!((ln(x).to_f32() - exact).abs() < 0.006, "{x}");
        }
    }
}
