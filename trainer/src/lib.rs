//! Turns a list of questions and answers into a model for the `hcnn` engine.
//!
//! [`read`], [`Checkpoint::fit`] and [`Checkpoint::export`] are the path from a file to a blob, and
//! [`evaluate`] measures the blob with the same code that a device runs. The options are those of
//! the `trainer` command, and progress goes to standard error.
//!
//! ```
//! use hcnn_trainer::{Checkpoint, ExportOptions, FitOptions, ReadOptions, Size};
//!
//! let file = "question,answer\nWhen do you open?,At nine.\nWhere is the cafe?,Upstairs.\n";
//! let data = hcnn_trainer::read_bytes("faq.csv", file.as_bytes(), &ReadOptions::default())?;
//! let checkpoint = Checkpoint::fit(&data, None, &FitOptions::default())?;
//!
//! let mut options = ExportOptions::default();
//! options.max_size = Some(Size(16 * 1024));
//! let blob = checkpoint.export(&options)?;
//! assert_eq!(hcnn_trainer::evaluate(&blob, &data)?.accuracy, 1.0);
//! # anyhow::Ok(())
//! ```
//!
//! Later releases keep what is documented here. That does not cover items marked `#[doc(hidden)]`,
//! which serve the project's own programs and tests, or the options' `clap` traits.

#[doc(hidden)]
pub mod blob;
#[doc(hidden)]
pub mod check;
mod checkpoint;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod data;
#[doc(hidden)]
pub mod device;
mod eval;
mod export;
#[doc(hidden)]
pub mod fit;
#[doc(hidden)]
pub mod index;
mod inspect;
#[doc(hidden)]
pub mod network;
mod output;
#[doc(hidden)]
pub mod passages;
#[doc(hidden)]
pub mod project;
mod reply;
mod report;
#[doc(hidden)]
pub mod run;
mod size;
#[doc(hidden)]
pub mod teacher;
mod terminal;
mod words;

#[doc(inline)]
pub use {
    checkpoint::Checkpoint,
    data::{Dataset, InputFormat, ReadOptions, read, read_bytes},
    device::Board,
    eval::{AnswerFigures, Figures, OutOfScope, PassageFigures, Ranks, evaluate},
    export::{ExportOptions, Part, Weights},
    fit::{FitOptions, Negatives, Recipe},
    network::{Architecture, Method},
    size::Size,
};
