//! Answers from passages: BM25 picks a few, and a second stage ranks them.
//!
//! Firmware needs nothing from this module, as [`Model`](crate::Model) and
//! [`Engine`](crate::Engine) serve both kinds of model. It holds what the trainer shares with the
//! engine, and what [`Engine::trace`](crate::Engine::trace) reports.

mod meaning;
mod overlap;
mod pooling;
mod question;
mod ranker;
mod recursive;
mod retrieve;
mod signal;
mod stems;
mod tree;
mod vectors;

pub use pooling::{band, distance, pool};
pub(crate) use ranker::{Ranker, Reading, Sections};
pub use retrieve::rarity;
pub use signal::{Candidate, Comparison, Signal, Signals, Trace};
pub use stems::{sentences, stem_hash};
pub use tree::{hashed_leaf, merges};

/// The most words that are kept of a question, and that make one sentence of a passage.
pub const MAX_WORDS: usize = 48;

/// The most sentences of a passage that can be chosen as its best-matching.
pub const MAX_BEST_SENTENCES: usize = 4;
