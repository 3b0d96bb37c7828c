//! The sheet of suggestions, which goes to a spreadsheet program and comes back.
//!
//! Every row carries its answer's label and text, so that any rows can be deleted or sorted.

use std::collections::HashMap;

use super::names::Name;
use crate::edit::{self, as_text, csv, from_stranger};
use crate::read::{DECLINE_LABEL, Holds, ReadOptions, Source, tidy};
use crate::{Error, Result, require};

/// The ordinary reader knows all four.
const COLUMNS: [&str; 4] = ["question", "label", "answer", "category"];

/// The category of every row that a model wrote.
const MARK: &str = "model-written";

pub(super) struct Row {
    /// Empty if the keeper has cleared it, which is one way to delete it.
    pub question: String,
    pub name: Name,
    /// Its position in the file, unless this run has added it.
    position: Option<usize>,
}

impl Row {
    pub(super) fn declines(&self) -> bool {
        [&self.name.label, &self.name.text]
            .iter()
            .any(|cell| cell.eq_ignore_ascii_case(DECLINE_LABEL))
    }
}

pub(super) struct Sheet {
    pub rows: Vec<Row>,
    /// As it was found. Only labels and texts are ever changed in it.
    file: edit::Sheet,
}

/// A semicolon if the first line of this CSV file uses them, as Excel does in many countries.
pub fn delimiter_of(source: &Source) -> Option<u8> {
    let line = source.bytes().split(|&byte| byte == b'\n').next()?;
    let count = |mark| line.iter().filter(|&&byte| byte == mark).count();
    (source.extension() == "csv" && count(b';') > count(b',')).then_some(b';')
}

impl Sheet {
    pub(super) fn new(delimiter: Option<u8>) -> Result<Self> {
        let header = csv(
            [COLUMNS.map(String::from).into()],
            delimiter.unwrap_or(b','),
        );
        Self::read(
            &Source::new("suggested.csv", &header[..])?,
            &ReadOptions::default(),
            true,
        )
    }

    /// Refuses a file that may be the keeper's own: one with no record and no model-written row.
    pub(super) fn read(source: &Source, options: &ReadOptions, has_record: bool) -> Result<Self> {
        if !source
            .text(&options.of_questions(source.name()))?
            .contains(char::is_alphanumeric)
        {
            return Self::new(delimiter_of(source));
        }
        let file = edit::Sheet::open(source, options, Holds::Questions)
            .ok()
            .flatten();
        let file = file.filter(|own| {
            COLUMNS[..2]
                .iter()
                .all(|name| own.grid.column(name).is_some())
        });
        let file = file.ok_or_else(|| {
            Error::Input(format!(
                "{}: no header names a question and a label column, as a sheet of suggestions does. \
                 Put them back, or write to another file with -o",
                source.name()
            ))
        })?;
        let (columns, mut rows) = (COLUMNS.map(|name| file.grid.column(name)), Vec::new());
        let mut is_ours = has_record || file.grid.rows.is_empty();
        for position in 0..file.grid.rows.len() {
            let [question, label, text, category] = columns.map(|own| file.cell(position, own));
            let label = if label.is_empty() { text } else { label };
            is_ours |= category == MARK;
            // A row that names no answer is a note of the keeper's.
            rows.extend((!label.is_empty()).then(|| Row {
                question: question.into(),
                name: Name::new(&tidy::block(label), &tidy::block(text)),
                position: Some(position),
            }));
        }
        require!(
            is_ours,
            Usage,
            "{} exists and this command did not write it; write to another file with -o",
            source.name()
        );
        Ok(Self { rows, file })
    }

    pub(super) fn add(&mut self, question: &str, name: Name) {
        self.rows.push(Row {
            question: question.into(),
            name,
            position: None,
        });
    }

    /// A new row goes below the others of its answer.
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut file, mut lasts) = (self.file.clone(), HashMap::new());
        let named = [COLUMNS[1], COLUMNS[2]].map(|name| file.grid.column(name));
        for Row {
            question,
            name,
            position,
        } in &self.rows
        {
            let Some(position) = *position else {
                let cells = [&from_stranger(question), &name.label, &name.text, MARK].map(as_text);
                file.add(
                    lasts.get(&name.label).copied(),
                    &file.row_of(COLUMNS.into_iter().zip(cells)),
                );
                continue;
            };
            lasts.insert(&name.label, position);
            for (column, text) in named.into_iter().zip([&name.label, &name.text]) {
                if let Some(column) = column {
                    file.set(position, column, &as_text(text));
                }
            }
        }
        file.to_bytes()
    }
}
