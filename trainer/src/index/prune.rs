//! Shrinks an index to a size, solving again after each cut.

use hcnn::format::Index;
use hcnn::text::Features;
use rayon::prelude::*;

use super::encode::{Posting, encoded_size};
use super::matrix::Matrix;
use super::svm::{Solver, Weights};
use crate::fit::Example;

/// An index being learnt. It only ever shrinks.
pub struct LearntIndex {
    matrix: Matrix,
    /// By answer.
    weights: Vec<Weights>,
}

impl LearntIndex {
    /// Learns from `examples` with no limit on size.
    pub fn new(examples: &[&Example], answers: usize, features: Features) -> Self {
        let matrix = Matrix::new(examples, answers, features);
        let weights = solve(&matrix, |_| None);
        Self { matrix, weights }
    }

    /// The bytes that its section's arrays take.
    pub fn size(&self) -> usize {
        let mut counts = vec![0; self.matrix.features.len()];
        self.weights
            .iter()
            .flatten()
            .for_each(|&(column, _)| counts[column as usize] += 1);
        let entries = counts
            .iter()
            .map(|&count: &usize| count.div_ceil(Index::ENTRY_POSTINGS));
        encoded_size(entries.sum(), counts.iter().sum(), self.weights.len())
    }

    /// Cuts it to at most `bytes`. Halving at a time lets the weights that stay take over from
    /// those that go.
    pub fn shrink(&mut self, bytes: usize) {
        let mut size = self.size();
        while size > bytes.max(encoded_size(0, 0, 0)) {
            self.cut((size / 2).clamp(bytes, bytes.saturating_mul(4)));
            self.weights = solve(&self.matrix, |answer| Some(&self.weights[answer]));
            size = self.size();
        }
    }

    /// Keeps the postings that matter most, up to `bytes`.
    fn cut(&mut self, bytes: usize) {
        let (tuning, texts) = (self.matrix.tuning, self.matrix.rows.len() as f32);
        let reach: Vec<f32> = (self.matrix.features.iter())
            .map(|feature| {
                let rows = feature.rows.len() as f32;
                libm::powf(rows, tuning.reach) * feature.gain
                    / (1.0 + tuning.time_cost * rows / texts)
            })
            .collect();
        let mut postings = Vec::new();
        for (answer, weights) in (0_u32..).zip(&mut self.weights) {
            for (column, weight) in weights.drain(..) {
                let worth = weight.abs() * reach[column as usize];
                // A word's n-grams often tie, and their columns' order depends on other texts.
                let hash = self.matrix.features[column as usize].hash;
                postings.push((std::cmp::Reverse(worth.to_bits()), hash, answer, column));
            }
        }
        postings.par_sort_unstable();

        let (mut counts, mut entries) = (vec![0_usize; reach.len()], 0);
        for (kept, (.., answer, column)) in postings.into_iter().enumerate() {
            let count = &mut counts[column as usize];
            entries += usize::from(count.is_multiple_of(Index::ENTRY_POSTINGS));
            *count += 1;
            if encoded_size(entries, kept + 1, self.weights.len()) > bytes {
                break;
            }
            self.weights[answer as usize].push((column, 0.0));
        }
    }

    /// Its weights, as core will add them.
    pub fn postings(&self) -> Vec<Posting> {
        let postings = self
            .weights
            .iter()
            .enumerate()
            .flat_map(|(answer, weights)| {
                weights.iter().map(move |&(column, weight)| {
                    let feature = &self.matrix.features[column as usize];
                    Posting {
                        hash: feature.hash,
                        answer: answer as u16,
                        weight: weight * feature.gain,
                    }
                })
            });
        postings.collect()
    }
}

fn solve<'w>(
    matrix: &Matrix,
    allowed: impl Fn(usize) -> Option<&'w Weights> + Sync,
) -> Vec<Weights> {
    let answers = (0..matrix.answers.len()).into_par_iter();
    answers
        .map_init(
            || Solver::new(matrix),
            |solver, a| solver.solve(a, allowed(a)),
        )
        .collect()
}
