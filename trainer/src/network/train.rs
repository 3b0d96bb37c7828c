//! Epochs of mini-batches, with early stopping.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::linear::rank_of;
use super::{Gradient, Network, Optimiser, Paragraph};

/// A question's rows and its answer, or `None` for a question to decline.
pub type Labelled = (Paragraph, Option<usize>);

/// How long and how fast to learn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schedule {
    /// The learning rate falls in a line to zero over this many epochs.
    pub epochs: usize,
    /// Stop here, where held-out questions said to, if that is before the end.
    pub last_epoch: usize,
    /// Stop after this many epochs with no gain on the held-out questions.
    pub patience: usize,
    /// Questions a step.
    pub batch: usize,
    /// The first learning rate.
    pub rate: f32,
}

/// A batch is cut into shards of this many questions whatever the number of threads, so that
/// sums are always taken in the same order.
const SHARD: usize = 8;

/// Runs one epoch over `items` in a random order, at a rate that falls from the first of `rates`
/// to the second. `add_loss` adds an item's gradient and returns its loss. Returns the mean loss.
pub fn descend<T: Sync>(
    network: &mut Network,
    optimiser: &mut Optimiser,
    items: &[T],
    (batch, rates): (usize, (f32, f32)),
    random: &mut fastrand::Rng,
    add_loss: impl Fn(&Network, &T, &mut fastrand::Rng, &mut Gradient) -> f32 + Sync,
) -> Result<f32> {
    let mut order: Vec<(&T, u64)> = items.iter().map(|item| (item, random.u64(..))).collect();
    order.sort_by_key(|&(_, seed)| seed);
    let mut gradients = vec![Gradient::new(network); batch.min(items.len()).div_ceil(SHARD)];
    let mut total = 0.0;
    for (step, questions) in order.chunks(batch).enumerate() {
        let shards = questions
            .par_chunks(SHARD)
            .zip(&mut gradients)
            .map(|(shard, gradient)| {
                gradient.clear();
                let losses = shard.iter().map(|&(item, seed)| {
                    add_loss(network, item, &mut fastrand::Rng::with_seed(seed), gradient)
                });
                losses.sum::<f32>()
            });
        let losses: Vec<f32> = shards.collect();
        total += f64::from(losses.iter().sum::<f32>());
        let rate = rates.0 + (rates.1 - rates.0) * (step * batch) as f32 / items.len() as f32;
        optimiser.step(
            network,
            &gradients[..losses.len()],
            1.0 / batch as f32,
            rate,
        );
    }
    ensure!(
        total.is_finite() && network.is_in_range(),
        "training diverged, so no model was written; lower --learning-rate"
    );
    Ok((total / items.len().max(1) as f64) as f32)
}

/// Trains on `items`, keeps the epoch that ranks `held_out` best, and returns its number.
/// `report` is told each epoch's number and mean loss.
pub fn train<T: Sync>(
    network: &mut Network,
    mut optimiser: Optimiser,
    (items, held_out): (&[T], &[Labelled]),
    schedule: &Schedule,
    random: &mut fastrand::Rng,
    add_loss: impl Fn(&Network, &T, &mut fastrand::Rng, &mut Gradient) -> f32 + Sync,
    report: impl Fn(usize, f32),
) -> Result<usize> {
    let rate = |epoch| schedule.rate * (1.0 - epoch as f32 / schedule.epochs as f32);
    let (mut best_epoch, mut best_rank, mut best) = (0, 0.0, None);
    for epoch in 1..=schedule.last_epoch.min(schedule.epochs) {
        let steps = (schedule.batch, (rate(epoch - 1), rate(epoch)));
        report(
            epoch,
            descend(network, &mut optimiser, items, steps, random, &add_loss)?,
        );
        let rank = reciprocal_ranks(network, held_out);
        // An epoch within noise of the best is preferred, since its rate has fallen further.
        if rank >= best_rank - noise(held_out.len()) {
            (best_epoch, best_rank) = (epoch, rank.max(best_rank));
            best =
                (!held_out.is_empty()).then(|| (network.vectors.clone(), network.layers.clone()));
        } else if epoch - best_epoch >= schedule.patience {
            break;
        }
    }
    if let Some(best) = best {
        (network.vectors, network.layers) = best;
    }
    Ok(best_epoch)
}

/// About how far [`reciprocal_ranks`] moves between epochs by chance.
fn noise(questions: usize) -> f32 {
    0.15 * (questions as f32).sqrt()
}

/// The sum of reciprocal ranks, which is steadier than accuracy.
fn reciprocal_ranks(network: &Network, questions: &[Labelled]) -> f32 {
    let ranks = questions.par_iter().filter_map(|(paragraph, answer)| {
        Some(1.0 / (1 + rank_of(&network.scores(paragraph), (*answer)?)) as f32)
    });
    ranks.collect::<Vec<_>>().iter().sum()
}
