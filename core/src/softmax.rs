//! The softmax of equation (11), and the order of the scores.

use crate::scores::{Scores, best};

/// An integer that sorts as the score does, which spares a chip with no FPU the comparisons.
fn order(score: f32) -> i32 {
    let bits = score.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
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

/// Scores as probabilities. Each goes by its position among the scores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softmax<'a> {
    pub(crate) scores: Scores<'a>,
    best: usize,
    pub(crate) best_score: f32,
    pub(crate) best_probability: f32,
}

impl<'a> Softmax<'a> {
    pub(crate) fn new(scores: Scores<'a>) -> Self {
        let best = best(scores.values);
        let best_score = scores.values.get(best).copied().unwrap_or_default();
        Self {
            scores,
            best,
            best_score,
            best_probability: 1.0 / scores.math.sum_exp(scores.values, best_score),
        }
    }

    /// How far the best score is above the next, or above zero if there is no other.
    pub(crate) fn margin(&self) -> f32 {
        let second =
            next_best(self.scores.values, self.best).and_then(|next| self.scores.values.get(next));
        (self.best_score - second.unwrap_or(&0.0)).abs()
    }

    /// The position that ranks next below `previous`, or with `None` the best.
    pub(crate) fn after(&self, previous: Option<usize>) -> Option<usize> {
        previous.map_or(Some(self.best), |previous| {
            next_best(self.scores.values, previous)
        })
    }

    #[inline(never)]
    pub(crate) fn probability(&self, position: usize) -> f32 {
        match self.scores.values.get(position) {
            Some(score) if position != self.best => {
                self.scores.math.shared_exp(score - self.best_score) * self.best_probability
            }
            _ => self.best_probability,
        }
    }
}
