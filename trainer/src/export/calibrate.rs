//! Learns when to decline.
//!
//! Most files have no question to decline, so each held-out question also stands in for one:
//! with its own answer struck out, it is a question that the model has no answer to.

use hcnn::format::Calibration;

use super::trial::Scored;
use crate::network::linear::{dot, softmax};

/// The calibration of a model that cannot be measured.
pub(super) const USUAL: Calibration = Calibration {
    threshold: 0.3,
    in_scope: [-6.0, 0.6, 6.0],
};

/// The share of visitors' questions that are taken to have no answer.
const OUT_OF_SCOPE: f32 = 0.1;

/// What a wrong answer costs, where a right one gains 1 and declining 0.
const WRONG_ANSWER_COST: f32 = 0.5;

/// This many real questions to decline count as much as all the stand-ins.
const REAL_TO_MATCH_STAND_INS: f32 = 30.0;

/// One question, as the decision to decline sees it.
struct Case {
    /// What [`Calibration::in_scope`] weighs.
    evidence: [f32; 3],
    probability: f32,
    in_scope: bool,
    is_right: bool,
    weight: f32,
}

impl Case {
    fn new(question: &Scored, struck_out: Option<usize>, weight: f32) -> Self {
        let mut scores = question.scores.clone();
        if let Some(answer) = struck_out {
            scores[answer] = f32::MIN;
        }
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let answer = question.answer.filter(|_| struck_out.is_none());
        Self {
            evidence: [1.0, best, question.known_share],
            in_scope: answer.is_some(),
            is_right: answer.is_some_and(|answer| scores[answer] == best),
            probability: libm::expf(best - softmax(&mut scores)),
            weight,
        }
    }

    fn chance_in_scope(&self, weights: &[f32; 3]) -> f32 {
        1.0 / (1.0 + libm::expf(-dot(weights, &self.evidence)))
    }
}

fn cases(held_out: &[Scored]) -> Vec<Case> {
    let real = held_out
        .iter()
        .filter(|question| question.answer.is_none())
        .count() as f32;
    let answerable = held_out.len() as f32 - real;
    let real_share = real / (real + REAL_TO_MATCH_STAND_INS);
    let odds = OUT_OF_SCOPE / (1.0 - OUT_OF_SCOPE);
    let mut cases = Vec::new();
    // Core declines a question with no known word whatever the calibration.
    for question in held_out
        .iter()
        .filter(|question| question.known_share > 0.0)
    {
        if question.answer.is_none() {
            cases.push(Case::new(
                question,
                None,
                odds * real_share * answerable / real,
            ));
            continue;
        }
        cases.push(Case::new(question, None, 1.0));
        if question.scores.len() > 1 {
            cases.push(Case::new(
                question,
                question.answer,
                odds * (1.0 - real_share),
            ));
        }
    }
    cases
}

/// Logistic regression by Newton's method, a weight at a time, drawn towards `usual`.
fn fit_in_scope(cases: &[Case], has_real: bool, usual: [f32; 3]) -> [f32; 3] {
    // A stand-in has the same words as its original, so it cannot teach what unknown words mean.
    let pulls = [0.01, 4.0, if has_real { 0.5 } else { 1e6 }];
    let total: f32 = cases.iter().map(|case| case.weight).sum();
    let mean =
        |i: usize| cases.iter().map(|c| c.weight * c.evidence[i]).sum::<f32>() / total.max(1.0);
    // Moving the bias along with each weight uncouples them.
    let centres = [0.0, mean(1), mean(2)];
    let mut weights = usual;
    for i in (0..3).cycle().take(150) {
        let (mut slope, mut curvature) = (pulls[i] * (weights[i] - usual[i]), pulls[i]);
        for case in cases {
            let (chance, x) = (
                case.chance_in_scope(&weights),
                case.evidence[i] - centres[i],
            );
            slope += case.weight * (chance - f32::from(case.in_scope)) * x;
            curvature += case.weight * chance * (1.0 - chance) * x * x;
        }
        let step = (slope / curvature).clamp(-0.5, 0.5);
        weights[i] -= step;
        weights[0] += step * centres[i];
    }
    weights
}

/// The calibration, with the threshold that gains most on the held-out questions.
pub(super) fn fit(held_out: &[Scored]) -> Calibration {
    fit_from(USUAL, held_out)
}

/// [`fit`] for a kind of model that has another usual calibration.
pub(crate) fn fit_from(usual: Calibration, held_out: &[Scored]) -> Calibration {
    let cases = cases(held_out);
    let in_scope = fit_in_scope(
        &cases,
        held_out.iter().any(|q| q.answer.is_none()),
        usual.in_scope,
    );
    let gain = |threshold: f32| -> f32 {
        let gains = cases.iter().map(|case| {
            // A soft step, so that a few questions near a threshold do not decide it.
            let margin = case.probability * case.chance_in_scope(&in_scope) - threshold;
            let answered = (0.5 + margin / 0.2).clamp(0.0, 1.0);
            answered
                * case.weight
                * if case.is_right {
                    1.0
                } else {
                    -WRONG_ANSWER_COST
                }
        });
        gains.sum()
    };
    let thresholds = (4..=12)
        .map(|step| step as f32 / 20.0)
        .map(|t| (gain(t), t));
    let best = thresholds.max_by(|a, b| a.0.total_cmp(&b.0));
    Calibration {
        threshold: best.map_or(usual.threshold, |(_, threshold)| threshold),
        in_scope,
    }
}
