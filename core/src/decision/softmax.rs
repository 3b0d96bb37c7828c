//! The softmax of equation (11).

use crate::kernels::fixed::{self, ONE, Small};
use crate::kernels::{Real, exp};
use crate::parts::HAS_NETWORK;
use crate::scorers::scores::{Scale, Scores};

/// Scores as probabilities.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softmax<'a> {
    pub(crate) scores: Scores<'a>,
    /// The best answer's probability. For f32 scores, only its mantissa counts, and has its bits.
    best: Small,
}

impl<'a> Softmax<'a> {
    pub(crate) fn new(scores: Scores<'a>) -> Self {
        let best = match scores.are_floats() {
            true => Small {
                mantissa: (1.0 / float_sum(&scores)).to_bits(),
                halvings: 0,
            },
            false => Small::inverse(fixed_sum(&scores)),
        };
        Self { scores, best }
    }

    /// The score of the answer that ranks at `place` among the top k, or zero if none does.
    pub(crate) fn top_score<R: Real>(&self, place: usize) -> R {
        R::from_rank(top_score(&self.scores, place))
    }

    pub(crate) fn best_probability<R: Real>(&self) -> R {
        R::from_f32(self.probability(top_score(&self.scores, 0)))
    }

    /// The probability of an answer with this score.
    #[inline(never)]
    pub(crate) fn probability(&self, score: i32) -> f32 {
        let best = top_score(&self.scores, 0);
        if self.scores.are_floats() {
            return float_term(score, best) * f32::from_bits(self.best.mantissa);
        }
        let own = Small::decay(best.wrapping_sub(score) as u32);
        let product = (own.mantissa / 2).wrapping_mul(self.best.mantissa / 2);
        fixed::to_float(
            product as i32,
            30 + (own.halvings + self.best.halvings).min(96),
        )
    }
}

fn top_score(scores: &Scores<'_>, place: usize) -> i32 {
    scores.top_k.get(place).map_or(0, |entry| entry.score)
}

#[inline(never)]
fn float_term(score: i32, best: i32) -> f32 {
    exp(f32::from_rank(score) - f32::from_rank(best))
}

fn float_sum(scores: &Scores<'_>) -> f32 {
    let best = top_score(scores, 0);
    (scores.values.iter()).fold(0.0, |sum, &score| sum + float_term(score, best))
}

/// The sum of `exp(score - best)`, with 16 fractional bits.
fn fixed_sum(scores: &Scores<'_>) -> u32 {
    let best = top_score(scores, 0);
    let Scale { unit, base } = scores.scale;
    // Terms beyond this distance add up to less than a thousandth.
    let reach = 7 * ONE + (32 - fixed::leading_zeros(scores.values.len() as u32)) * (ONE * 7 / 10);
    let top = best.wrapping_sub(base);
    let mut sum = terms(scores.values, top, unit, reach);
    for entry in scores.top_k.iter().filter(|_| HAS_NETWORK) {
        if let Some(&value) = scores.values.get(entry.position)
            && scores.scale.score(value) != entry.score
        {
            sum = sum.wrapping_add(terms(&[entry.score], best, 1, reach));
            sum = sum.wrapping_sub(terms(&[value], top, unit, reach));
        }
    }
    sum.max(ONE)
}

/// The sum of `exp(value × unit - top)`, over the distances below `reach`.
#[inline(never)]
fn terms(values: &[i32], top: i32, unit: i32, reach: u32) -> u32 {
    const NEAR: u32 = 6 * ONE;
    // The far terms have eight more fractional bits.
    let (mut near, mut far) = (0_u32, 0_u32);
    for &value in values {
        let distance = top.wrapping_sub(value.wrapping_mul(unit)) as u32;
        if distance >= reach {
            continue;
        }
        if distance < NEAR {
            near = near.wrapping_add(Small::decay(distance).fraction());
        } else {
            // They are so small that a line through 2^-f will do, as often above it as below.
            let power = distance.wrapping_mul(1_477) >> 10;
            far = far.wrapping_add(((127_300 - power % ONE) << 7) >> (power >> 16 & 31));
        }
    }
    near.wrapping_add(far >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scorers::scores::{TopScore, top_three};

    #[test]
    fn fixed_probabilities_are_those_of_the_scores() {
        let mut random = fastrand::Rng::with_seed(1);
        for (spread, lead_by) in [(0, 0), (50, 0), (300, 0), (30, 100), (3000, 0)] {
            let mut values: [i32; 5000] = core::array::from_fn(|_| random.i32(-spread..=spread));
            values[7] += lead_by;
            let mut room = [TopScore::default(); 3];
            let top_k = top_three(&values, &mut room);
            for (entry, bonus) in top_k.iter_mut().zip([90_000, 50_000, -7]) {
                entry.score = 7000 * entry.score + bonus;
            }
            let scores = Scores {
                values: &values,
                scale: Scale {
                    unit: 7000,
                    base: -7,
                },
                top_k,
                shortlist: &[],
                known_share: 0,
                are_floats: false,
                support: None,
            };
            let all = || (0..values.len()).filter_map(|position| scores.score(position));
            let exp = |score: i32| libm::exp(f64::from(score - top_k[0].score) / 65_536.0);
            let (softmax, total) = (Softmax::new(scores), all().map(exp).sum::<f64>());
            for score in all().filter(|&score| exp(score) > 1e-20) {
                let ratio = f64::from(softmax.probability(score)) * total / exp(score);
                assert!((ratio - 1.0).abs() < 2e-3, "{spread}: {ratio}");
            }
        }
    }
}
