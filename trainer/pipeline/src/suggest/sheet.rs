//! The sheet of suggestions, which goes to a spreadsheet program and comes back.
//!
//! Every row carries its answer's label and text, so that any rows can be deleted or sorted.

use super::names::Name;
use crate::read::table::{Header, Table, Wanted};
use crate::read::{DECLINE_LABEL, ReadOptions, Source, tidy};
use crate::{Result, require};

/// The ordinary reader knows all four.
const COLUMNS: [&str; 4] = ["question", "label", "answer", "category"];

/// The category of every row that a model wrote.
const MARK: &str = "model-written";

/// A zero-width space. It makes a cell text, and the readers trim it, as they would no apostrophe.
const AS_TEXT: char = '\u{200b}';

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
        // Without a byte order mark, Excel would garble each £ and é.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::from("\u{feff}"));
        let mut write = |known: &[&str], others: &[String]| {
            let cells = (known.iter().copied()).chain(others.iter().map(String::as_str));
            let written = writer.write_record(cells.map(as_text));
            written.expect("the rows are in memory and of one width");
        };
        write(&COLUMNS, &self.added);
        for row in &self.rows {
            let question = inert(&row.question);
            write(&[&question, &row.name.label, &row.name.text], &row.others);
        }
        writer.into_inner().expect("the rows are in memory")
    }
}

/// `cell`, such that a spreadsheet takes it for no formula, number, date or truth value.
fn as_text(cell: &str) -> String {
    let mut words = cell.split(|c: char| !c.is_alphabetic());
    let may_be_date = words.next().is_some_and(|month| month.len() >= 3)
        && words.all(str::is_empty)
        && cell.contains(char::is_numeric);
    let is_truth = ["true", "false"].contains(&&*cell.to_lowercase());
    let is_text = cell.starts_with(char::is_alphabetic) && !may_be_date && !is_truth;
    if is_text || cell.is_empty() || cell == DECLINE_LABEL {
        cell.into()
    } else {
        format!("{AS_TEXT}{cell}")
    }
}

/// `question`, with no formula inside it for a program that splits cells at the other delimiter.
fn inert(question: &str) -> String {
    let mut safe = String::new();
    for piece in question.split_inclusive([',', ';']) {
        let start = piece.trim_start_matches([' ', '"']);
        if !safe.is_empty() && start.starts_with(['=', '+', '-', '@']) {
            safe.push(AS_TEXT);
        }
        safe += piece;
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cells_that_a_spreadsheet_would_convert_are_marked() {
        for cell in [
            "=1+1", "+44 20", "-x", "@SUM(A1)", "＝1", "007", "1-2", "(5)", "mar1", "May 5", "True",
        ] {
            assert_eq!(as_text(cell), format!("\u{200b}{cell}"));
        }
        for cell in ["", "(decline)", "c12", "is it 5 or 6", "où", "北京"] {
            assert_eq!(as_text(cell), cell);
        }
    }

    #[test]
    fn a_formula_after_a_delimiter_is_marked_once() {
        let safe = inert("a, b;=1+1, \"@c");
        assert_eq!(safe, "a, b;\u{200b}=1+1,\u{200b} \"@c");
        assert_eq!(inert(&safe), safe);
    }
}
