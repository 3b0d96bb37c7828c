//! What visitors would get at other thresholds than the model's own.

use hcnn::Engine;

use super::{Figures, Outcome, choices};
use crate::{Observer, Progress, Result, run};

/// Questions that core has decided at a range of thresholds.
pub struct Sweep<'d> {
    thresholds: Vec<f32>,
    /// How many of the thresholds each is answered at, and its outcome at the rest.
    questions: Vec<(usize, Outcome<'d>)>,
}

impl<'d> Sweep<'d> {
    /// `thresholds` must rise.
    pub fn new(thresholds: Vec<f32>) -> Self {
        Self {
            thresholds,
            questions: Vec::new(),
        }
    }

    /// Asks `blob` the questions of its `outcomes` again, to find where it stops answering each.
    pub fn add(
        &mut self,
        blob: &[u8],
        outcomes: &[Outcome<'d>],
        observer: &dyn Observer,
    ) -> Result<()> {
        let ask = |outcome: &Outcome<'d>, engine: &mut Engine<'_>| {
            let mut refused = Outcome {
                declined: true,
                ..outcome.clone()
            };
            let answered = self.thresholds.partition_point(|&threshold| {
                engine.set_threshold(threshold);
                let ranking = engine.rank();
                if ranking.answer().is_none() {
                    refused.choices = choices(&ranking);
                }
                ranking.answer().is_some()
            });
            (answered, refused)
        };
        let progress = Progress::new(observer, "trying other thresholds", outcomes.len());
        let asked = run::each(blob, outcomes, &progress, ask)?;
        self.questions.extend(asked);
        Ok(())
    }

    /// Each threshold, and the figures at it.
    pub fn figures(&self) -> Vec<(f32, Figures)> {
        let at = |step: usize| {
            let outcome = |(answered, refused): &(usize, Outcome<'d>)| {
                let mut outcome = refused.clone();
                if step < *answered {
                    (outcome.declined, outcome.choices) = (false, Vec::new());
                }
                outcome
            };
            Figures::new(&Vec::from_iter(self.questions.iter().map(outcome)))
        };
        self.thresholds.iter().copied().zip((0..).map(at)).collect()
    }
}

impl AsRef<str> for Outcome<'_> {
    fn as_ref(&self) -> &str {
        &self.question.text
    }
}
