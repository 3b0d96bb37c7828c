//! Estimates the chance that the best guess is right, and that one of the best few is.

use crate::format::{Calibration, KeyWords};
use crate::kernels::floats;
use crate::scores::Match;
use crate::softmax::Softmax;

/// What is left of the confidence in an answer that the question speaks against.
const DOUBT: f32 = 0.2;

/// Beyond this cosine, a student is no likelier to be right.
const NEAR_ENOUGH: f32 = 0.6;

pub(crate) struct Estimate {
    pub(crate) confidence: f32,
    /// Whether any word is known. Without one, only parts of words speak for a guess.
    pub(crate) is_understood: bool,
    /// That one of the choices is right; or, without key words, that any answer is.
    chance: f32,
    is_of_choices: bool,
}

impl Estimate {
    /// The chance that one of some guesses is right, whose probabilities add up to `total`.
    pub(crate) fn of_choices(&self, total: f32) -> f32 {
        if self.is_of_choices {
            self.chance
        } else {
            self.chance * total
        }
    }
}

/// `None` if there is nothing to go by.
pub(crate) fn estimate(calibration: &Calibration, softmax: &Softmax<'_>) -> Option<Estimate> {
    let scores = &softmax.scores;
    let Some(matched) = &scores.matched else {
        let [bias, by_score, by_known] = calibration.in_scope;
        let chance = scores
            .math
            .sigmoid(bias + by_score * softmax.best_score + by_known * scores.known_share);
        let confidence = softmax.best_probability * chance;
        return (scores.known_share > 0.0).then_some(Estimate {
            confidence,
            is_understood: true,
            chance,
            is_of_choices: false,
        });
    };
    let evidence = evidence(softmax, matched)?;
    let mut weights = floats(matched.weights).skip(2);
    let mut weigh = || {
        let terms = evidence.iter().zip(&mut weights);
        scores
            .math
            .sigmoid(terms.fold(0.0, |sum, (x, weight)| sum + x * weight))
    };
    let (sure, chance) = (weigh(), weigh());
    let is_understood = scores.known_share > 0.0 || matched.held > 0;
    // Only a student knows that two words mean the same.
    let is_doubted = matched.is_contradicted || (matched.held == 0 && evidence[7] == 0.0);
    Some(Estimate {
        confidence: match (is_understood, is_doubted) {
            (false, _) => 0.0,
            (true, true) => DOUBT * sure,
            (true, false) => sure,
        },
        is_understood,
        chance: if sure > chance { sure } else { chance },
        is_of_choices: true,
    })
}

/// What [`KeyWords::weights`] weigh; `None` for a question with no key.
#[inline(never)]
pub(crate) fn evidence(
    softmax: &Softmax<'_>,
    matched: &Match<'_>,
) -> Option<[f32; KeyWords::EVIDENCE]> {
    let mut units = floats(matched.weights);
    let (unit, network_unit) = (units.next().filter(|_| matched.keys > 0)?, units.next()?);
    let (held, cosine) = (matched.held as i32 as f32, matched.network * network_unit);
    Some([
        1.0,
        crate::kernels::sqrt((softmax.margin() * unit).abs()),
        softmax.best_probability,
        held / (matched.asked as i32 + 1) as f32,
        ln(1.0 + held * (1.0 / (255.0 * 255.0))),
        f32::from(matched.is_swapped) / f32::from(matched.keys),
        f32::from(matched.is_whole),
        if cosine > NEAR_ENOUGH {
            NEAR_ENOUGH
        } else {
            cosine
        },
        softmax.best_score * unit,
        softmax.scores.known_share,
    ])
}

/// The logarithm of a number from 1 up, within 0.006, in a tenth of the code of an exact one.
fn ln(x: f32) -> f32 {
    let log2 = (x.to_bits() as i32).wrapping_sub(127 << 23) >> 11;
    let fraction = log2 & 4095;
    log2.wrapping_add((((fraction * (4096 - fraction)) >> 12) * 1420) >> 12) as f32
        * (core::f32::consts::LN_2 / 4096.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_logarithm_keeps_its_stated_error() {
        for x in (1000..20_000).map(|step| step as f32 / 1000.0) {
            assert!((super::ln(x) - libm::logf(x)).abs() < 0.006, "{x}");
        }
    }
}
