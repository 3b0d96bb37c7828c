//! Reads questions and answers from the files that people keep.
//!
//! A [`Source`] is a file's bytes. Each format's reader hands the questions that it finds there to
//! one collector, which tidies them, joins the files and applies the options.

mod archive;
mod collector;
mod columns;
mod contained;
mod dataset;
mod document;
mod faq;
mod fasttext;
mod filter;
mod format;
mod grid;
pub mod hours;
mod intents;
mod json;
pub mod limits;
mod look;
mod name_column;
mod names;
mod options;
pub mod passages;
pub mod phrasebook;
mod problems;
mod rows;
pub mod script;
mod source;
pub mod stand_in;
mod summary;
pub mod synonyms;
pub(crate) mod table;
pub mod tidy;
pub mod unlabelled;
mod vectors;
mod xml;
mod yaml;

use crate::Result;

use collector::Collector;
pub use collector::DECLINE_LABEL;

pub use dataset::{Answer, Dataset, GONE, Question, SAME_AS, Split, Trigger};
use document::Document;
pub use grid::{Grid, GridRow, Holds, Roles};
use intents::{dialogflow, layouts, qna, rasa, rasa_markdown};
use json::JsonFile;
pub use options::{FilteredRows, InputFormat, ReadOptions};
pub use problems::Problems;
pub use source::{Lines, Place, Source, typing_advice};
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
    let data = read_leniently(sources, options);
    data.problems.check().map(|()| data)
}

/// Like [`read`], but leaves out what is at fault, and lists that in [`Dataset::problems`].
pub fn read_leniently(
    sources: impl IntoIterator<Item = Result<Source>>,
    options: &ReadOptions,
) -> Dataset {
    let mut collector = Collector::new(options);
    for source in sources {
        let read = source.and_then(|source| {
            let kind = read_file(
                &source,
                &options.of_questions(source.name()),
                &mut collector,
            )?;
            Ok(collector.end_file(&source, kind)?)
        });
        collector.data.problems.of_file(read);
    }
    if !collector.data.problems.is_partial {
        let finished = collector.finish();
        collector.data.problems.of_file(finished);
    }
    collector.data
}

/// Gives the words for what it took the file for.
fn read_file(
    source: &Source,
    options: &ReadOptions,
    out: &mut Collector<'_>,
) -> anyhow::Result<String> {
    let kind = match source.format(options)? {
        InputFormat::Csv | InputFormat::Xlsx => return rows::read(source, options, out),
        format @ (InputFormat::Json | InputFormat::Rasa) => {
            let file = JsonFile::read(source, options)?;
            let roots = file
                .roots(source)
                .take_while(|_| format == InputFormat::Rasa);
            let roots = roots.collect::<anyhow::Result<Vec<_>>>()?;
            if rasa::is_rasa(&roots) {
                return rasa::read(source, &roots, out).map(|()| rasa::KIND.into());
            }
            let Some(kind) = layouts::kind(source, &file) else {
                drop(file);
                return rows::read(source, options, out);
            };
            layouts::read(source, &file, out).map(|()| kind)
        }
        InputFormat::Fasttext => fasttext::read(source, options, out).map(|()| fasttext::KIND),
        InputFormat::Qna => qna::read(source, options, out),
        InputFormat::Dialogflow => dialogflow::read(source, out).map(|()| dialogflow::KIND),
        format => {
            let document = Document::read(source, format, options, &mut out.data.notes)?;
            if format != InputFormat::Markdown || !rasa_markdown::is_rasa(&document) {
                return faq::read(source, &document, out);
            }
            rasa_markdown::read(source, &document, out).map(|()| rasa::KIND)
        }
    };
    kind.map(String::from)
}
