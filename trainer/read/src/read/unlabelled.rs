//! Reads logged questions that have no answers.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::names::QUESTION;
use crate::read::table::{Header, Table, Wanted};
use crate::read::{InputFormat, ReadOptions, Source, tidy};
use crate::words::{count_words, words};

/// The distinct questions of a text file or of a table's question column, in file order.
pub fn read(source: &Source, options: &ReadOptions) -> crate::Result<Vec<String>> {
    use InputFormat::{Csv, Json, Xlsx};
    // Any other file has a question on each line, where a comma is only a comma.
    let mut questions =
        if let Some(Csv | Xlsx | Json) = InputFormat::of_extension(&source.extension()) {
            question_column(source, options)?
        } else {
            source.text(options)?.lines().map(tidy::line).collect()
        };
    let mut seen = HashSet::new();
    questions.retain(|question| count_words(question) > 0 && seen.insert(words(question)));
    let name = source.name();
    crate::require!(!questions.is_empty(), Input, "{name} holds no questions");
    Ok(questions)
}

fn question_column(source: &Source, options: &ReadOptions) -> Result<Vec<String>> {
    const COLUMNS: &str = "a question column (question, text, sentence or utterance). Add one, or \
                           save the questions as .txt, one on each line";
    let named = options.question_column.as_deref();
    let names = [named.as_slice(), &QUESTION].concat();
    let wanted = Wanted {
        is_header: &|header: &Header| header.has_any(&names),
        columns: COLUMNS,
    };
    let options = options.of_sheet(source.name());
    let table = Table::read(source, &options, &wanted)?;
    let column = table.header.first_of(&names, &[])?;
    let column = column.with_context(|| format!("{}: no header names {COLUMNS}", source.name()))?;
    let text = |row| table.text(source, row, column).transpose();
    let cells = table.rows.iter().filter_map(text);
    cells.map(|cell| cell.map(tidy::line)).collect()
}
