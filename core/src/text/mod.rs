//! Turns bytes into words, sentences and hashes. The trainer uses the same code.
//!
//! Everything here is part of the blob format: a change would make old models misread questions.

mod class;
mod features;
mod fold;
mod fold_tables;
pub(crate) mod hash;
mod letters;
mod marks;
mod negation;
mod phrasing;
mod rules;
mod spelling;
mod stem;
mod token;
mod tokeniser;
mod umlaut;

pub use features::{FeatureKind, FeatureStream, Features};
pub use fold::needs_all_scripts;
pub(crate) use hash::Hashed;
pub use hash::{continuation_hash, pair_hash, word_hash};
pub use letters::MAX_WORD;
pub use negation::is_negation;
pub(crate) use negation::is_negation_hash;
pub use phrasing::Phrasing;
pub use rules::Rules;
pub use spelling::Spelling;
pub use token::{Span, Token, is_number};
pub use tokeniser::Tokeniser;
