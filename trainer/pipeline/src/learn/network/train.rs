//! Starts and trains each fold's network, by the recipe and the options.

use rayon::prelude::*;

use super::loss::{Objective, add_loss};
use super::{Labelled, Lexicon, Network, Shape, Tensor, start_from_skip_gram};
use crate::content::folds::MIN_HELD_OUT;
use crate::content::{Example, answerable};
use crate::learn::descent::{Schedule, Trainee, train};
use crate::learn::optimiser::Gradient;
use crate::learn::scorer::{Fitting, Learnt};
use crate::learn::{Architecture, Checkpoint, Method};
use crate::maths::draws::{key, mix};
use crate::maths::idf::{Smoothing, document_frequencies, idf};
use crate::maths::linear::rank_of;
use crate::words::sentences;
use crate::{Progress, Result, require};

/// The paper's ht is the longest paragraph; each sentence of it costs the device d·k words of RAM.
const MAX_SENTENCE_WINDOW: usize = 8;

/// A small set gets more epochs, so that it has at least this many steps.
const MIN_STEPS: usize = 1500;

/// The loss is linear in α, so a learnt α would run to an end and switch one loss off.
const ALPHA_BOUNDS: (f32, f32) = (0.1, 0.9);

/// The options, with the recipe's choice for each that was not given.
fn settle(checkpoint: &Checkpoint) -> (Shape, Objective, Schedule) {
    let (options, content) = (&checkpoint.options, &checkpoint.content);
    let is_paper = options.is_paper();
    let count = |default, paper| if is_paper { paper } else { default };
    let number = |default, paper| if is_paper { paper } else { default };
    let lengths = content.questions.iter().map(|q| sentences(&q.text).len());
    let longest = lengths.max().unwrap_or(1).clamp(1, MAX_SENTENCE_WINDOW);
    let word_window = options.word_window.unwrap_or(3);
    let dimensions =
        (options.dimensions).unwrap_or(count(if options.is_taught() { 64 } else { 32 }, 100));
    let shape = Shape {
        architecture: options.architecture.unwrap_or(Architecture::HcnnE),
        dimensions,
        wide_filters: 0,
        entity_dimensions: dimensions,
        filters: options.filters.unwrap_or(1),
        word_window,
        padding: count((word_window - 1) / 2, 0),
        sentence_window: options.sentence_window.unwrap_or(count(1, longest)),
        unit_length: !is_paper,
        side_losses: is_paper || options.alpha.is_some(),
        answers: checkpoint.outputs(),
    };
    let objective = Objective {
        dropout: options.dropout.unwrap_or(number(0.0, 0.5)),
        word_dropout: options.word_dropout.unwrap_or(number(0.65, 0.0)),
        smoothing: number(0.03, 0.0),
        learn_alpha: options.alpha.is_none(),
        tied_pairwise: [0.0; 2],
    };
    let batch = options.batch.unwrap_or(32);
    let method = options.optimiser.unwrap_or(Method::Adam);
    let enough = MIN_STEPS.div_ceil(content.questions.len().div_ceil(batch).max(1));
    let epochs = options.epochs.unwrap_or(enough.clamp(count(12, 30), 200));
    let rate = match method {
        Method::Sgd => 0.1,
        // Long steps over the many epochs of a small set would magnify any edit to it.
        Method::Adam => number(0.02_f32.min(0.5 / enough.min(200) as f32), 0.01),
    };
    let schedule = Schedule {
        method,
        epochs,
        last_epoch: epochs,
        patience: options.patience.unwrap_or(epochs.div_ceil(3)),
        batch,
        rate: options.learning_rate.unwrap_or(rate),
        seed: mix(options.seed()),
    };
    (shape, objective, schedule)
}

