//! Runs core on the host. Every answer and accuracy that the trainer prints comes through here.

use hcnn::{Engine, Error, Model, Ranking};
use rayon::prelude::*;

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

/// What `read` makes of each question's ranking, on all cores.
pub fn each<Q: Sync, R: Send>(
    model: &Model<'_>,
    questions: &[Q],
    text: impl Fn(&Q) -> &str + Sync,
    read: impl Fn(&Q, Ranking<'_>) -> R + Sync,
) -> Result<Vec<R>, Error> {
    let ask = |runner: &mut Runner<'_>, question| {
        runner.ask(text(question).as_bytes(), |ranking| read(question, ranking))
    };
    questions
        .par_iter()
        .map_init(|| Runner::new(model, None), ask)
        .collect()
}
