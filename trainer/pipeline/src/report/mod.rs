//! Shows how good a model is, on test files or by cross-validation, in words or as a page of HTML.

mod chart;
mod cross_validation;
mod evaluation;
mod misses;
mod page;
mod sizes;
mod weak_answers;

pub use cross_validation::{FOLDS, can_cross_validate};
pub use evaluation::{Evaluation, Findings, exported_like};
pub use page::MARK;

use crate::learn::Checkpoint;
use crate::read::Dataset;

/// A model, and questions that it was not fitted to. Cross-validation has one for each fold.
#[derive(Debug)]
struct Test {
    blob: Vec<u8>,
    /// What it was exported from, if that is at hand, to export at other sizes.
    checkpoint: Option<Checkpoint>,
    /// Its test questions are asked.
    data: Dataset,
}
