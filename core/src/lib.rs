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
//! # Features
//!
//! Each [`Part`] of the engine is a Cargo feature, and all are on by default. So are `small-talk` and
//! `clock`, for a [`conversation`]; a model runs without those. `passages` adds models
//! that answer from a manual, and `signatures` lets an updater demand signed models.
//!
//! # Compatibility
//!
//! What firmware needs stays compatible in later releases. The modules [`mod@format`], [`text`] and
//! `passages` serve programs that write or inspect blobs: the bytes that they describe stay, but
//! their Rust items may change, as may hidden ones.
#![no_std]
#![deny(missing_docs, unsafe_code)]

// The layers, each of which uses only those above it.
mod memory;
mod parts;

pub mod text;

pub mod format;

mod kernels;

mod scorers;

mod model;

mod decision;

mod engine;
pub mod update;

pub mod conversation;

pub mod json;
pub mod log;

pub use decision::outcome::{MAX_CHOICES, Outcome};
pub use decision::ranking::{Guess, Ranking};
pub use engine::{Engine, Workspace};
#[doc(inline)]
pub use format::{Error, FORMAT_VERSION, Tag};
#[cfg(feature = "kernel-check")]
#[doc(hidden)]
pub use kernels::check::check_kernels;
pub use model::Model;
pub use parts::Part;
#[cfg(feature = "passages")]
pub use scorers::passages;
