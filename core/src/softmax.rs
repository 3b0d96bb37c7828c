//! The softmax of equation (11).

use crate::kernels::fixed::{self, ONE, Small};
use crate::kernels::{Real, exp, unroll};
use crate::scores::{Scale, Scores};

/// Scores as probabilities.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softmax<'a> {
    pub(crate) scores: Scores<'a>,
    /// The best answer's probability. For f32 scores, only its mantissa counts, and has its bits.
    best: Small,
}

/// The fractional bits of one term of the sum.
const TERM_BITS: u32 = 30;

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

    /// The score of the answer that ranks at `place` among the leaders, or zero if none does.
    pub(crate) fn leading<R: Real>(&self, place: usize) -> R {
        R::from_rank(leading(&self.scores, place))
    }

    pub(crate) fn best_probability<R: Real>(&self) -> R {
        R::from_f32(self.probability(leading(&self.scores, 0)))
    }

    /// The probability of an answer with this score.
    #[inline(never)]
    pub(crate) fn probability(&self, score: i32) -> f32 {
        let best = leading(&self.scores, 0);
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

fn leading(scores: &Scores<'_>, place: usize) -> i32 {
    scores.leaders.get(place).map_or(0, |leader| leader.score)
}

#[inline(never)]
fn float_term(score: i32, best: i32) -> f32 {
    exp(f32::from_rank(score) - f32::from_rank(best))
}

fn float_sum(scores: &Scores<'_>) -> f32 {
    let best = leading(scores, 0);
    (scores.values.iter()).fold(0.0, |sum, &score| sum + float_term(score, best))
}

/// The sum of `exp(score - best)`, with 16 fractional bits.
#[inline(never)]
fn fixed_sum(scores: &Scores<'_>) -> u32 {
    let best = leading(scores, 0);
    let Scale { unit, base } = scores.scale;
    // Terms beyond this distance add up to less than a thousandth.
    let reach = 7 * ONE + (32 - fixed::leading_zeros(scores.values.len() as u32)) * (ONE * 7 / 10);
    let (top, mut sum) = (best.wrapping_sub(base), 0_u64);
    let distance = |value: i32| top.wrapping_sub(value.wrapping_mul(unit)) as u32;
    let mut add = |value| {
        if distance(value) < reach {
            sum = sum.wrapping_add(term(distance(value)).into());
        }
    };
    let (blocks, rest) = scores.values.as_chunks::<4>();
    for block in blocks {
        unroll!(I in [0, 1, 2, 3] { add(block[I]); });
    }
    rest.iter().copied().for_each(add);
    for leader in scores.leaders {
        let counted = distance(*scores.values.get(leader.position).unwrap_or(&0));
        let own = best.wrapping_sub(leader.score) as u32;
        if own != counted {
            let counted = if counted < reach { term(counted) } else { 0 };
            sum = sum
                .wrapping_add(term(own).into())
                .wrapping_sub(counted.into());
        }
    }
    ((sum >> (TERM_BITS - fixed::FRACTION_BITS)) as u32).max(ONE)
}

/// `exp(-distance)`, with [`TERM_BITS`].
#[inline(never)]
fn term(distance: u32) -> u32 {
    Small::decay(distance).with_bits(TERM_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scores::{Leader, lead};

    #[test]
    fn fixed_probabilities_are_those_of_the_scores() {
        let mut random = fastrand::Rng::with_seed(1);
        for (spread, lead_by) in [(0, 0), (50, 0), (300, 0), (30, 100), (3000, 0)] {
            let mut values: [i32; 5000] = core::array::from_fn(|_| random.i32(-spread..=spread));
            values[7] += lead_by;
            let mut room = [Leader::default(); 4];
            let leaders = lead(&values, &mut room);
            for (leader, bonus) in leaders.iter_mut().zip([90_000, 50_000, 0, -7]) {
                leader.score = 7000 * leader.score + bonus;
            }
            let scores = Scores {
                values: &values,
                scale: Scale {
                    unit: 7000,
                    base: -7,
                },
                leaders,
                shortlist: &[],
                known_share: 0,
                are_floats: false,
                matched: None,
            };
            let all = || (0..values.len()).filter_map(|position| scores.score(position));
            let exp = |score: i32| libm::exp(f64::from(score - leaders[0].score) / 65_536.0);
            let (softmax, total) = (Softmax::new(scores), all().map(exp).sum::<f64>());
            for score in all().filter(|&score| exp(score) > 1e-20) {
                let ratio = f64::from(softmax.probability(score)) * total / exp(score);
                assert!((ratio - 1.0).abs() < 2e-3, "{spread}: {ratio}");
            }
        }
    }
}