/// Trains every fold's network. A teacher's `student` gives a fold its words and their first vectors.
pub(in crate::learn) fn train_all(
    fitting: &Fitting<'_>,
    student: &(dyn Fn(usize) -> Result<Option<Network>> + Sync),
) -> Result<Learnt> {
    let (checkpoint, observer) = (fitting.checkpoint, fitting.observer);
    let (options, content, whole) = (&checkpoint.options, &checkpoint.content, checkpoint.whole());
    let (shape, objective, schedule) = settle(checkpoint);

    let answer_keys = content.answers.iter().map(|a| key(&a.label));
    let answer_keys = Vec::from_iter(answer_keys.chain(0..checkpoint.rows as u64));
    let progress = Progress::new(
        observer,
        "fitting the network",
        (whole + 1) * schedule.epochs,
    );

    let learn = |fold: usize, last_epoch| {
        let examples = checkpoint.examples(fold);
        let student = student(fold)?;
        let lexicon = match &student {
            Some(student) => student.lexicon.clone(),
            None => Lexicon::of_words(
                examples.iter().map(|e| &*e.text),
                options.min_count.unwrap_or(1),
            ),
        };
        let reader = lexicon.reader();
        let label = |example: &Example| {
            let paragraph = shape.arrange(reader.text(&example.text));
            (!paragraph.is_empty()).then(|| (key(&example.text), (paragraph, example.answer)))
        };
        let (keys, items): (Vec<_>, Vec<_>) = examples.iter().filter_map(label).unzip();
        require!(
            !items.is_empty(),
            Input,
            "no word occurs often enough; lower --min-count"
        );
        let mut held_out = checkpoint.held_out(fold);
        held_out.retain(|_| fold < whole || answerable(&content.dev) >= MIN_HELD_OUT);
        let held_out = held_out
            .iter()
            .filter_map(|question| Some(label(question)?.1))
            .collect();

        let mut network = Network::new(shape, lexicon, 0.1, &answer_keys, schedule.seed);
        let mut rates = vec![1.0; network.parameters.len()];
        if !options.is_paper() {
            // The layers that all words share would otherwise outrun the words.
            rates.fill(0.1);
            rates[shape.range(Tensor::W5)].fill(1.0);
            favour_rare_words(&mut network, &mut rates, &items);
        }
        let skip_gram = options
            .skip_gram_epochs
            .or(options.is_paper().then_some(10));
        if let Some(student) = student {
            network.vectors_mut().copy_from_slice(student.vectors());
        } else if let Some(epochs @ 1..) = skip_gram {
            let sizes = (options.skip_gram_window.unwrap_or(5), epochs);
            start_from_skip_gram(&mut network, &items, sizes, schedule.seed, &progress)?;
        }
        if let Some(alpha) = options.alpha {
            network.tensor_mut(Tensor::Alpha).fill(alpha);
        }
        let mut trainee = Training {
            network,
            objective,
            held_out,
        };
        let items: Vec<_> = keys.into_iter().zip(items).collect();
        let epochs = train(
            &mut trainee,
            rates,
            &items,
            &Schedule {
                last_epoch,
                ..schedule
            },
            &progress,
        )?;
        Ok((trainee.network.to_record(), epochs))
    };
    let folds = (0..whole)
        .into_par_iter()
        .map(|fold| learn(fold, schedule.epochs));
    let (mut records, mut epochs): (Vec<_>, Vec<usize>) = folds.collect::<Result<_>>()?;
    epochs.sort_unstable();
    records.push(learn(whole, *epochs.get(whole / 2).unwrap_or(&schedule.epochs))?.0);
    Ok(Some(("network".into(), records)))
}

/// Scales each word's start and steps by a root of its inverse document frequency. Under Adam
/// that equals scaling the word itself, and the device needs no weights for it.
fn favour_rare_words(network: &mut Network, rates: &mut [f32], items: &[Labelled]) {
    let frequencies = document_frequencies(items.iter().map(|item| item.0.concat()));
    let rarity = |frequency| idf(frequency, items.len(), Smoothing::AddOne);
    for row in 0..network.lexicon.entries.len() {
        let frequency = *frequencies.get(&(row as u32)).unwrap_or(&1);
        let rate = libm::powf(rarity(frequency) / rarity(1), 0.3);
        let vector = network.vector_range(row);
        rates[vector.clone()].fill(rate);
        network.parameters[vector]
            .iter_mut()
            .for_each(|x| *x *= rate);
    }
}

/// A network that learns from questions and their answers.
pub(crate) struct Training {
    pub(crate) network: Network,
    pub(crate) objective: Objective,
    pub(crate) held_out: Vec<Labelled>,
}

impl Trainee<Labelled> for Training {
    fn parameters(&mut self) -> &mut Vec<f32> {
        &mut self.network.parameters
    }

    fn add_loss(
        &self,
        (paragraph, answer): &Labelled,
        seeds: [u64; 2],
        gradient: &mut Gradient,
    ) -> f32 {
        add_loss(
            &self.network,
            &self.objective,
            (paragraph, *answer),
            seeds,
            gradient,
        )
    }

    fn constrain(&mut self) {
        if let ([alpha], true) = (
            self.network.tensor_mut(Tensor::Alpha),
            self.objective.learn_alpha,
        ) {
            *alpha = alpha.clamp(ALPHA_BOUNDS.0, ALPHA_BOUNDS.1);
        }
    }

    /// The sum of reciprocal ranks, which is steadier than accuracy.
    fn held_out(&self) -> Option<(f32, f32)> {
        let ranks = self.held_out.par_iter().filter_map(|(paragraph, answer)| {
            Some(1.0 / (1 + rank_of(&self.network.scores(paragraph), (*answer)?)) as f32)
        });
        let ranks: Vec<f32> = ranks.collect();
        (!ranks.is_empty()).then(|| (ranks.iter().sum(), 0.15 * (ranks.len() as f32).sqrt()))
    }
}
