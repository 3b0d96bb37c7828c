//! Learns the index: a sparse linear classifier over words, word pairs and character n-grams.
//!
//! What it should hold depends on the bytes that it may take, so `export` learns it.

mod encode;
mod matrix;
mod prune;
mod svm;
mod tuning;

pub use encode::{Posting, encode, encoded_size};
pub use prune::LearntIndex;
