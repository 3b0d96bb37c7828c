//! Reads questions and answers from the files that people keep.
//!
//! A [`Source`] is a file's bytes. Each format's reader hands the questions that it finds there to
//! one collector, which tidies them, joins the files and applies the options.

mod collector;
mod columns;
mod dataset;
mod fasttext;
mod filter;
pub mod limits;
mod markdown_faq;
mod markdown_text;
mod options;
mod qna;
mod rasa;
mod rows;
pub(crate) mod sections;
mod source;
pub(crate) mod table;
pub(crate) mod tidy;
mod yaml;

use std::path::PathBuf;

use anyhow::Result;

use collector::Collector;
pub use collector::DECLINE_LABEL;
pub(crate) use columns::QUESTION as QUESTION_COLUMNS;
pub use dataset::{Answer, Dataset, Place, Question, Split};
pub(crate) use markdown_faq::is_contents;
pub(crate) use markdown_text::markdown_text;
pub use options::{InputFormat, ReadOptions};
pub use source::Source;
pub(crate) use source::{Lines, UNREAD_DOCUMENTS, UNREAD_SHEETS, typing_advice};

/// Reads `paths` into one data set, with all its splits unless `options` chooses a fold.
///
/// # Errors
///
/// When a file cannot be read, is malformed or ambiguous, or is past a limit on its size. The
/// message names the file, the line and the remedy.
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<Dataset> {
    read_sources(paths.iter().map(|path| Source::open(path)), options)
}

/// Like [`read`], for one file in memory. The extension of `name` gives its format.
///
/// ```
/// use hcnn_trainer::{ReadOptions, read_bytes};
///
/// let file = b"Question;Answer\nWhen do you open?;At nine.\n";
/// let data = read_bytes("faq.csv", file, &ReadOptions::default())?;
/// data.notes.iter().for_each(|note| eprintln!("{note}"));
/// # anyhow::Ok(())
/// ```
///
/// # Errors
///
/// As for [`read`].
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    read_sources([Source::new(name, bytes.to_vec())], options)
}

fn read_sources(
    sources: impl IntoIterator<Item = Result<Source>>,
    options: &ReadOptions,
) -> Result<Dataset> {
    let mut collector = Collector::new(options);
    for source in sources {
        let source = source?;
        let reader = match source.format(options)? {
            InputFormat::Csv | InputFormat::Xlsx | InputFormat::Json => rows::read,
            InputFormat::Fasttext => fasttext::read,
            InputFormat::Qna => qna::read,
            InputFormat::Rasa => rasa::read,
            InputFormat::Markdown => markdown_faq::read,
        };
        reader(&source, options, &mut collector)?;
        collector.end_file(&source)?;
    }
    collector.finish()
}
