//! What turns a question's words into a score for each answer.
//!
//! A [`kind`] of model is a [`classifier`] of fixed answers, or a ranker of passages. Either hands
//! [`scores`] to the decision, and [`overrides`] stand beside both.

mod classifier;
mod index;
mod key_words;
pub(crate) mod kind;
mod network;
pub(crate) mod overrides;
#[cfg(feature = "passages")]
pub mod passages;
pub(crate) mod scores;
