//! Trains a student on the answers themselves, with the paper's pairwise and softmax losses.

use fastrand::Rng;

use super::projection::SHARPNESS;
use crate::content::{Example, Origin};
use crate::learn::descent::{Schedule, train};
use crate::learn::network::{Labelled, Network, Objective, Tensor, Training};
use crate::learn::{Checkpoint, Method};
use crate::maths::draws::{key, mix};
use crate::maths::similarity::{nearest, unit_columns};
use crate::{Progress, Result};

/// The learning rates of the words and of the entity vectors. One sheet has too little text to
/// improve the layers, so they stay as they are.
const RATES: [f32; 2] = [0.003, 0.03];

const WORD_DROPOUT: f32 = 0.5;

/// The pairwise loss's share, and its margin in logits.
const PAIRWISE: [f32; 2] = [0.1, 3.0];

/// The noisy copies that an answer's questions get between them.
const COPIES: f32 = 8.0;

/// A copy has at most this many of its text's words, and this many others.
const COPY_WORDS: [usize; 2] = [9, 2];

/// An answer's text gets at most one copy for this many words.
const WORDS_PER_COPY: u64 = 4;

/// How much of its nearness to other answers' texts an answer loses.
const HUB_DAMPING: f32 = 0.4;

/// The passes over the questions that [`refine`] makes.
pub(super) fn epochs(checkpoint: &Checkpoint) -> usize {
    // A teacher's student has already learnt the answers, and would forget its teacher.
    let usual = if checkpoint.options.is_taught() { 1 } else { 4 };
    checkpoint.options.epochs.unwrap_or(usual)
}

/// Moves the words and the entity vectors a little, so that `examples` get their answers.
pub(super) fn refine(
    network: Network,
    examples: &[Example],
    checkpoint: &Checkpoint,
    progress: &Progress<'_>,
) -> Result<Network> {
    let (options, reader) = (&checkpoint.options, network.lexicon.reader());
    let (mut items, mut variants) = (Vec::new(), Vec::new());
    let words = Vec::from_iter(
        examples
            .iter()
            .flat_map(|own| reader.text(&own.text).concat()),
    );
    let copies = (COPIES / checkpoint.content.questions_per_answer()) as u64;
    for own in examples {
        let paragraph = network.shape.arrange(reader.text(&own.text));
        let seed = key(&own.text);
        if !paragraph.is_empty() {
            let rows = paragraph.concat();
            // Few words say too little to be found in the middle of others.
            let copies = if own.origin == Origin::Text {
                copies.min(rows.len() as u64 / WORDS_PER_COPY)
            } else {
                copies
            };
            let seeds = (1..=copies).map(|copy| mix(seed ^ copy));
            variants
                .extend(seeds.map(|seed| (seed, (vec![variant(&rows, &words, seed)], own.answer))));
            items.push((seed, (paragraph, own.answer)));
        }
    }
    items.extend(variants);
    let mut rates = vec![RATES[0]; network.parameters.len()];
    rates[..network.vector_range(0).start].fill(0.0);
    rates[network.shape.range(Tensor::W5)].fill(RATES[1]);
    let epochs = epochs(checkpoint);
    let schedule = Schedule {
        method: options.optimiser.unwrap_or(Method::Adam),
        epochs,
        last_epoch: epochs,
        patience: epochs,
        batch: options.batch.unwrap_or(32),
        rate: options.learning_rate.map_or(1.0, |rate| rate / 0.01),
        seed: mix(options.seed()),
    };
    let objective = Objective {
        dropout: options.dropout.unwrap_or(0.0),
        word_dropout: options.word_dropout.unwrap_or(WORD_DROPOUT),
        smoothing: 0.0,
        learn_alpha: false,
        tied_pairwise: [options.alpha.unwrap_or(PAIRWISE[0]), PAIRWISE[1]],
    };
    let mut trainee = Training {
        network,
        objective,
        held_out: Vec::new(),
    };
    train(&mut trainee, rates, &items, &schedule, progress)?;
    damp_hubs(&mut trainee.network, &items);
    Ok(trainee.network)
}

/// A stretch of `rows`, with other `words` of the sheet put in. Those say nothing of the answer, and
/// the commonest are drawn most, so the network learns to look past the sheet's subject.
fn variant(rows: &[u32], words: &[u32], seed: u64) -> Vec<u32> {
    let (mut random, length) = (Rng::with_seed(seed), COPY_WORDS[0]);
    let start = random.u32(..=rows.len().saturating_sub(length) as u32) as usize;
    let mut variant = Vec::from_iter(rows[start..].iter().copied().take(length));
    for _ in 0..COPY_WORDS[1] {
        let word = words[random.u32(..words.len() as u32) as usize];
        variant.insert(random.u32(..=variant.len() as u32) as usize, word);
    }
    variant
}

/// Lowers the bias of an answer that lies near the texts of many others. A general one, such as
/// "What is X?", would otherwise win every question about X.
fn damp_hubs(network: &mut Network, items: &[(u64, Labelled)]) {
    let sample = Vec::from_iter(
        items
            .iter()
            .map(|own| &own.1)
            .step_by(items.len() / 2000 + 1),
    );
    let each = sample.iter().flat_map(|own| network.forward(&own.0).z);
    let texts = nalgebra::DMatrix::from_iterator(network.shape.z_length(), sample.len(), each);
    let count = (sample.len() / 20).max(3);
    let near = nearest(&unit_columns(network.entities()), &texts, 2 * count);
    let nearness = near.iter().enumerate().map(|(answer, near)| {
        let others = near
            .iter()
            .filter(|text| sample[text.0].1 != Some(answer))
            .take(count);
        others.map(|text| text.1).sum::<f32>() / count as f32
    });
    let nearness = Vec::from_iter(nearness);
    let mean = nearness.iter().sum::<f32>() / nearness.len() as f32;
    let bias = network.tensor_mut(Tensor::B5).iter_mut().zip(nearness);
    bias.for_each(|(bias, own)| *bias = HUB_DAMPING * SHARPNESS * (mean - own));
}
