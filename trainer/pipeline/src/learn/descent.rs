//! Epochs of mini-batches with early stopping, for either network.

use hcnn::format::in_range;
use rayon::prelude::*;

use super::optimiser::{Gradient, Method, Optimiser};
use crate::maths::draws::mix;
use crate::{Error, Progress, Result};

/// How long and how fast to learn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub(super) method: Method,
    /// The learning rate falls in a line to zero over this many epochs.
    pub(super) epochs: usize,
    /// Stop here, where held-out questions said to, if that is before the end.
    pub(super) last_epoch: usize,
    /// Stop after this many epochs with no gain on the held-out questions.
    pub(super) patience: usize,
    /// Questions a step, on average.
    pub(super) batch: usize,
    /// The first learning rate.
    pub(super) rate: f32,
    pub(super) seed: u64,
}

/// A network, and the loss that it learns by.
pub(super) trait Trainee<Item>: Sync {
    fn parameters(&mut self) -> &mut Vec<f32>;

    /// Adds an item's gradient, and returns its loss. `seeds` are the item's own and its batch's.
    fn add_loss(&self, item: &Item, seeds: [u64; 2], gradient: &mut Gradient) -> f32;

    /// Brings parameters back within their bounds after a step.
    fn constrain(&mut self) {}

    /// How well it ranks held-out questions, and how far that moves between epochs by chance.
    fn held_out(&self) -> Option<(f32, f32)> {
        None
    }
}

/// A batch is cut into this many shards whatever the number of threads, so that sums are always
/// taken in the same order.
const SHARDS: usize = 4;

/// Trains, keeps the epoch that does best on the held-out questions, and returns its number.
///
/// `rates` multiply each parameter's learning rate. An item's batch and dropout follow from the key
/// beside it, so that one more item disturbs the others little.
pub(super) fn train<Item: Sync, T: Trainee<Item>>(
    trainee: &mut T,
    rates: Vec<f32>,
    items: &[(u64, Item)],
    schedule: &Schedule,
    progress: &Progress<'_>,
) -> Result<usize> {
    let mut gradients: Vec<_> = (0..SHARDS).map(|_| Gradient::for_rates(&rates)).collect();
    let mut scrap = Gradient::new(rates.len());
    let mut optimiser = Optimiser::new(schedule.method, rates);
    let mut sample_loss = |trainee: &T| {
        let sample = items.iter().step_by(items.len() / 32 + 1);
        let losses = sample.map(|(key, item)| trainee.add_loss(item, [*key, 0], &mut scrap));
        losses.sum::<f32>()
    };
    let untrained_loss = sample_loss(trainee);
    let steps = items.len().div_ceil(schedule.batch) as u64;
    let step_of = |seed: u64| ((seed >> 32) * steps) >> 32;
    let (mut best_epoch, mut best_score, mut best) = (0, 0.0_f32, None);
    for epoch in 1..=schedule.last_epoch {
        let salt = mix(schedule.seed ^ mix(epoch as u64));
        let mut order: Vec<_> = items
            .iter()
            .map(|(key, item)| (mix(key ^ salt), item))
            .collect();
        order.sort_by_key(|&(seed, _)| seed);
        for batch in order.chunk_by(|a, b| step_of(a.0) == step_of(b.0)) {
            let step = step_of(batch[0].0);
            let shards = batch.par_chunks(batch.len().div_ceil(SHARDS));
            shards.zip(&mut gradients).for_each(|(shard, gradient)| {
                for &(seed, item) in shard {
                    trainee.add_loss(item, [seed, mix(salt ^ step)], gradient);
                }
            });
            let done = (epoch - 1) as f32 + step as f32 / steps as f32;
            let rate = schedule.rate * (1.0 - done / schedule.epochs as f32);
            optimiser.step(
                trainee.parameters(),
                &mut gradients,
                1.0 / schedule.batch as f32,
                rate,
            );
            trainee.constrain();
            progress.advance(0)?;
        }
        progress.advance(1)?;
        if !trainee.parameters().iter().all(|&x| in_range(x)) {
            return Err(Error::Diverged);
        }
        match trainee.held_out() {
            None => best_epoch = epoch,
            // An epoch within noise of the best is preferred, since its rate has fallen further.
            Some((score, noise)) if score >= best_score - noise => {
                (best_epoch, best_score) = (epoch, score.max(best_score));
                best = Some(trainee.parameters().clone());
            }
            Some(_) if epoch - best_epoch >= schedule.patience => break,
            Some(_) => {}
        }
    }
    if let Some(best) = best {
        *trainee.parameters() = best;
    }
    // Too high a rate can also leave numbers in range, with a loss far above that of knowing nothing.
    if sample_loss(trainee) > untrained_loss + items.len().min(32) as f32 {
        return Err(Error::Diverged);
    }
    Ok(best_epoch)
}
