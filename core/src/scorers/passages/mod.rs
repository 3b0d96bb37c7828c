//! Answers from passages: a first stage picks a few, and a second stage ranks them.
//!
//! Firmware needs nothing from this module, as [`Model`](crate::Model) and
//! [`Engine`](crate::Engine) serve both kinds of model. It holds what the trainer shares with the
//! engine, and the steps of a ranking that it shows.

mod embeddings;
mod idf;
mod manual;
mod matcher;
mod overlap;
mod pooling;
mod question;
mod ranker;
mod recursive;
mod rerank;
mod retrieve;
mod sentence;
mod signal;
mod stems;
mod tree;
mod vectors;

pub use idf::idf;
pub use pooling::{band, distance, pool};
pub(crate) use ranker::{Ranker, RankerSections, RankerState};
pub use signal::{Comparison, ScoredPassage, Signal, Trace};

pub use tree::{hashed_leaf, merges};

pub use crate::format::Signals;

/// The most words that are kept of a question, and that make one sentence of a passage.
pub const MAX_WORDS: usize = 48;

/// The most sentences of a passage that can be chosen as its best-matching.
pub const MAX_BEST_SENTENCES: usize = 4;
