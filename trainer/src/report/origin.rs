//! The checkpoint that a model was exported from.

use std::path::Path;

use anstream::eprintln;
use anyhow::{Result, bail, ensure};
use hcnn::Model;

use crate::checkpoint::Checkpoint;
use crate::data::{Dataset, Place, Question};
use crate::eval::offered;
use crate::fit::{Example, FitOptions, Fitted};
use crate::terminal::plain;

/// A checkpoint with the same answers as some model.
#[derive(Debug)]
pub struct Origin {
    /// Its path, safe to print.
    pub name: String,
    pub(super) fitted: Fitted,
}

impl Origin {
    /// The checkpoint at `path`, which must have the answers of `model`.
    pub fn load(path: &Path, model: &Model<'_>) -> Result<Self> {
        let name = plain(&path.to_string_lossy());
        let Checkpoint::Answers(fitted) = Checkpoint::load(path)? else {
            bail!("{name} is of passages, which are measured only on a test file");
        };
        let labels = fitted.answers.iter().map(|answer| answer.label.as_str());
        ensure!(
            labels.eq(offered(model).map(|(label, _)| label)),
            "{name} has other answers than the model; name the checkpoint that it was exported from"
        );
        Ok(Self { name, fitted })
    }

    /// Looks for it beside the model at `path`, and tells the user what it found.
    pub fn beside(path: &Path, model: &Model<'_>) -> Option<Self> {
        let paths = [
            path.with_extension("ckpt"),
            path.with_file_name("model.ckpt"),
        ];
        let found = paths.iter().find_map(|path| Self::load(path, model).ok());
        match &found {
            Some(origin) => eprintln!("note: using {}", origin.name),
            None => eprintln!(
                "note: no checkpoint beside the model fits it; name one with --checkpoint"
            ),
        }
        found
    }

    /// Whether its questions are the training questions of `data`.
    pub fn was_fitted_to(&self, data: &Dataset) -> bool {
        let training = data.questions.iter().filter(|q| q.is_training());
        let own = self.fitted.questions.iter().map(|example| &example.text);
        training.map(|question| &question.text).eq(own)
    }

    /// Its questions. It keeps no lines, so they are numbered in order.
    pub fn questions(&self) -> Dataset {
        let question = |(example, line): (&Example, usize)| Question {
            text: example.text.clone(),
            answer: example.answer,
            split: None,
            place: Place::new(&self.name, line),
        };
        Dataset {
            answers: self.fitted.answers.clone(),
            questions: self
                .fitted
                .questions
                .iter()
                .zip(1..)
                .map(question)
                .collect(),
            ..Dataset::default()
        }
    }

    /// Sets `options` to its recipe. They must name its teacher, which a checkpoint does not keep.
    pub fn pass_on_recipe(&self, options: &mut FitOptions) -> Result<()> {
        options.recipe = Some(self.fitted.recipe);
        ensure!(
            options.is_taught() || !self.fitted.taught,
            "the model had a teacher; name it under [fit] in trainer.toml to cross-validate, or name a test file"
        );
        Ok(())
    }
}
