//! Shrinks an index to a size, solving again after each cut.

use std::collections::HashMap;

use hcnn::format::Index;
use hcnn::text::Features;
use rayon::prelude::*;

use super::matrix::Matrix;
use super::svm::{Solution, Solver};
use crate::blob::index::{Posting, encoded_size};
use crate::content::Example;
use crate::{Progress, Result};

/// An index being learnt. It only ever shrinks.
pub struct LearntIndex {
    matrix: Matrix,
    /// By answer.
    solutions: Vec<Solution>,
}

impl LearntIndex {
    /// Learns from `examples` with no limit on size.
    pub fn new(
        examples: &[Example],
        (answers, features): (usize, Features),
        progress: &Progress<'_>,
    ) -> Result<Self> {
        let matrix = Matrix::new(examples, answers, features);
        let solutions = (0..answers)
            .into_par_iter()
            .map_init(
                || Solver::new(&matrix),
                |solver, answer| progress.advance(0).map(|()| solver.solve(answer)),
            )
            .collect::<Result<_>>()?;
        Ok(Self { matrix, solutions })
    }

    /// The bytes that its section's arrays take.
    pub fn size(&self) -> usize {
        let mut counts = vec![0; self.matrix.features.len()];
        self.solutions
            .iter()
            .flat_map(|solution| &solution.weights)
            .for_each(|&(column, _)| counts[column as usize] += 1);
        let entries = counts
            .iter()
            .map(|&count: &usize| count.div_ceil(Index::ENTRY_POSTINGS));
        encoded_size(entries.sum(), counts.iter().sum(), self.solutions.len())
    }

    /// Cuts it to at most `bytes`. Halving at a time lets the weights that stay take over from
    /// those that go.
    pub fn shrink(&mut self, bytes: usize, progress: &Progress<'_>) -> Result<()> {
        let mut size = self.size();
        while size > bytes.max(encoded_size(0, 0, 0)) {
            self.cut((size / 2).clamp(bytes, bytes.saturating_mul(4)));
            (self.solutions.par_iter_mut())
                .for_each_init(|| Solver::new(&self.matrix), Solver::solve_after_cut);
            size = self.size();
            progress.advance(0)?;
        }
        Ok(())
    }

    /// Keeps the postings that matter most, up to `bytes`.
    fn cut(&mut self, bytes: usize) {
        let ranked = self.ranked();
        let kept = count_within(
            ranked.iter().map(|own| own.0.hash),
            bytes,
            self.solutions.len(),
        );
        self.solutions
            .iter_mut()
            .for_each(|own| own.weights.clear());
        for (posting, column) in &ranked[..kept] {
            self.solutions[usize::from(posting.answer)]
                .weights
                .push((*column, 0.0));
        }
    }

    /// Its weights as core will add them, those that matter most first.
    pub fn postings(&self) -> Vec<Posting> {
        self.ranked().into_iter().map(|own| own.0).collect()
    }

    /// [`Self::postings`], each with its column.
    fn ranked(&self) -> Vec<(Posting, u32)> {
        let Matrix {
            tuning, features, ..
        } = &self.matrix;
        let texts = self.matrix.rows.len() as f32;
        let reach = Vec::from_iter(features.iter().map(|feature| {
            let rows = feature.rows.len() as f32;
            libm::powf(rows, tuning.reach) * feature.gain / (1.0 + tuning.time_cost * rows / texts)
        }));
        let mut ranked = Vec::new();
        for ((answer, solution), own) in (0..=u16::MAX)
            .zip(&self.solutions)
            .zip(&self.matrix.answers)
        {
            let usual = texts / self.solutions.len() as f32;
            let share = libm::powf(usual / own.len().max(1) as f32, tuning.balance);
            for &(column, weight) in &solution.weights {
                let worth = weight.abs() * reach[column as usize];
                let feature = &features[column as usize];
                let posting = Posting {
                    hash: feature.hash,
                    answer,
                    weight: weight * feature.gain * share,
                };
                ranked.push((std::cmp::Reverse(worth.to_bits()), posting, column));
            }
        }
        // A word's n-grams often tie, and their columns' order depends on other texts.
        ranked.par_sort_unstable_by_key(|(worth, own, _)| (*worth, own.hash, own.answer));
        ranked.into_iter().map(|own| (own.1, own.2)).collect()
    }
}

/// How many of the first postings fit in `bytes`, given their features' `hashes`.
pub(super) fn count_within(
    hashes: impl Iterator<Item = u32>,
    bytes: usize,
    answers: usize,
) -> usize {
    let (mut counts, mut entries) = (HashMap::<u32, usize>::new(), 0);
    let fitting = hashes.zip(1..).take_while(|&(hash, postings)| {
        let count = counts.entry(hash).or_default();
        entries += usize::from(count.is_multiple_of(Index::ENTRY_POSTINGS));
        *count += 1;
        encoded_size(entries, postings, answers) <= bytes
    });
    fitting.count()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const ANSWERS: usize = 60;

    /// Five texts an answer, whose words it shares with its neighbours.
    fn examples() -> Vec<Example> {
        let mut random = fastrand::Rng::with_seed(1);
        let example = |answer| {
            Example::question(
                Some(answer),
                [(); 6]
                    .map(|()| format!("w{}x", 3 * answer + random.usize(..12)))
                    .join(" "),
            )
        };
        (0..5 * ANSWERS).map(|row| row / 5).map(example).collect()
    }

    /// The weights by feature and answer, where `number` gives each answer's position.
    fn weights(
        examples: &[Example],
        number: impl Fn(usize) -> usize,
        bytes: usize,
    ) -> BTreeMap<(u32, usize), f32> {
        let renumber =
            |example: &Example| Example::question(example.answer.map(&number), &example.text);
        let examples: Vec<_> = examples.iter().map(renumber).collect();
        let features = Features {
            pairs: true,
            gram_lengths: 1 << 3,
        };
        let progress = Progress::new(&crate::Silent, "", 0);
        let mut index = LearntIndex::new(&examples, (ANSWERS, features), &progress).unwrap();
        index.shrink(bytes, &progress).unwrap();
        let postings = index.postings().into_iter();
        postings
            .map(|p| ((p.hash, number(p.answer.into())), p.weight))
            .collect()
    }

    #[test]
    fn the_order_of_texts_and_answers_changes_no_weight() {
        let mut shuffled = examples();
        fastrand::Rng::with_seed(2).shuffle(&mut shuffled);
        for bytes in [usize::MAX, 4096] {
            let reversed = weights(&shuffled, |answer| ANSWERS - 1 - answer, bytes);
            assert!(reversed == weights(&examples(), |answer| answer, bytes));
        }
    }

    #[test]
    fn an_unrelated_text_barely_moves_the_weights() {
        let mut more = examples();
        more.insert(0, Example::question(None, "are dogs allowed inside"));
        let [before, after] = [examples(), more].map(|e| weights(&e, |answer| answer, usize::MAX));
        let moved = before
            .iter()
            .map(|(key, old)| old - after.get(key).unwrap_or(&0.0));
        let moved: f32 = moved.map(|step| step * step).sum();
        let share = (moved / before.values().map(|old| old * old).sum::<f32>()).sqrt();
        assert!(share < 0.003, "{share}");
    }
}
