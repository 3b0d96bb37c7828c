//! Runs core on the host. Every answer and accuracy that the trainer prints comes through here.

use hcnn::passages::{Signal, Trace};
use hcnn::{Engine, Error, Model, Ranking};
use rayon::prelude::*;

use crate::Progress;

/// A model and a workspace for it.
pub struct Runner<'m> {
    model: &'m Model<'m>,
    workspace: Vec<u32>,
    threshold: f32,
}

impl<'m> Runner<'m> {
    /// Uses the model's own threshold, unless one is given.
    pub fn new(model: &'m Model<'m>, threshold: Option<f32>) -> Self {
        let threshold = threshold.unwrap_or(model.threshold());
        Self {
            model,
            workspace: vec![0; model.workspace_words()],
            threshold,
        }
    }

    /// The model that it runs.
    pub fn model(&self) -> &'m Model<'m> {
        self.model
    }

    /// An engine that has read nothing yet.
    pub fn engine(&mut self) -> Result<Engine<'_>, Error> {
        let mut engine = Engine::new(self.model, &mut self.workspace)?;
        engine.set_threshold(self.threshold);
        Ok(engine)
    }

    /// What `read` makes of one question's ranking.
    pub fn ask<R>(
        &mut self,
        question: &[u8],
        read: impl FnOnce(Ranking<'_>) -> R,
    ) -> Result<R, Error> {
        let mut engine = self.engine()?;
        engine.push(question);
        Ok(read(engine.rank()))
    }
}

/// What `read` makes of an engine that has read each question, on all cores.
pub fn each<Q: AsRef<str> + Sync, R: Send>(
    blob: &[u8],
    questions: &[Q],
    progress: &Progress<'_>,
    read: impl Fn(&Q, &mut Engine<'_>) -> R + Sync,
) -> crate::Result<Vec<R>> {
    let model = Model::from_bytes(blob)?;
    let ask = |runner: &mut Runner<'_>, question: &Q| {
        progress.advance(1)?;
        let mut engine = runner.engine()?;
        engine.push(question.as_ref().as_bytes());
        Ok(read(question, &mut engine))
    };
    (questions
        .par_iter()
        .map_init(|| Runner::new(&model, None), ask))
    .collect()
}

/// What core measured of the answers that it considered for one question.
#[derive(Clone, Debug, Default)]
pub struct Shortlist {
    /// The passages that the first stage picked, or none when every answer is considered.
    pub candidates: Vec<usize>,
    /// A column for each signal of a passage model, or one of a classifier's scores.
    pub columns: Vec<Vec<f32>>,
    /// Each candidate's best-matching sentences.
    pub best_sentences: Vec<Vec<u32>>,
}

impl Shortlist {
    /// For the question that `engine` has read.
    pub fn new(engine: &mut Engine<'_>) -> Self {
        let mut list = Self::default();
        engine.trace(&mut |step| {
            if let Trace::Candidate(candidate) = step {
                list.candidates.push(candidate.passage);
                list.best_sentences.push(candidate.best_sentences.to_vec());
                list.columns.resize(candidate.signals.len(), Vec::new());
                let columns = list.columns.iter_mut().zip(candidate.signals);
                columns.for_each(|(column, signal)| column.push(*signal));
            }
        });
        if list.candidates.is_empty() {
            list.columns = vec![engine.rank().guesses().map(|guess| guess.score).collect()];
        }
        list
    }

    /// How many candidates BM25 alone puts above `passage`, if that is one. Of equals, the earlier wins.
    pub fn bm25_rank(&self, passage: usize) -> Option<usize> {
        let scores = self.columns.get(Signal::Bm25 as usize)?;
        let own = self.candidates.iter().position(|&own| own == passage)?;
        let is_above = |&(place, &score): &(usize, &f32)| (score, own) > (scores[own], place);
        Some(scores.iter().enumerate().filter(is_above).count())
    }

    /// Where `answer` is in the columns, if it was considered.
    pub fn place(&self, answer: usize) -> Option<usize> {
        let found = self.candidates.iter().position(|&own| own == answer);
        found.or(self.candidates.is_empty().then_some(answer))
    }
}
