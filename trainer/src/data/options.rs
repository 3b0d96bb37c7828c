//! The choices that settle how a file is read.

use serde::{Deserialize, Serialize};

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
    pub encoding: Option<String>,
    /// The character between a table's cells, or "tab" [default: the header's]
    #[arg(long, value_name = "CHAR")]
    pub delimiter: Option<String>,
    /// The sheet to read, in a workbook that has several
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
    /// These options, with `file`'s wherever one is not given.
    #[must_use]
    pub fn over(self, file: Self) -> Self {
        Self {
            input_format: self.input_format.or(file.input_format),
            encoding: self.encoding.or(file.encoding),
            delimiter: self.delimiter.or(file.delimiter),
            sheet: self.sheet.or(file.sheet),
            question_column: self.question_column.or(file.question_column),
            answer_column: self.answer_column.or(file.answer_column),
            label_column: self.label_column.or(file.label_column),
            no_header: self.no_header || file.no_header,
            fill_down: self.fill_down || file.fill_down,
            fold: self.fold.or(file.fold),
            category: self.category.or(file.category),
            decline: if self.decline.is_empty() {
                file.decline
            } else {
                self.decline
            },
        }
    }
}
