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
pub mod learn;
pub mod maths;
pub mod measure;
pub mod pack;
pub mod report;
pub mod review;
pub mod run;
mod size;
pub mod suggest;

pub use hcnn_read::{Error, Level, Observer, Progress, Result, Silent};
pub use hcnn_read::{edit, message, read, require, words};
pub use size::Size;
