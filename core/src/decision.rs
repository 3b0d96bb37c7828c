//! Decides whether to answer, to offer choices or to decline.

use crate::format::Calibration;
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
        let in_scope = match fixed.map(Fixed::answer) {
            Some(Some(_)) => return Self::plain(Outcome::Answer, 1.0),
            Some(None) => None,
            None => in_scope(&model.calibration, softmax),
        };
        let Some(in_scope) = in_scope else {
            return Self::plain(Outcome::Declined, 0.0);
        };
        let confidence = softmax.best_probability * in_scope;
        if confidence < threshold {
            let choices = count_choices(model, softmax, in_scope);
            Self {
                outcome: match choices {
                    0 => Outcome::Declined,
                    _ => Outcome::Choices,
                },
                choices,
                confidence,
            }
        } else {
            Self::plain(Outcome::Answer, confidence)
        }
    }
}

/// The chance that one of the model's answers is right; `None` if nothing was understood.
fn in_scope(calibration: &Calibration, softmax: &Softmax<'_>) -> Option<f32> {
    let (scores, [bias, by_score, by_known]) = (&softmax.scores, calibration.in_scope);
    let evidence = bias + by_score * softmax.best_score + by_known * scores.known_share;
    (scores.known_share > 0.0).then(|| scores.math.sigmoid(evidence))
}

/// How many of the best guesses are worth offering, alone and together.
fn count_choices(model: &Model<'_>, softmax: &Softmax<'_>, in_scope: f32) -> u8 {
    let Some(rule) = &model.choices else { return 0 };
    let (mut count, mut total, mut previous) = (0, 0.0, None);
    while usize::from(count) < MAX_CHOICES
        && let Some(position) = softmax.after(previous)
    {
        let confidence = softmax.probability(position) * in_scope;
        if confidence < rule.least_choice {
            break;
        }
        (count, total, previous) = (count + 1, total + confidence, Some(position));
    }
    if total < rule.offer { 0 } else { count }
}
