//! Shows how good a model is: one page of HTML, cross-validation, and what changed since the last.

mod changes;
mod chart;
mod cross_validation;
mod misses;
mod page;
mod sizes;

use anyhow::Result;
use hcnn::Model;

pub use changes::Changes;
pub use cross_validation::CrossValidation;
pub use page::Page;
pub use sizes::{SizePoint, Sizes};

use crate::data::Dataset;
use crate::eval::{Outcome, outcomes};
use crate::fit::Fitted;

/// A model, and questions that it was not fitted to. Cross-validation has one for each fold.
#[derive(Debug)]
pub struct Exam {
    /// The model.
    pub blob: Vec<u8>,
    /// What it was exported from, if that is at hand, to export at other sizes.
    pub fitted: Option<Fitted>,
    /// Its test questions are asked.
    pub data: Dataset,
}

/// The outcomes of all `exams` together. `threshold` overrides the models' own.
pub fn pooled_outcomes(exams: &[Exam], threshold: Option<f32>) -> Result<Vec<Outcome<'_>>> {
    let mut pooled = Vec::new();
    for exam in exams {
        pooled.extend(outcomes(
            &Model::from_bytes(&exam.blob)?,
            &exam.data,
            threshold,
        )?);
    }
    Ok(pooled)
}
