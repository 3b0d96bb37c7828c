//! What core measures of each candidate for a question.

use anyhow::{Context, Result};
use hcnn::Model;
use hcnn::passages::{Signal, Signals, Trace};
use rayon::prelude::*;

use crate::fit::Example;
use crate::network::linear::dot;
use crate::run::Runner;

/// A passage that the first stage picked.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) passage: usize,
    pub(super) signals: Signals,
    pub(super) best_sentences: Vec<u32>,
}

/// A question's candidates, in BM25's order.
#[derive(Clone, Debug)]
pub(super) struct Shortlist {
    /// The right passage, or `None` for a question to decline.
    pub(super) answer: Option<usize>,
    pub(super) candidates: Vec<Candidate>,
}

impl Shortlist {
    /// Where the right passage is among the candidates, if it was retrieved.
    pub(super) fn place(&self) -> Option<usize> {
        self.candidates
            .iter()
            .position(|candidate| Some(candidate.passage) == self.answer)
    }

    pub(super) fn scores(&self, weights: &Signals) -> Vec<f32> {
        self.candidates
            .iter()
            .map(|candidate| dot(&candidate.signals, weights))
            .collect()
    }

    /// What core gives as [`hcnn::Ranking::known_share`].
    pub(super) fn best_coverage(&self) -> f32 {
        let coverages = self
            .candidates
            .iter()
            .map(|c| c.signals[Signal::Coverage as usize]);
        coverages.fold(0.0, f32::max)
    }
}

/// Runs each of `questions` through `blob`, on all cores.
pub(super) fn shortlists(blob: &[u8], questions: &[&Example]) -> Result<Vec<Shortlist>> {
    let model =
        Model::from_bytes(blob).context("the weights are too large; lower --learning-rate")?;
    let shortlist = |runner: &mut Runner<'_>, question: &&Example| {
        let (mut engine, mut candidates) = (runner.engine()?, Vec::new());
        engine.push(question.text.as_bytes());
        engine.trace(&mut |step| {
            if let Trace::Candidate(candidate) = step {
                candidates.push(Candidate {
                    passage: candidate.passage,
                    signals: *candidate.signals,
                    best_sentences: candidate.best_sentences.to_vec(),
                });
            }
        });
        Ok(Shortlist {
            answer: question.answer,
            candidates,
        })
    };
    questions
        .par_iter()
        .map_init(|| Runner::new(&model, None), shortlist)
        .collect()
}
