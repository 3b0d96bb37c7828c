//! Turns a list of questions and answers into a model for the `hcnn` engine.
//!
//! [`data::read`], [`fit::fit`] and [`export::export`] are the path from a file to a blob, and
//! [`eval`] measures the blob with the same code that a device runs.

pub mod blob;
pub mod check;
pub mod checkpoint;
pub mod data;
pub mod device;
pub mod eval;
pub mod export;
pub mod fit;
pub mod index;
pub mod inspect;
pub mod network;
pub mod output;
pub mod passages;
pub mod project;
pub mod reply;
pub mod report;
pub mod run;
pub mod teacher;
pub mod terminal;
pub mod words;
