//! Runs candidate blobs through core, on questions that they were not fitted to.

use hcnn::{Model, Ranking};
use rayon::prelude::*;

use crate::fit::{Example, Fitted, examples};
use crate::network::Network;

/// A network, what it was fitted to, and what it was not.
pub(super) struct Trial<'f> {
    pub(super) network: &'f Network,
    pub(super) training: Vec<&'f Example>,
    pub(super) held_out: Vec<&'f Example>,
}

/// Every answer's score is kept for every held-out question and candidate, so with very many
/// answers only some questions are measured.
const MAX_SCORES: usize = 2_000_000;

impl<'f> Trial<'f> {
    /// The trials of a fit; none when it had nothing to hold out.
    pub(super) fn all(fitted: &'f Fitted) -> Vec<Self> {
        let mut trials: Vec<Self> = (fitted.folds.iter())
            .map(|fold| {
                let [mut training, held_out] = examples::split(&fitted.questions, &fold.held_out);
                training.extend(&fitted.evidence);
                Self {
                    network: &fold.network,
                    training,
                    held_out,
                }
            })
            .collect();
        if !fitted.dev.is_empty() {
            trials.push(Self {
                held_out: fitted.dev.iter().collect(),
                ..Self::whole(fitted)
            });
        }
        let questions: usize = trials.iter().map(|trial| trial.held_out.len()).sum();
        let stride = questions.div_ceil((MAX_SCORES / fitted.answers.len()).max(400));
        for trial in &mut trials {
            trial.held_out = trial.held_out.iter().copied().step_by(stride).collect();
        }
        trials
    }

    /// The network that is exported, and everything that it was fitted to.
    pub(super) fn whole(fitted: &'f Fitted) -> Self {
        let training = fitted.questions.iter().chain(&fitted.evidence).collect();
        Self {
            network: &fitted.network,
            training,
            held_out: Vec::new(),
        }
    }
}

/// What core made of one held-out question.
#[derive(Clone, Debug)]
pub(crate) struct Scored {
    pub(crate) answer: Option<usize>,
    pub(crate) scores: Vec<f32>,
    pub(crate) known_share: f32,
}

/// Scores each trial's held-out questions with the blob that `blob` makes for its position.
pub(super) fn score(
    trials: &[Trial<'_>],
    blob: impl Fn(usize) -> Vec<u8> + Sync,
) -> Result<Vec<Scored>, hcnn::Error> {
    let by_trial = trials.par_iter().enumerate().map(|(position, trial)| {
        let blob = blob(position);
        let scored = |question: &&Example, ranking: Ranking<'_>| Scored {
            answer: question.answer,
            scores: ranking.guesses().map(|guess| guess.score).collect(),
            known_share: ranking.known_share(),
        };
        crate::run::each(
            &Model::from_bytes(&blob)?,
            &trial.held_out,
            |q| &q.text,
            scored,
        )
    });
    Ok(by_trial.collect::<Result<Vec<_>, _>>()?.concat())
}
