//! Starts and trains one network.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstream::eprintln;
use anyhow::Result;

use super::options::Settings;
use super::{Example, Recipe};
use crate::network::{
    Labelled, Lexicon, Network, Optimiser, Schedule, Tensor, add_loss, start_from_skip_gram, train,
};

/// What the networks of one fit share.
pub(super) struct Learner<'a> {
    settings: &'a Settings,
    evidence: &'a [Example],
    seed: u64,
    all_epochs: usize,
    /// The epochs done, and when that was last said.
    progress: Mutex<(usize, Instant)>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        evidence: &'a [Example],
        seed: u64,
        networks: usize,
    ) -> Self {
        let all_epochs = networks * settings.schedule.epochs;
        Self {
            settings,
            evidence,
            seed,
            all_epochs,
            progress: Mutex::new((0, Instant::now())),
        }
    }

    /// Returns the network, and the epoch that it stopped at. A teacher's `student` gives it its
    /// words and their first vectors.
    pub(super) fn learn(
        &self,
        student: Option<Network>,
        questions: &[&Example],
        held_out: &[&Example],
        last_epoch: Option<usize>,
    ) -> Result<(Network, usize)> {
        let settings = self.settings;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let examples: Vec<&Example> = questions.iter().copied().chain(self.evidence).collect();
        let lexicon = match &student {
            Some(student) => student.lexicon.clone(),
            None => Lexicon::of_words(examples.iter().map(|e| &*e.text), settings.min_count),
        };
        let read = lexicon.reader();
        let label = |examples: &[&Example]| -> Vec<Labelled> {
            let labelled = examples
                .iter()
                .map(|example| (settings.shape.arrange(read(&example.text)), example.answer));
            labelled
                .filter(|(paragraph, _)| !paragraph.is_empty())
                .collect()
        };
        let (items, held_out) = (label(&examples), label(held_out));
        anyhow::ensure!(
            !items.is_empty(),
            "no word occurs often enough; lower --min-count"
        );

        let mut network = Network::new(settings.shape, lexicon, 0.1, &mut random);
        let mut optimiser = Optimiser::new(settings.optimiser, &network);
        if settings.recipe == Recipe::Default {
            favour_rare_words(&mut network, &mut optimiser, &items);
            // The layers that all words share would otherwise outrun the words.
            optimiser.tensor_rates.fill(0.1);
            optimiser.tensor_rates[Tensor::W5 as usize] = 1.0;
        }
        if let Some(student) = student {
            network.vectors = student.vectors;
        } else if settings.skip_gram.1 > 0 {
            start_from_skip_gram(&mut network, &items, settings.skip_gram, &mut random);
        }
        if let Some(alpha) = settings.alpha {
            network.tensor_mut(Tensor::Alpha).fill(alpha);
            optimiser.tensor_rates[Tensor::Alpha as usize] = 0.0;
        }

        let last_epoch = last_epoch.unwrap_or(settings.schedule.epochs);
        let epochs = train(
            &mut network,
            optimiser,
            (&items, &held_out),
            &Schedule {
                last_epoch,
                ..settings.schedule
            },
            &mut random,
            |network, (paragraph, answer), random, gradient| {
                add_loss(
                    network,
                    &settings.objective,
                    (paragraph, *answer),
                    random,
                    gradient,
                )
            },
            |_, loss| self.report(loss),
        )?;
        Ok((network, epochs))
    }

    fn report(&self, loss: f32) {
        let Ok(mut progress) = self.progress.lock() else {
            return;
        };
        progress.0 += 1;
        if progress.1.elapsed() > Duration::from_secs(1) {
            eprintln!(
                "epoch {} of at most {}, loss {loss:.3}",
                progress.0, self.all_epochs
            );
            progress.1 = Instant::now();
        }
    }
}

/// Scales each word's start and steps by a root of its inverse document frequency. Under Adam
/// that equals scaling the word itself, and the device needs no weights for it.
fn favour_rare_words(network: &mut Network, optimiser: &mut Optimiser, items: &[Labelled]) {
    let mut questions_with = vec![0.0_f32; optimiser.row_rates.len()];
    for (paragraph, _) in items {
        let mut rows = paragraph.concat();
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter()
            .for_each(|row| questions_with[row as usize] += 1.0);
    }
    let all = items.len() as f32 + 1.0;
    let vectors = network.vectors.chunks_exact_mut(network.shape.dimensions);
    for ((vector, rate), count) in vectors.zip(&mut optimiser.row_rates).zip(questions_with) {
        *rate = libm::powf(libm::logf(all / count.max(1.0)) / libm::logf(all), 0.3);
        vector.iter_mut().for_each(|x| *x *= *rate);
    }
}
