//! Knowledge of words from outside the user's data: a sentence-embedding model or word vectors.
//!
//! A [`Teacher`] embeds everyday words, the user's questions and texts made up from both. That is
//! a [`Lesson`], and the costly part. A [`Student`] learns from it, in about a second, a network
//! that core runs like any other.

mod dice;
#[cfg(feature = "teacher")]
mod encoder;
#[cfg(not(feature = "teacher"))]
#[path = "no_encoder.rs"]
mod encoder;
pub(crate) mod everyday_words;
mod exercise;
mod judge;
mod lesson;
mod made_up;
mod piece;
pub(crate) mod similarity;
mod source;
mod spelling;
mod student;
#[cfg(test)]
mod tests;
pub mod unlabelled;
mod vectors;
mod word_list;

pub use encoder::Encoder;
pub use exercise::Role;
pub use lesson::Lesson;
pub use piece::Piece;
pub use source::{MeanOfVectors, Teacher};
pub use student::Student;
pub use vectors::WordVectors;

/// The teacher that messages suggest for English.
pub const USUAL_TEACHER: &str = "sentence-transformers/all-MiniLM-L6-v2";
