//! Knowledge of words from outside the user's data: a sentence-embedding model or word vectors.

#[cfg(feature = "teacher")]
mod encoder;
#[cfg(not(feature = "teacher"))]
#[path = "no_encoder.rs"]
mod encoder;
mod piece;
mod vectors;

pub use encoder::Encoder;
pub use piece::Piece;
pub use vectors::WordVectors;
