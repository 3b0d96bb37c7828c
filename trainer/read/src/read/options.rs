//! The choices that settle how a file is read.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use crate::message::quoted;
use crate::{Error, Result, require};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InputFormat {
    /// A sheet with commas, semicolons, tabs or bars between its cells
    #[cfg_attr(feature = "clap", value(alias = "tsv"))]
    #[serde(alias = "tsv")]
    Csv,
    /// A workbook: .xlsx, .xls or .ods
    #[cfg_attr(feature = "clap", value(alias = "xls", alias = "ods"))]
    #[serde(alias = "xls", alias = "ods")]
    Xlsx,
    /// JSON or JSON Lines
    #[cfg_attr(feature = "clap", value(alias = "jsonl"))]
    #[serde(alias = "jsonl")]
    Json,
    /// fastText's __label__ lines
    Fasttext,
    /// QnA Maker's .qna, or LUIS's .lu
    #[cfg_attr(feature = "clap", value(alias = "lu"))]
    #[serde(alias = "lu")]
    Qna,
    /// YAML: Rasa's, or any layout that JSON may have
    #[cfg_attr(feature = "clap", value(alias = "yaml"))]
    #[serde(alias = "yaml")]
    Rasa,
    /// A Markdown FAQ, or Rasa's nlu.md
    Markdown,
    /// An FAQ in plain text, as with Q: and A:
    Text,
    /// A saved web page
    Html,
    /// A Word document
    #[cfg_attr(feature = "clap", value(alias = "docx"))]
    #[serde(alias = "docx")]
    Word,
    /// A PDF with a text layer
    Pdf,
    /// The zip that Dialogflow ES exports
    Dialogflow,
}

/// What to do with the rows that a workbook's filter hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum FilteredRows {
    /// Read them, as the filter was only left on
    Keep,
    /// Leave them out
    Drop,
}

/// How to read questions: command-line options, and the `[read]` table of `trainer.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", command(next_help_heading = "Reading", about = None, long_about = None))]
#[non_exhaustive]
pub struct ReadOptions {
    /// The kind of file [default: by its extension]
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "FORMAT", hide_short_help = true)
    )]
    pub input_format: Option<InputFormat>,
    /// The encoding of a file with no byte order mark, such as windows-1252 [default: utf-8]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    #[cfg_attr(feature = "clap", arg(value_parser = |name: &str| encoding_named(name).map(|_| name.to_owned())))]
    pub encoding: Option<String>,
    /// The character between a sheet's cells, or "tab" [default: the header's]
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "CHAR", hide_short_help = true)
    )]
    #[cfg_attr(feature = "clap", arg(value_parser = |name: &str| delimiter_named(name).map(|_| name.to_owned())))]
    pub delimiter: Option<String>,
    /// The sheet to read, in a workbook with questions on several
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,
    /// The column or JSON field that holds the questions
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub question_column: Option<String>,
    /// The column or JSON field that holds the answers
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub answer_column: Option<String>,
    /// The column or JSON field that holds the answers' ids
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "NAME", hide_short_help = true)
    )]
    pub label_column: Option<String>,
    /// The column of a directory that holds what visitors call each row
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub name_column: Option<String>,
    /// What to do with the rows that a workbook's filter hides [default: stop and ask]
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHOICE"))]
    pub filtered_rows: Option<FilteredRows>,
    /// The sheet has no header: its columns are A (questions), B (answers), C and so on
    #[cfg_attr(feature = "clap", arg(long, hide_short_help = true))]
    pub no_header: bool,
    /// An empty answer cell means the answer above it
    #[cfg_attr(feature = "clap", arg(long, hide_short_help = true))]
    pub fill_down: bool,
    /// Read only this fold, such as train, dev or test
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "NAME", hide_short_help = true)
    )]
    pub fold: Option<String>,
    /// Read only the questions of this category
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "NAME", hide_short_help = true)
    )]
    pub category: Option<String>,
    /// Ids or answers that mean "decline"; * and ? are wildcards. May be repeated
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "PATTERN", hide_short_help = true)
    )]
    pub decline: Vec<String>,
    /// The files that have options of their own, by name. Those take the place of all the others
    /// here but `fold`, `category` and `decline`
    #[cfg_attr(feature = "clap", arg(skip))]
    pub files: BTreeMap<String, ReadOptions>,
}

impl ReadOptions {
    /// Refuses an encoding or a delimiter that is not known.
    pub fn check(&self) -> Result<()> {
        for (name, own) in &self.files {
            require!(
                own.fold.is_none() && own.category.is_none() && own.decline.is_empty(),
                Usage,
                "fold, category and decline apply to every file; move them from {name} to [read]"
            );
            own.check()?;
        }
        let encoding = self.encoding.as_deref().map(encoding_named).transpose();
        let both =
            encoding.and_then(|_| self.delimiter.as_deref().map(delimiter_named).transpose());
        both.map(drop)
            .map_err(|error| Error::Usage(error.to_string()))
    }

    /// Without all that the files share.
    #[doc(hidden)]
    pub fn only_own(self) -> Self {
        Self {
            files: self.files,
            ..Self::default()
        }
    }

    /// The options for the file of questions called `name`.
    #[doc(hidden)]
    pub fn of_questions(&self, name: &str) -> Self {
        Self {
            fold: self.fold.clone(),
            category: self.category.clone(),
            decline: self.decline.clone(),
            files: self.files.clone(),
            ..self.files.get(name).unwrap_or(self).clone()
        }
    }

    /// Those for any other sheet. The shared ones that describe the questions' files do not apply.
    #[doc(hidden)]
    pub fn of_sheet(&self, name: &str) -> Self {
        let shared = Self {
            encoding: self.encoding.clone(),
            name_column: self.name_column.clone(),
            filtered_rows: self.filtered_rows,
            ..Self::default()
        };
        Self {
            files: self.files.clone(),
            ..self.files.get(name).cloned().unwrap_or(shared)
        }
    }
}

pub(super) fn encoding_named(label: &str) -> anyhow::Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).with_context(|| {
        format!(
            "--encoding {} is not known: try windows-1252, macintosh, shift_jis, gbk or utf-16le",
            quoted(label)
        )
    })
}

pub(super) fn delimiter_named(name: &str) -> anyhow::Result<u8> {
    match name.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[delimiter] if !matches!(delimiter, b'"' | b'\n' | b'\r') => Ok(delimiter),
        _ => bail!(
            "--delimiter takes one ASCII character or \"tab\", not {}",
            quoted(name)
        ),
    }
}
