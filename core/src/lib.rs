//! Answers typed questions from a model in flash, with no heap and no panics.
//!
//! [`Model::from_bytes`] checks a blob written by `trainer export` and borrows it. An [`Engine`]
//! takes a question in pieces of any size, and its [`Ranking`] holds the answer, or choices
//! to offer, or neither.
//!
//! ```
//! use hcnn::{Error, Model, Workspace};
//!
//! fn reply(flash: &[u8], show: impl Fn(&str)) -> Result<(), Error> {
//!     let model = Model::from_bytes(flash)?;
//!     let mut workspace = Workspace::<1024>::new();
//!     let mut engine = workspace.engine(&model)?;
//!     engine.push(b"When do you ");
//!     engine.push(b"open?");
//!     let ranking = engine.rank();
//!     show(ranking.text());
//!     ranking.choices().for_each(|choice| show(choice.question));
//!     Ok(())
//! }
//!
//! assert_eq!(reply(&[0xFF; 64], |text| println!("{text}")), Err(Error::Erased));
//! ```
//!
//! Everything in these docs stays compatible in later releases. Hidden items serve the trainer,
//! and may change.
#![no_std]
#![deny(missing_docs, unsafe_code)]

// Each layer uses only those before it:
// 1. the ground: parts, text, format with its readers (answers, vocabulary), memory, kernels and scores;
// 2. the scorers: index, network, key_words, details, and on them join, classifier and passages; beside them, overrides;
// 3. kind, which alone tells those two apart, and model;
// 4. the decision: softmax, evidence, decision, ranking and offer;
// 5. engine and update;
// 6. conversation;
// 7. json and log.
mod answers;
mod classifier;
pub mod conversation;
mod decision;
#[doc(hidden)]
pub mod details;
mod engine;
mod evidence;
#[doc(hidden)]
pub mod format;
mod index;
mod join;
pub mod json;
mod kernels;
#[doc(hidden)]
pub mod key_words;
mod kind;
pub mod log;
mod memory;
mod model;
mod network;
mod offer;
#[doc(hidden)]
pub mod overrides;
mod parts;
#[cfg(feature = "passages")]
#[doc(hidden)]
pub mod passages;
mod ranking;
mod scores;
mod softmax;
#[doc(hidden)]
pub mod text;
pub mod update;
mod vocabulary;

pub use decision::{MAX_CHOICES, Outcome};
pub use engine::{Engine, Workspace};
#[doc(inline)]
pub use format::{Error, FORMAT_VERSION, Tag};
#[cfg(feature = "kernel-check")]
#[doc(hidden)]
pub use kernels::check::check_kernels;
pub use model::Model;
pub use offer::Offer;
pub use parts::Part;
pub use ranking::{Guess, Ranking};
