//! Whether a question has an answer, for a model of paragraphs or passages, which has no
//! [calibrator](super::calibrator). It is learnt from the held-out questions.
//!
//! Most files have no question to decline, so each held-out question also gives a synthetic negative:
//! with its own answer struck out, it is a question that the model has no answer to.

use hcnn::format::Calibration;
use hcnn::passages::idf;

use super::held_out::Ranked;
use super::{ExportOptions, Part};
use crate::blob::UNCALIBRATED;
use crate::content::Kind;
use crate::learn::Checkpoint;
use crate::learn::scorer::Signal;
use crate::maths::linear::{dot, softmax};
use crate::maths::regression::{self, Case, Prior};

/// The share of visitors' questions that are taken to have no answer.
const OUT_OF_SCOPE: f32 = 0.1;

/// Whether the model is a manual's and can offer choices. A doubtful passage is then better offered
/// than shown, as a manual has something near to most questions on its subject.
fn offers_passages(checkpoint: &Checkpoint) -> bool {
    checkpoint.content.kind() == Kind::Passages && !checkpoint.options.is_paper()
}

/// This many real questions to decline count as much as all the synthetic negatives.
const REAL_TO_MATCH_SYNTHETIC: f32 = 30.0;

/// The calibration of a model that cannot be measured.
pub(super) fn usual(
    checkpoint: &Checkpoint,
    export: &ExportOptions,
    signals: &[Signal],
) -> Calibration {
    let (content, options) = (&checkpoint.content, &checkpoint.options);
    // The score that parts questions on a manual's subject from others grows with the greatest
    // IDF, and with the titles, which add two signals.
    let passages = content.titles.len();
    let titled = content.titles.iter().filter(|t| !t.is_empty());
    let parting = idf(0, passages) * (0.85 + 0.3 * titled.count() as f32 / passages as f32);
    let (threshold, in_scope) = match (content.kind(), options.is_paper()) {
        (Kind::Answers, true) if export.only != Some(Part::Index) => return UNCALIBRATED,
        (Kind::Answers, _) => (0.3, [-6.0, 0.6, 6.0]),
        // Meaning raises every best score, and widens its lead.
        (Kind::Passages, false) if signals.iter().any(|own| own.retrieves) => {
            (0.7, [-parting - 4.5, 1.0, 5.0])
        }
        (Kind::Passages, false) if offers_passages(checkpoint) => {
            (0.55, [-parting - 1.5, 1.0, 5.0])
        }
        (Kind::Passages, false) => (0.2, [-parting - 1.5, 1.0, 5.0]),
        // The network's score has no natural zero, which leaves the coverage.
        (Kind::Passages, true) => (0.2, [-3.0, 0.0, 10.0]),
    };
    Calibration {
        threshold,
        in_scope,
    }
}

/// One question, as the decision to decline sees it.
struct Decision {
    /// What [`Calibration::in_scope`] weighs.
    evidence: [f32; 3],
    probability: f32,
    in_scope: bool,
    is_right: bool,
    count: f32,
}

impl Decision {
    fn new(question: &Ranked, in_scope: bool, count: f32) -> Self {
        let mut scores = question.scores.clone();
        if let Some(right) = question.right.filter(|_| !in_scope) {
            scores[right] = f32::MIN;
        }
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        Self {
            evidence: [1.0, best, question.known_share],
            in_scope,
            is_right: question.right.is_some_and(|right| scores[right] == best),
            probability: libm::expf(best - softmax(&mut scores)),
            count,
        }
    }
}

/// The calibration, with the threshold that gains most on the held-out questions.
pub(super) fn fit(checkpoint: &Checkpoint, usual: Calibration, held_out: &[Ranked]) -> Calibration {
    if usual == UNCALIBRATED || checkpoint.has_key_words() {
        return usual;
    }
    let real = held_out.iter().filter(|q| !q.has_answer).count() as f32;
    let real_share = real / (real + REAL_TO_MATCH_SYNTHETIC);
    let odds = OUT_OF_SCOPE / (1.0 - OUT_OF_SCOPE);
    let mut decisions = Vec::new();
    // Core declines a question with no known word whatever the calibration.
    for question in held_out.iter().filter(|q| q.known_share > 0.0) {
        if question.has_answer {
            decisions.push(Decision::new(question, true, 1.0));
            let negative = Decision::new(question, false, odds * (1.0 - real_share));
            decisions.extend((question.scores.len() > 1).then_some(negative));
        } else {
            let count = odds * real_share * (held_out.len() as f32 - real) / real;
            decisions.push(Decision::new(question, false, count));
        }
    }
    // A synthetic negative has the same words as its original, so it cannot teach what unknown words mean.
    let l2_strengths = [0.01, 4.0, if real > 0.0 { 0.5 } else { 1e6 }];
    let cases = decisions
        .iter()
        .map(|d| Case::yes_or_no(&d.evidence, d.in_scope, d.count));
    let priors = [0, 1, 2].map(|i| Prior::new(usual.in_scope[i], l2_strengths[i]));
    let weights = regression::fit(&cases.collect::<Vec<_>>(), &priors);

    // What a wrong answer costs, where a right one gains 1 and giving none 0.
    let cost = if offers_passages(checkpoint) {
        2.0
    } else {
        0.5
    };
    let gain = |threshold: f32| -> f32 {
        let gains = decisions.iter().map(|d| {
            let confidence = d.probability / (1.0 + libm::expf(-dot(&weights, &d.evidence)));
            // A soft step, so that a few questions near a threshold do not decide it.
            let answered = (0.5 + (confidence - threshold) / 0.2).clamp(0.0, 1.0);
            answered * d.count * if d.is_right { 1.0 } else { -cost }
        });
        gains.sum()
    };
    // Nor does one question swing it between two thresholds that gain about the same.
    let thresholds: Vec<f32> = (20..=60).map(|step| step as f32 / 100.0).collect();
    let mut shares: Vec<f32> = thresholds
        .iter()
        .map(|&threshold| gain(threshold))
        .collect();
    softmax(&mut shares);
    Calibration {
        threshold: (100.0 * dot(&thresholds, &shares)).round() / 100.0,
        in_scope: [0, 1, 2].map(|i| weights[i]),
    }
}
