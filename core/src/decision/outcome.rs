//! Decides whether to answer, to offer choices or to decline.

use super::evidence::Estimate;
use super::softmax::Softmax;
use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::model::Model;
use crate::scorers::overrides::FixedReply;

/// The most guesses that are offered in place of an answer.
pub const MAX_CHOICES: usize = 3;
const _: () = assert!(MAX_CHOICES <= crate::scorers::scores::MIN_TOP_K);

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
        fixed: Option<FixedReply>,
        threshold: f32,
    ) -> Self {
        match fixed.map(FixedReply::answer) {
            Some(Some(_)) => Self::plain(Outcome::Answer, 1.0),
            Some(None) => Self::plain(Outcome::Declined, 0.0),
            None if softmax.scores.are_floats() => Self::weigh::<f32>(model, softmax, threshold),
            None => Self::weigh::<Fixed>(model, softmax, threshold),
        }
    }

    #[inline(never)]
    fn weigh<R: Real>(model: &Model<'_>, softmax: &Softmax<'_>, threshold: f32) -> Self {
        let best = softmax.best_probability();
        let Some(estimate) = Estimate::<R>::new(model, softmax, best) else {
            return Self::plain(Outcome::Declined, 0.0);
        };
        let confidence = estimate.confidence.to_f32();
        if estimate.is_understood && confidence.rank() >= threshold.rank() {
            return Self::plain(Outcome::Answer, confidence);
        }
        let choices = count_choices(model, softmax, &estimate, best);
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
fn count_choices<R: Real>(
    model: &Model<'_>,
    softmax: &Softmax<'_>,
    estimate: &Estimate<R>,
    best: R,
) -> u8 {
    let Some(rule) = &model.choices else { return 0 };
    let (mut count, mut total) = (0, R::zeroed());
    let least = R::from_f32(rule.least_choice) * best;
    for entry in softmax.scores.top_k.iter().take(MAX_CHOICES) {
        let probability = R::from_f32(softmax.probability(entry.score));
        if probability.rank() < least.rank() {
            break;
        }
        (count, total) = (count + 1, total + probability);
    }
    if estimate.of_choices(total).rank() < R::from_f32(rule.offer).rank() {
        0
    } else {
        count
    }
}
