//! The stages of `hcnn-trainer`, from a file's bytes to a model's.
//!
//! [`read`], [`content`], [`learn`], [`measure`], [`pack`], [`deliver`] and [`report`] each use only
//! the stages before them, and the other modules are the ground for all. Nothing here opens a file
//! or reads a clock, the environment or a terminal: a front end passes bytes, and an [`Observer`].
//! [`edit`], [`suggest`] and [`review`] stand beside them, and no stage uses those.
//!
//! Depend on `hcnn-trainer`. Only what it re-exports stays the same between releases.

pub mod blob;
pub mod content;
pub mod deliver;
pub mod edit;
mod error;
pub mod learn;
pub mod maths;
pub mod measure;
pub mod message;
mod observer;
pub mod pack;
pub mod read;
pub mod report;
pub mod review;
pub mod run;
mod size;
pub mod suggest;
pub mod words;

pub use error::{Error, Result};
pub use observer::{Level, Observer, Progress, Silent};
pub use size::Size;
