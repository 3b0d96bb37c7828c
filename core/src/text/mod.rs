//! Turns bytes into words, sentences and hashes. The trainer uses the same code.
//!
//! Everything here is part of the blob format: a change would make old models misread questions.

mod class;
mod features;
mod fold;
mod fold_tables;
mod hash;
mod token;
mod tokeniser;

pub use features::{FeatureKind, FeatureStream, Features};
pub use hash::{continuation_hash, spell, word_hash};
pub use token::{Span, Token};
pub use tokeniser::{MAX_WORD, Tokeniser};
