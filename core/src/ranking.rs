//! The softmax of equation (11), the best guesses, and the decision to answer or decline.

use crate::format::Answers;
use crate::kernels::unroll;
use crate::model::Model;
use crate::scores::Scores;

/// One answer and how likely it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guess<'a> {
    /// The answer's position in the model. It can change when the content does; `label` does not.
    pub index: usize,
    /// The answer's label as the training file spells it.
    pub label: &'a str,
    /// What to show the visitor.
    pub text: &'a str,
    /// Its probability, supposing that one of the model's answers is right.
    pub probability: f32,
    /// Its score before the softmax.
    pub score: f32,
}

/// The answers to a question, best first.
#[derive(Clone, Copy, Debug)]
pub struct Ranking<'a> {
    answers: &'a Answers<'a>,
    decline_text: &'a str,
    scores: Scores<'a>,
    best: usize,
    best_score: f32,
    best_probability: f32,
    confidence: f32,
    declined: bool,
}

/// An integer that sorts as the score does, which spares a chip with no FPU the comparisons.
fn order(score: f32) -> i32 {
    let bits = score.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
}

/// The first of the highest scores.
#[inline(never)]
fn best(scores: &[f32]) -> usize {
    let bits: &[i32] = bytemuck::must_cast_slice(scores);
    let (blocks, rest) = bits.as_chunks::<8>();
    let mut highest = rest
        .iter()
        .fold(i32::MIN, |highest, &bits| highest.max(bits));
    for block in blocks {
        unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7] {
            highest = highest.max(block[I]);
        });
    }
    // Positive scores sort as their bits do, and negative ones the other way round.
    if highest < 0 {
        highest = bits.iter().fold(highest, |lowest, &bits| lowest.min(bits));
    }
    (bits.iter().position(|&bits| bits == highest)).unwrap_or_default()
}

/// The best answer that ranks below `previous`. Of equal scores, the first ranks highest.
#[inline(never)]
fn next_best(scores: &[f32], previous: usize) -> Option<usize> {
    let ceiling = order(*scores.get(previous)?);
    let (mut best, mut floor) = (None, i32::MIN);
    for (index, &score) in scores.iter().enumerate() {
        let key = order(score);
        if key > floor && (key < ceiling || (key == ceiling && index > previous)) {
            (best, floor) = (Some(index), key);
        }
    }
    best
}

impl<'a> Ranking<'a> {
    pub(crate) fn new(model: &'a Model<'a>, scores: Scores<'a>, threshold: f32) -> Self {
        let Scores {
            values,
            known_share,
            math,
            ..
        } = scores;
        let best = best(values);
        let best_score = values.get(best).copied().unwrap_or_default();
        let best_probability = 1.0 / math.sum_exp(values, best_score);

        let [bias, by_score, by_known] = model.calibration.in_scope;
        let in_scope = math.sigmoid(bias + by_score * best_score + by_known * known_share);
        let understood = known_share > 0.0;
        let confidence = if understood {
            best_probability * in_scope
        } else {
            0.0
        };
        Self {
            answers: &model.answers,
            decline_text: model.decline_text(),
            scores,
            best,
            best_score,
            best_probability,
            confidence,
            declined: !understood || confidence < threshold,
        }
    }

    /// The best guess, or `None` when the model declines.
    pub fn answer(&self) -> Option<Guess<'a>> {
        if self.declined {
            None
        } else {
            self.guess(self.best)
        }
    }

    /// What to show the visitor: the answer's text, or the model's words for declining.
    pub fn text(&self) -> &'a str {
        self.answer().map_or(self.decline_text, |guess| guess.text)
    }

    /// The chance that the best guess is right, allowing that the question may have no answer
    /// here. It is zero when no word of the question is known.
    pub const fn confidence(&self) -> f32 {
        self.confidence
    }

    /// The share of the question's words that the model knows. For passages it is weighted by
    /// rarity, and counts the words in the one candidate that has most.
    pub const fn known_share(&self) -> f32 {
        self.scores.known_share
    }

    /// Every guess, best first, even when the model declines. Each costs one pass over the scores.
    pub fn top(&self) -> impl Iterator<Item = Guess<'a>> + use<'a> {
        let (ranking, mut previous) = (*self, None);
        core::iter::from_fn(move || {
            let position = match previous {
                None => ranking.best,
                Some(previous) => next_best(ranking.scores.values, previous)?,
            };
            previous = Some(position);
            ranking.guess(position)
        })
    }

    /// Every guess in the model's own order, which is quicker than [`Self::top`] for all of them.
    /// A passage model's guesses are its candidates, and their order here is BM25's.
    pub fn guesses(&self) -> impl Iterator<Item = Guess<'a>> + use<'a> {
        let ranking = *self;
        (0..self.scores.values.len()).filter_map(move |position| ranking.guess(position))
    }

    fn guess(&self, position: usize) -> Option<Guess<'a>> {
        let score = *self.scores.values.get(position)?;
        let index = self.scores.answer(position);
        Some(Guess {
            index,
            label: self.answers.label(index)?,
            text: self.answers.text(index)?,
            probability: self.scores.math.exp(score - self.best_score) * self.best_probability,
            score,
        })
    }
}
