//! The paper's start: skip-gram with a hierarchical softmax, for words and answers alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Network, Paragraph, Tensor};
use crate::maths::linear::{add_scaled, dot, tanh};
use crate::{Progress, Result};

/// A question's rows and its answer, or `None` for a question to decline.
pub type Labelled = (Paragraph, Option<usize>);

const FIRST_RATE: f32 = 0.05;

/// Words more frequent than this are sometimes left out, as in word2vec.
const COMMON: f32 = 1e-3;

/// A Huffman tree over the words, with a logistic choice at each fork.
struct Tree {
    /// For each word, then each fork: the fork above it, and whether it is the right child.
    parents: Vec<Option<(usize, bool)>>,
    words: usize,
    forks: Vec<f32>,
}

impl Tree {
    fn new(counts: &[u64], dimensions: usize) -> Self {
        let mut parents = vec![None; counts.len()];
        let mut heap: BinaryHeap<_> = counts.iter().copied().zip(0..).map(Reverse).collect();
        while let (Some(Reverse(left)), Some(Reverse(right))) = (heap.pop(), heap.pop()) {
            let fork = parents.len() - counts.len();
            (parents[left.1], parents[right.1]) = (Some((fork, false)), Some((fork, true)));
            heap.push(Reverse((left.0 + right.0, parents.len())));
            parents.push(None);
        }
        Self {
            parents,
            words: counts.len(),
            forks: vec![0.0; counts.len() * dimensions],
        }
    }

    fn path(&self, word: usize) -> impl Iterator<Item = (usize, bool)> {
        std::iter::successors(self.parents[word], |&(fork, _)| {
            self.parents[self.words + fork]
        })
    }

    /// One step towards `vector` predicting the word at the end of `path`.
    fn learn(&mut self, vector: &mut [f32], path: &[(usize, bool)], rate: f32, step: &mut [f32]) {
        step.fill(0.0);
        for &(fork, right) in path {
            let fork = &mut self.forks[fork * vector.len()..][..vector.len()];
            let chance = 0.5 + 0.5 * tanh(0.5 * dot(vector, fork));
            let error = rate * (f32::from(right) - chance);
            add_scaled(step, error, fork);
            add_scaled(fork, error, vector);
        }
        add_scaled(vector, 1.0, step);
    }
}

/// Sets X, and E if there is one. A word predicts those within `window` of it, and an answer
/// predicts the words of its questions.
pub fn start_from_skip_gram(
    network: &mut Network,
    questions: &[Labelled],
    (window, epochs): (usize, usize),
    seed: u64,
    progress: &Progress<'_>,
) -> Result<()> {
    let (d, mut random) = (network.shape.dimensions, fastrand::Rng::with_seed(seed));
    let counts: Vec<u64> = network
        .lexicon
        .entries
        .iter()
        .map(|e| e.frequency as u64)
        .collect();
    let common = COMMON * counts.iter().sum::<u64>() as f32;
    let mut tree = Tree::new(&counts, d);
    let mut entities = network.tensor(Tensor::E).to_vec();
    for x in network.vectors_mut().iter_mut().chain(&mut entities) {
        *x = (random.f32() - 0.5) / d as f32;
    }

    let mut order: Vec<&Labelled> = questions.iter().collect();
    let mut step = vec![0.0; d];
    for epoch in 0..epochs {
        order.sort_by_cached_key(|_| random.u64(..));
        for (done, (paragraph, answer)) in order.iter().enumerate() {
            progress.advance(0)?;
            let share = (epoch as f32 + done as f32 / order.len() as f32) / epochs as f32;
            let rate = FIRST_RATE * (1.0 - share);
            for sentence in paragraph {
                let mut words: Vec<usize> = sentence.iter().map(|&row| row as usize).collect();
                words.retain(|&word| random.f32() < (common / counts[word] as f32).sqrt());
                for (position, &word) in words.iter().enumerate() {
                    let path: Vec<_> = tree.path(word).collect();
                    let reach = random.u32(1..=window as u32) as usize;
                    let near =
                        position.saturating_sub(reach)..words.len().min(position + reach + 1);
                    for other in near.filter(|&other| other != position) {
                        let vector = &mut network.vectors_mut()[words[other] * d..][..d];
                        tree.learn(vector, &path, rate, &mut step);
                    }
                    if let Some(entity) = answer.and_then(|a| entities.get_mut(a * d..(a + 1) * d))
                    {
                        tree.learn(entity, &path, rate, &mut step);
                    }
                }
            }
        }
    }
    network.tensor_mut(Tensor::E).copy_from_slice(&entities);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_words_have_short_paths() {
        let tree = Tree::new(&[8, 4, 2, 1], 1);
        assert_eq!(
            [0, 1, 2, 3].map(|word| tree.path(word).count()),
            [1, 2, 3, 3]
        );
    }

    #[test]
    fn a_step_follows_the_gradient_of_the_paths_log_probability() {
        let mut tree = Tree::new(&[8, 4, 2, 1], 2);
        tree.forks = vec![0.3, -0.8, 0.5, 0.1, -0.4, 0.9, 0.0, 0.0];
        let path: Vec<_> = tree.path(2).collect();
        // The vector, then the forks.
        let log_probability = |all: &[f32]| -> f32 {
            let choices = path.iter().map(|&(fork, right)| {
                let score = dot(&all[..2], &all[2 + 2 * fork..][..2]);
                -(if right { -score } else { score }).exp().ln_1p()
            });
            choices.sum()
        };
        let mut vector = [0.7, -0.2];
        let before = [&vector[..], &tree.forks].concat();
        tree.learn(&mut vector, &path, 1.0, &mut [0.0; 2]);
        for (i, after) in vector.iter().chain(&tree.forks).enumerate() {
            let nudged = |by| {
                let mut all = before.clone();
                all[i] += by;
                log_probability(&all)
            };
            let slope = (nudged(0.01) - nudged(-0.01)) / 0.02;
            assert!((after - before[i] - slope).abs() < 1e-3, "parameter {i}");
        }
    }
}
