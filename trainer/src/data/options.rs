//! The choices that settle how a file is read.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::source::encoding_named;
use super::table::delimiter_named;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InputFormat {
    /// A table with commas, semicolons, tabs or bars between its cells
    #[value(alias = "tsv")]
    #[serde(alias = "tsv")]
    Csv,
    /// An Excel workbook
    Xlsx,
    /// JSON or JSON Lines
    #[value(alias = "jsonl")]
    #[serde(alias = "jsonl")]
    Json,
    /// fastText's __label__ lines
    Fasttext,
    /// QnA Maker's .qna
    Qna,
    /// Rasa's nlu and responses YAML
    Rasa,
    /// A Markdown FAQ whose headings are the questions
    Markdown,
}

/// How to read questions: command-line options, and the `[read]` table of `trainer.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[command(next_help_heading = "Reading", about = None, long_about = None)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The kind of file [default: by its extension]
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<InputFormat>,
    /// The encoding of a file with no byte order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = |name: &str| encoding_named(name).map(|_| name.to_owned()))]
    pub encoding: Option<String>,
    /// The character between a table's cells, or "tab" [default: the header's]
    #[arg(long, value_name = "CHAR")]
    #[arg(value_parser = |name: &str| delimiter_named(name).map(|_| name.to_owned()))]
    pub delimiter: Option<String>,
    /// The sheet to read, in a workbook with questions on several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The column or JSON field that holds the questions
    #[arg(long, value_name = "NAME")]
    pub question_column: Option<String>,
    /// The column or JSON field that holds the answers
    #[arg(long, value_name = "NAME")]
    pub answer_column: Option<String>,
    /// The column or JSON field that holds the answers' labels
    #[arg(long, value_name = "NAME")]
    pub label_column: Option<String>,
    /// The table has no header: its columns are A (questions), B (answers), C and so on
    #[arg(long)]
    pub no_header: bool,
    /// An empty answer cell means the answer above it
    #[arg(long)]
    pub fill_down: bool,
    /// Read only this fold, such as train, dev or test
    #[arg(long, value_name = "NAME")]
    pub fold: Option<String>,
    /// Read only the questions of this category
    #[arg(long, value_name = "NAME")]
    pub category: Option<String>,
    /// Labels that mean "decline"; * and ? are wildcards. May be repeated
    #[arg(long, value_name = "PATTERN")]
    pub decline: Vec<String>,
}

impl ReadOptions {
    /// Refuses an encoding or a delimiter that is not known.
    pub(crate) fn check(&self) -> Result<()> {
        self.encoding.as_deref().map(encoding_named).transpose()?;
        self.delimiter.as_deref().map(delimiter_named).transpose()?;
        Ok(())
    }
}
