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

mod checkpoint;
#[doc(hidden)]
pub mod cli;
mod terminal;

use std::path::PathBuf;

use anyhow::Result;
use hcnn_pipeline::{measure, read as reading};

pub use checkpoint::Checkpoint;
#[doc(inline)]
pub use hcnn_pipeline::{
    Size,
    learn::{Architecture, FitOptions, Method, Negatives, Recipe},
    measure::{AnswerFigures, Figures, KindFigures, OutOfScope, PassageFigures, Ranks},
    pack::{Arithmetic, Board, BoardSpec, Caution, ExportOptions, Part, TextStorage, Weights},
    read::{Dataset, FilteredRows, InputFormat, ReadOptions},
};
use terminal::Terminal;

/// Reads `paths` into one data set, with all its splits unless `options` chooses a fold.
///
/// # Errors
///
/// When a file cannot be read, is malformed or ambiguous, or is past a limit on its size. The
/// message names the file, the line and the remedy.
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<Dataset> {
    Ok(reading::read(
        paths.iter().map(|path| hcnn_project::files::open(path)),
        options,
    )?)
}

/// Like [`read`], for one file in memory. The extension of `name` gives its format.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    Ok(reading::read_bytes(name, bytes, options)?)
}

/// What `trainer eval` reports of `blob`, on the test questions of `data`. Those are all of them
/// unless its file has splits.
///
/// # Errors
///
/// When the blob is not a valid model, or there is no test question.
pub fn evaluate(blob: &[u8], data: &Dataset) -> Result<Figures> {
    let (model, mut data) = (hcnn::Model::from_bytes(blob)?, data.clone());
    data.adopt_labels(measure::offered(&model), &Terminal);
    Ok(Figures::new(&measure::outcomes(
        blob, &data, None, &Terminal,
    )?))
}
