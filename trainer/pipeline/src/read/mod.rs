//! Reads questions and answers from the files that people keep.
//!
//! A [`Source`] is a file's bytes. Each format's reader hands the questions that it finds there to
//! one collector, which tidies them, joins the files and applies the options.

mod collector;
mod columns;
mod dataset;
mod fasttext;
mod filter;
mod grid;
pub mod limits;
mod markdown_faq;
mod markdown_text;
mod options;
pub mod passages;
mod qna;
mod rasa;
mod rows;
pub mod script;
mod sections;
mod source;
pub mod synonyms;
pub(crate) mod table;
pub(crate) mod tidy;
pub mod unlabelled;
mod vectors;
mod yaml;

use crate::Result;

use collector::Collector;
pub use collector::DECLINE_LABEL;

pub use dataset::{Answer, Dataset, Place, Question, SAME_AS, Split, Trigger};
pub use grid::{Grid, GridRow, Holds, Roles};
use markdown_faq::is_contents;
use markdown_text::markdown_text;
pub use options::{InputFormat, ReadOptions};
pub use source::{Lines, Source, typing_advice};
pub use table::sheet_names;
pub use vectors::WordVectors;

/// [`read`] for one file, called `name`.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    read([Source::new(name, bytes)], options)
}

/// Reads `sources` into one data set, with all its splits unless `options` chooses a fold.
pub fn read(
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
    Ok(collector.finish()?)
}
