//! Weighs the network's scores against the index's, which also sets the softmax's temperature.

use super::assemble::Mix;
use super::trial::Scored;
use crate::network::linear::{dot, rank_of, softmax};

/// Where a measured mix starts.
pub(super) const USUAL: Mix = [0.4, 12.0];

/// The mix of a model that cannot be measured. With one question an answer, the network has
/// learnt little.
pub(super) const UNMEASURED: Mix = [0.11, 19.0];

/// The mix of a teacher's student that cannot be measured.
pub(super) const TAUGHT: Mix = [0.7, 5.0];

/// The share of its weight that a network keeps if it learnt from the questions alone. Log loss
/// rewards it for softening the index's worst misses, which turns none of them into a hit.
const UNTAUGHT_TRUST: f32 = 0.6;

/// How many held-out questions the usual mix is worth.
const USUAL_WEIGHT: f32 = 8.0;

/// How well a model did on the held-out questions that have an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure {
    /// The share whose best guess was right.
    pub accuracy: f32,
    /// The mean negative log-probability of the right answer, which is steadier than accuracy.
    pub loss: f32,
    /// How many there were.
    pub questions: usize,
}

/// The scores of the same questions by the network and by the index, where a model has them.
pub(super) type Parts<'s> = [Option<&'s [Scored]>; 2];

/// The measure of a mix, and the gradient and Hessian of its summed loss.
fn evaluate(parts: Parts<'_>, mix: Mix) -> (Measure, [f32; 2], [[f32; 2]; 2]) {
    let (mut measure, mut gradient, mut hessian) = (Measure::default(), [0.0; 2], [[0.0; 2]; 2]);
    let questions = parts[0].or(parts[1]).unwrap_or_default();
    let zeros = vec![0.0; questions.first().map_or(0, |first| first.scores.len())];
    for (position, question) in questions.iter().enumerate() {
        let Some(answer) = question.answer else {
            continue;
        };
        let scores = parts.map(|part| part.map_or(&zeros, |part| &part[position].scores));
        let mixed = scores[0]
            .iter()
            .zip(scores[1])
            .map(|(a, b)| mix[0] * a + mix[1] * b);
        let mut p: Vec<f32> = mixed.collect();
        measure.questions += 1;
        measure.accuracy += f32::from(rank_of(&p, answer) == 0);
        measure.loss += -p[answer] + softmax(&mut p);

        let means = scores.map(|scores| dot(&p, scores));
        for i in 0..2 {
            gradient[i] += means[i] - scores[i][answer];
            let spread: Vec<f32> = p
                .iter()
                .zip(scores[i])
                .map(|(p, s)| p * (s - means[i]))
                .collect();
            (0..2).for_each(|j| hessian[i][j] += dot(&spread, scores[j]));
        }
    }
    measure.accuracy /= measure.questions.max(1) as f32;
    measure.loss /= measure.questions.max(1) as f32;
    (measure, gradient, hessian)
}

/// How a given mix does.
pub(super) fn measure(parts: Parts<'_>, mix: Mix) -> Measure {
    evaluate(parts, mix).0
}

/// The mix to export: [`least_loss`], with less trust in an untaught network.
pub(super) fn fit(parts: Parts<'_>, is_taught: bool) -> Mix {
    let mut mix = least_loss(parts);
    if is_taught || parts.iter().any(Option::is_none) {
        return mix;
    }
    mix[0] *= UNTAUGHT_TRUST;
    // Newton's method again, for the temperature alone.
    for _ in 0..3 {
        let (_, gradient, hessian) = evaluate(parts, mix);
        let curvature = dot(&hessian.map(|row| dot(&row, &mix)), &mix) + 2.0 * USUAL_WEIGHT;
        let factor = 1.0 - dot(&gradient, &mix) / curvature;
        mix = mix.map(|weight| weight * factor.clamp(0.8, 1.25));
    }
    mix
}

/// The mix with the least loss, by Newton's method.
fn least_loss(parts: Parts<'_>) -> Mix {
    let mut mix = USUAL;
    for _ in 0..12 {
        let (_, mut g, mut h) = evaluate(parts, mix);
        for i in 0..2 {
            let pull = USUAL_WEIGHT / (USUAL[i] * USUAL[i]);
            g[i] += pull * (mix[i] - USUAL[i]);
            h[i][i] += pull;
        }
        let determinant = h[0][0] * h[1][1] - h[0][1] * h[1][0];
        let step = [
            h[1][1] * g[0] - h[0][1] * g[1],
            h[0][0] * g[1] - h[1][0] * g[0],
        ];
        let step = step.map(|step| step / determinant);
        // Far from the least loss a whole step can overshoot.
        let length = (step[0] / USUAL[0]).abs().max((step[1] / USUAL[1]).abs());
        mix = [0, 1].map(|i| (mix[i] - step[i] / (2.0 * length).max(1.0)).max(0.02 * USUAL[i]));
        if length < 0.02 {
            break;
        }
    }
    mix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_temperature_and_ignores_a_part_that_knows_nothing() {
        // The first part is right three times in four, so the best odds are three to one.
        let part = |scores: fn(usize) -> [f32; 2]| -> Vec<Scored> {
            let question = |i| Scored {
                answer: Some(0),
                scores: scores(i).into(),
                known_share: 1.0,
            };
            (0..8000).map(question).collect()
        };
        let informed = part(|i| if i % 4 == 0 { [0.0, 1.0] } else { [1.0, 0.0] });
        let guessing = part(|i| {
            if i / 4 % 2 == 0 {
                [0.0, 0.3]
            } else {
                [0.3, 0.0]
            }
        });
        let mix = least_loss([Some(&informed), Some(&guessing)]);
        assert!(
            (mix[0] - 3_f32.ln()).abs() < 0.05 && mix[1] < 0.3,
            "{mix:?}"
        );
        assert_eq!(measure([Some(&informed), None], mix).accuracy, 0.75);

        // Two parts that say the same still add up to those odds when one is trusted less.
        let twins = [Some(&informed[..]), Some(&informed[..])];
        let ([network, index], trusted) = (fit(twins, false), fit(twins, true));
        assert!((network + index - 3_f32.ln()).abs() < 0.05);
        assert!(network / index < 0.7 * trusted[0] / trusted[1]);
    }
}
