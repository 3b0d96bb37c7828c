//! Reads and edits the files in which people keep questions and answers.
//!
//! [`read`] turns a file's bytes into a data set, and [`edit`] changes rows of a sheet. Nothing here
//! opens a file or reads a clock, the environment or a terminal.
//!
//! Depend on `hcnn-trainer`. Only what it re-exports stays the same between releases.

pub mod edit;
mod error;
pub mod message;
mod observer;
pub mod read;
pub mod words;

pub use error::{Error, Result};
pub use observer::{Level, Observer, Progress, Silent};
