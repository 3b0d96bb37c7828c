//! Decides whether to answer, to offer choices or to decline.

use crate::evidence::{Estimate, estimate};
use crate::model::Model;
use crate::overrides::Fixed;
use crate::softmax::Softmax;

/// The most guesses that are offered in place of an answer.
pub const MAX_CHOICES: usize = 3;

/// What a question gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The best guess is given as the answer.
    Answer,
    /// No guess is sure enough to give, but some are worth offering.
    Choices,
    /// The model says that it does not know.
    Declined,
}

/// An outcome, and how sure the model is of its best guess.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub(crate) outcome: Outcome,
    /// How many of the best guesses are offered.
    pub(crate) choices: u8,
    pub(crate) confidence: f32,
}

impl Decision {
    const fn plain(outcome: Outcome, confidence: f32) -> Self {
        Self {
            outcome,
            choices: 0,
            confidence,
        }
    }

    pub(crate) fn new(
        model: &Model<'_>,
        softmax: &Softmax<'_>,
        fixed: Option<Fixed>,
        threshold: f32,
    ) -> Self {
        let estimate = match fixed.map(Fixed::answer) {
            Some(Some(_)) => return Self::plain(Outcome::Answer, 1.0),
            Some(None) => None,
            None => estimate(&model.calibration, softmax),
        };
        let Some(estimate) = estimate else {
            return Self::plain(Outcome::Declined, 0.0);
        };
        let confidence = estimate.confidence;
        if estimate.is_understood && confidence >= threshold {
            return Self::plain(Outcome::Answer, confidence);
        }
        let choices = count_choices(model, softmax, &estimate);
        let outcome = if choices == 0 {
            Outcome::Declined
        } else {
            Outcome::Choices
        };
        Self {
            outcome,
            choices,
            confidence,
        }
    }
}

/// How many of the best guesses are worth offering, alone and together.
fn count_choices(model: &Model<'_>, softmax: &Softmax<'_>, estimate: &Estimate) -> u8 {
    let Some(rule) = &model.choices else { return 0 };
    let (mut count, mut total, mut previous) = (0, 0.0, None);
    while usize::from(count) < MAX_CHOICES
        && let Some(position) = softmax.after(previous)
    {
        let probability = softmax.probability(position);
        if probability < rule.least_choice * softmax.best_probability {
            break;
        }
        (count, total, previous) = (count + 1, total + probability, Some(position));
    }
    if estimate.of_choices(total) < rule.offer {
        0
    } else {
        count
    }
}
