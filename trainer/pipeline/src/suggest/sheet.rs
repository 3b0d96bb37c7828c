//! The sheet of suggestions, which goes to a spreadsheet program and comes back.
//!
//! Every row carries its answer's label and text, so that any rows can be deleted or sorted.

use super::names::Name;
use crate::edit::{as_text, csv, from_stranger};
use crate::read::table::{Header, Table, Wanted};
use crate::read::{DECLINE_LABEL, ReadOptions, Source, tidy};
use crate::{Result, require};

/// The ordinary reader knows all four.
const COLUMNS: [&str; 4] = ["question", "label", "answer", "category"];

/// The category of every row that a model wrote.
const MARK: &str = "model-written";

pub(super) struct Row {
    pub question: String,
    pub name: Name,
    /// Its category, and its cells in the columns that the keeper added.
    others: Vec<String>,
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
    /// The names of the columns that the keeper added.
    added: Vec<String>,
    delimiter: u8,
}

/// A semicolon if the first line of this CSV file uses them, as Excel does in many countries.
pub fn delimiter_of(source: &Source) -> Option<u8> {
    let line = source.bytes().split(|&byte| byte == b'\n').next()?;
    let count = |mark| line.iter().filter(|&&byte| byte == mark).count();
    (source.extension() == "csv" && count(b';') > count(b',')).then_some(b';')
}

impl Sheet {
    pub(super) fn new(delimiter: Option<u8>) -> Self {
        Self {
            rows: Vec::new(),
            added: Vec::new(),
            delimiter: delimiter.unwrap_or(b','),
        }
    }

    /// Refuses a file that may be the keeper's own: one with no record and no model-written row.
    pub(super) fn read(source: &Source, options: &ReadOptions, has_record: bool) -> Result<Self> {
        let mut sheet = Self::new(delimiter_of(source));
        if !source.text(options)?.contains(char::is_alphanumeric) {
            return Ok(sheet);
        }
        let wanted = Wanted {
            is_header: &|header: &Header| COLUMNS[..2].iter().all(|name| header.has(name)),
            columns: "a question and a label column, as a sheet of suggestions does. Put them \
                      back, or write to another file with -o",
        };
        let table = Table::read(source, options, &wanted)?;
        let mut columns = Vec::new();
        for name in COLUMNS {
            columns.push(table.header.first_of(&[name], &[])?);
        }
        for (column, name) in table.header.names.iter().enumerate() {
            let is_used = table.rows.iter().any(|row| !row.cell(column).is_empty());
            if !columns.contains(&Some(column)) && (is_used || !name.is_empty()) {
                columns.push(Some(column));
                sheet.added.push(name.clone());
            }
        }
        let mut is_ours = has_record || table.rows.is_empty();
        for row in &table.rows {
            let cell = |column: &Option<usize>| column.and_then(|c| row.cell(c).as_text());
            let cells: Vec<_> = columns.iter().map(|c| cell(c).unwrap_or("")).collect();
            let label = if cells[1].is_empty() { 2 } else { 1 };
            is_ours |= cells[3] == MARK;
            // To clear a question's cell is one way to delete it.
            if !cells[0].is_empty() {
                sheet.rows.push(Row {
                    question: cells[0].into(),
                    name: Name::new(&tidy::block(cells[label]), &tidy::block(cells[2])),
                    others: cells[3..].iter().map(|&cell| cell.into()).collect(),
                });
            }
        }
        require!(
            is_ours,
            Usage,
            "{} exists and this command did not write it; write to another file with -o",
            source.name()
        );
        Ok(sheet)
    }

    /// Adds a model's question below the others of its answer.
    pub(super) fn add(&mut self, question: &str, name: Name) {
        let last = (self.rows.iter()).rposition(|row| row.name.label == name.label);
        let mut others = vec![MARK.to_owned()];
        others.resize(1 + self.added.len(), String::new());
        let row = Row {
            question: question.into(),
            name,
            others,
        };
        self.rows
            .insert(last.map_or(self.rows.len(), |last| last + 1), row);
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let row = |known: &[&str], others: &[String]| {
            let cells = (known.iter().copied()).chain(others.iter().map(String::as_str));
            cells.map(as_text).collect()
        };
        let rows = self.rows.iter().map(|own| {
            let question = from_stranger(&own.question);
            row(&[&question, &own.name.label, &own.name.text], &own.others)
        });
        let header = row(&COLUMNS, &self.added);
        csv(std::iter::once(header).chain(rows), self.delimiter)
    }
}
