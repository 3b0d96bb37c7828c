//! Reads questions and answers from the files that people keep.

mod dataset;

pub use dataset::{Answer, Dataset, Place, Question, Split};
