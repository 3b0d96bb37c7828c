//! Epochs of mini-batches over questions and their candidates.

use anyhow::{Result, ensure};
use hcnn::format::in_range;
use rayon::prelude::*;

use super::pass::{Gradient, add_loss};
use super::{Network, Sentence};
use crate::network::linear::add_scaled;
use crate::network::{Method, Moments};

/// The two layers' learning rates, as multiples of the leaves'.
const COMPOSE_RATE: f32 = 0.1;
const LOGISTIC_RATE: f32 = 1.5;

/// A passage that competes for a question.
#[derive(Clone, Debug)]
pub struct Rival {
    pub passage: usize,
    /// The numbers of the sentences to compare; `None` for all.
    pub sentences: Option<Vec<u32>>,
    /// What the other signals give it, so that the network learns only what they miss.
    pub offset: f32,
}

/// One question to learn from.
#[derive(Clone, Debug)]
pub struct Lesson {
    pub question: Vec<Sentence>,
    pub rivals: Vec<Rival>,
    /// The place of the right passage in `rivals`.
    pub right: usize,
}

/// How long and how fast to learn. The rate falls in a line to zero.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub method: Method,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    pub seed: u64,
}

impl Lesson {
    fn gradient(&self, network: &Network, passages: &[Vec<Sentence>]) -> (Gradient, f32) {
        let compared = self.rivals.iter().map(|rival| {
            let all = &passages[rival.passage];
            let sentences = match &rival.sentences {
                Some(numbers) => numbers
                    .iter()
                    .map(|&number| &all[number as usize])
                    .collect(),
                None => all.iter().collect(),
            };
            (sentences, rival.offset)
        });
        let (compared, mut gradient) = (compared.collect::<Vec<_>>(), Gradient::new(network));
        let loss = add_loss(
            network,
            &self.question,
            (&compared, self.right),
            &mut gradient,
        );
        (gradient, loss)
    }
}

/// Trains on `lessons`, and tells `report` each epoch's mean loss. Gradients are added
/// in the lessons' order, so the result does not depend on the threads.
pub fn train(
    network: &mut Network,
    (lessons, passages): (&[&Lesson], &[Vec<Sentence>]),
    schedule: Schedule,
    report: impl Fn(f32),
) -> Result<()> {
    let Schedule {
        method,
        epochs,
        batch,
        ..
    } = schedule;
    let (d, steps) = (network.dimensions, epochs * lessons.len().div_ceil(batch));
    let [mut layers, mut leaves] =
        [&network.layers, &network.leaves].map(|x| Moments::new(x.len()));
    let (mut random, mut order, mut step) =
        (fastrand::Rng::with_seed(schedule.seed), lessons.to_vec(), 0);
    for _ in 0..epochs {
        order.sort_by_cached_key(|_| random.u64(..));
        let mut total = 0.0;
        for lessons in order.chunks(batch) {
            let gradients: Vec<_> = lessons
                .par_iter()
                .map(|lesson| lesson.gradient(network, passages))
                .collect();
            let (mut rows, share) = (Vec::new(), 1.0 / batch as f32);
            for (gradient, loss) in gradients {
                total += f64::from(loss);
                add_scaled(&mut layers.gradient, share, &gradient.layers);
                for (&row, vector) in gradient.rows.iter().zip(gradient.leaves.chunks_exact(d)) {
                    add_scaled(&mut leaves.gradient[row as usize * d..], share, vector);
                }
                rows.extend(gradient.rows);
            }
            rows.sort_unstable();
            rows.dedup();

            let rate =
                schedule.rate * (1.0 - step as f32 / steps as f32) * method.warm_up(step + 1);
            let (compose, logistic) = network.layers.split_at_mut(2 * d * d + d);
            layers.step(method, rate * COMPOSE_RATE, 0, compose);
            layers.step(method, rate * LOGISTIC_RATE, compose.len(), logistic);
            for start in rows.into_iter().map(|row| row as usize * d) {
                leaves.step(method, rate, start, &mut network.leaves[start..][..d]);
            }
            step += 1;
        }
        ensure!(
            total.is_finite()
                && network
                    .layers
                    .iter()
                    .chain(&network.leaves)
                    .all(|&x| in_range(x)),
            "training diverged, so no model was written; lower --learning-rate or use --optimiser adam"
        );
        report((total / lessons.len().max(1) as f64) as f32);
    }
    Ok(())
}
