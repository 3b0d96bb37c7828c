//! Shows how good a model is: one page of HTML, cross-validation, and what changed since the last.

mod changes;
mod chart;
mod cross_validation;
mod findings;
mod misses;
mod origin;
mod page;
mod sizes;
mod trial;

pub use changes::Changes;
use cross_validation::CrossValidation;
pub use findings::Findings;
pub use origin::Origin;
pub use page::MARK;
pub use trial::{Trial, exported_like, file_names};

use crate::checkpoint::Checkpoint;
use crate::data::Dataset;

/// A model, and questions that it was not fitted to. Cross-validation has one for each fold.
#[derive(Debug)]
pub struct Exam {
    /// The model.
    pub blob: Vec<u8>,
    /// What it was exported from, if that is at hand, to export at other sizes.
    pub checkpoint: Option<Checkpoint>,
    /// Its test questions are asked.
    pub data: Dataset,
}
