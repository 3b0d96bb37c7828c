//! Estimates the chance that the best guess is right, and that one of the best few is.

use super::softmax::Softmax;
use crate::format::{Calibrator, KeyWords};
use crate::kernels::fixed::{self, Fixed, ONE};
use crate::kernels::{Real, floats};
use crate::model::Model;
use crate::scorers::scores::{MIN_TOP_K, Support};

/// In a blob with no calibrator, what is left of the confidence in an answer that the question
/// speaks against.
const DOUBT: f32 = 0.2;

/// The probability from which the scorers may choose between answers that the key words cannot.
const CLEAR: f32 = 0.9;

/// The most of `capped_cosine`.
const NEAR_ENOUGH: f32 = 0.6;

/// The most of `length`, in words.
const LONG: u32 = 16;

/// The numbers that [`Calibrator::EVIDENCE`] names.
pub(crate) type Evidence<R> = [R; Calibrator::EVIDENCE.len()];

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
    pub(crate) fn new(model: &Model<'_>, softmax: &Softmax<'_>, best: R) -> Option<Self> {
        let scores = &softmax.scores;
        let (weights, count) = match model.calibrator {
            Some(own) => (own.weights, Calibrator::EVIDENCE.len()),
            None => (model.kind.key_word_weights(), KeyWords::EVIDENCE),
        };
        let Some(support) = scores.support.filter(|_| !weights.is_empty()) else {
            let evidence = [
                one_if(true),
                softmax.top_score(0),
                R::from_rank(scores.known_share),
            ];
            let weights = model.calibration.in_scope.map(f32::to_le_bytes);
            let chance = weigh(&evidence, weights.as_flattened());
            return (scores.known_share > 0).then_some(Self {
                confidence: best * chance,
                is_understood: true,
                chance,
                is_of_choices: false,
            });
        };
        let evidence = evidence(softmax, support, weights, best)?;
        let weigh = |row: usize| {
            let own = weights
                .get(4 * (Calibrator::UNITS + row * count)..)
                .unwrap_or_default();
            weigh(evidence.get(..count).unwrap_or_default(), own)
        };
        let (sure, matched) = (weigh(0), support.matched.unwrap_or_default());
        let is_understood = scores.known_share > 0 || matched.held > 0;
        let share = match model.calibrator {
            // Nothing but the answers' biases speaks for the best guess.
            Some(_)
                if !is_understood && softmax.top_score::<R>(0).rank() <= support.network.own =>
            {
                return None;
            }
            _ if !is_understood => 0.0,
            Some(_) if is_ruled_out(support, best) => 0.0,
            None if matched.has_conflict
                || (matched.is_swapped && matched.keys <= 2)
                || (matched.held == 0 && evidence[7] == R::zeroed()) =>
            {
                DOUBT
            }
            _ => 1.0,
        };
        Some(Self {
            confidence: R::from_f32(share) * sure,
            is_understood,
            chance: R::from_rank(sure.rank().max(weigh(1).rank())),
            is_of_choices: true,
        })
    }
}

/// Whether a detail conflicts with the best guess, or the key words fit the next one as well:
/// "pool" is the adult pool's word and the child pool's.
pub(crate) fn is_ruled_out<R: Real>(support: &Support, best: R) -> bool {
    let is_tied = support
        .matched
        .is_some_and(|own| support.rival_held >= own.held && (own.is_whole || support.words == 1));
    support.has_conflict || is_tied && best.rank() < R::from_f32(CLEAR).rank()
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

/// What `weights`, which start with the units, weigh; `None` for a question with no key.
#[inline(always)]
pub(crate) fn evidence<R: Real>(
    softmax: &Softmax<'_>,
    support: &Support,
    weights: &[u8],
    best_probability: R,
) -> Option<Evidence<R>> {
    let mut units = floats(weights).map(R::from_f32);
    let (unit, network_unit) = (units.next()?, units.next()?);
    let matched = support.matched.unwrap_or_default();
    if support.matched.is_some() && matched.keys == 0 {
        return None;
    }
    let best = softmax.top_score::<R>(0);
    let cosine = R::from_rank(support.network.own) * network_unit;
    let top_k = softmax.scores.top_k.iter().take(MIN_TOP_K);
    let top = top_k.fold(R::zeroed(), |sum, own| {
        sum + R::from_f32(softmax.probability(own.score))
    });
    Some([
        one_if(true),
        ((best - softmax.top_score(1)) * unit).root(),
        best_probability,
        R::share(matched.held, matched.asked.saturating_add(1)),
        // 255² is about 127/128 of one.
        R::from_fixed(ln(ONE
            .wrapping_add(matched.held)
            .wrapping_add(matched.held >> 7))),
        R::share(matched.is_swapped.into(), matched.keys.max(1).into()),
        one_if(matched.is_whole),
        R::from_rank(cosine.rank().min(R::from_f32(NEAR_ENOUGH).rank())),
        best * unit,
        R::from_rank(softmax.scores.known_share),
        cosine,
        R::from_rank(support.network.margin) * network_unit,
        top,
        R::share(support.words.min(LONG), LONG),
        R::share(1, support.words.max(1)),
        one_if(matched.keys > 0 && matched.held == 0),
        R::share(matched.unknown.into(), matched.keys.max(1).into()),
        R::share(support.rival_held, matched.asked.saturating_add(1)),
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
