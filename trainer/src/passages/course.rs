//! Turns questions into lessons for the recursive network, once for all the folds.

use std::sync::atomic::{AtomicUsize, Ordering};

use anstream::eprintln;
use anyhow::Result;
use hcnn::passages::{MAX_WORDS, Signal};

use super::assemble::{Assembler, Vectors};
use super::network::{Lesson, Network, Rival, Schedule, Sentence, train};
use super::shortlist::{Shortlist, shortlists};
use super::{Passage, join, stems};
use crate::fit::{Example, FitOptions, Negatives, Recipe};
use crate::network::Method;

/// With more, the words' vectors learn the training questions by heart.
const EPOCHS: usize = 2;

/// An epoch of fewer questions is over too soon to report.
const QUIET_BELOW: usize = 1000;

/// A network's start, and what it learns from.
pub(super) struct Course {
    start: Network,
    /// Each with its question's position.
    lessons: Vec<(usize, Lesson)>,
    passages: Vec<Vec<Sentence>>,
    schedule: Schedule,
    epochs_done: AtomicUsize,
    all_epochs: usize,
}

impl Course {
    /// `networks` is how many will take the course, for the reports of progress.
    pub(super) fn prepare(
        start: Network,
        passages: &[Passage],
        questions: &[Example],
        options: &FitOptions,
        networks: usize,
    ) -> Result<Self> {
        // The questions are not searched here, or each would find itself.
        let blob = Assembler::new(passages, &[]).probe(Vectors::default());
        let lists = shortlists(&blob, &questions.iter().collect::<Vec<_>>())?;
        let is_paper = options.recipe == Some(Recipe::Paper);
        let others = if is_paper {
            Default::default()
        } else {
            join::fit(&lists, &[Signal::Recursive])
        };

        let (read, mut random) = (start.reader(), fastrand::Rng::with_seed(options.seed()));
        let mut lessons = Vec::new();
        for (position, (question, list)) in questions.iter().zip(&lists).enumerate() {
            let rivals = match options.negatives.unwrap_or_default() {
                // Alone, the network gains from the questions whose passage BM25 missed.
                Negatives::FirstStage if is_paper && list.place().is_none() => {
                    drawn(list, passages.len(), &mut random)
                }
                Negatives::FirstStage => retrieved(list, &list.scores(&others), start.sentences),
                Negatives::Random => drawn(list, passages.len(), &mut random),
            };
            let mut words = 0;
            let mut question = read(&stems(&question.text));
            question.retain(|sentence| {
                words += sentence.len();
                words <= MAX_WORDS
            });
            if let Some((rivals, right)) = rivals.filter(|_| !question.is_empty()) {
                lessons.push((
                    position,
                    Lesson {
                        question,
                        rivals,
                        right,
                    },
                ));
            }
        }

        let method = options.optimiser.unwrap_or(Method::Adam);
        let usual_rate = match method {
            Method::Sgd => 0.3,
            Method::Adam if is_paper => 0.007,
            Method::Adam => 0.012,
        };
        let schedule = Schedule {
            method,
            epochs: options.epochs.unwrap_or(EPOCHS),
            batch: options.batch.unwrap_or(32),
            rate: options.learning_rate.unwrap_or(usual_rate),
            seed: random.u64(..),
        };
        Ok(Self {
            lessons,
            passages: passages
                .iter()
                .map(|passage| read(&passage.sentences()))
                .collect(),
            start,
            schedule,
            epochs_done: AtomicUsize::new(0),
            all_epochs: networks * schedule.epochs,
        })
    }

    /// A network that has learnt from all the questions but those at the positions `held_out`.
    pub(super) fn learn(&self, held_out: &[usize]) -> Result<Network> {
        let kept = self
            .lessons
            .iter()
            .filter(|(position, _)| held_out.binary_search(position).is_err());
        let lessons: Vec<&Lesson> = kept.map(|(_, lesson)| lesson).collect();
        let mut network = self.start.clone();
        train(
            &mut network,
            (&lessons, &self.passages),
            self.schedule,
            |loss| {
                let done = self.epochs_done.fetch_add(1, Ordering::Relaxed) + 1;
                if lessons.len() >= QUIET_BELOW {
                    eprintln!("epoch {done} of {}, loss {loss:.3}", self.all_epochs);
                }
            },
        )?;
        Ok(network)
    }
}

/// The candidates and the place of the right one. A passage that was not retrieved is never added,
/// as it would teach that the passage with the fewest matches is right.
fn retrieved(
    list: &Shortlist,
    offsets: &[f32],
    sentences: Option<u8>,
) -> Option<(Vec<Rival>, usize)> {
    let rivals = list
        .candidates
        .iter()
        .zip(offsets)
        .map(|(candidate, &offset)| Rival {
            passage: candidate.passage,
            sentences: sentences.map(|count| {
                candidate
                    .best_sentences
                    .iter()
                    .take(count.into())
                    .copied()
                    .collect()
            }),
            offset,
        });
    Some((rivals.collect(), list.place()?))
}

/// The right passage, first, and others at random.
fn drawn(
    list: &Shortlist,
    passages: usize,
    random: &mut fastrand::Rng,
) -> Option<(Vec<Rival>, usize)> {
    let right = list.answer?;
    let others = (1..list.candidates.len())
        .map(|_| (right + random.u32(1..passages as u32) as usize) % passages);
    let rivals = [right].into_iter().chain(others).map(|passage| Rival {
        passage,
        sentences: None,
        offset: 0.0,
    });
    Some((rivals.collect(), 0))
}
