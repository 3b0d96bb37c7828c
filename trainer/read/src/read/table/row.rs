//! A table's cells and rows.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use crate::read::limits::{MAX_COLUMNS, MAX_ROW_BYTES};
use crate::read::{Place, Source, tidy};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Empty,
    /// JSON's `null`.
    Null,
    /// Trimmed, and never empty.
    Text(Rc<str>),
    /// A JSON array of texts.
    List(Vec<String>),
    /// An error only if the cell is used. Completes the message "cell B2 …".
    Unreadable(String),
}

impl Cell {
    pub(super) fn new(text: &str) -> Self {
        match tidy::trimmed(text) {
            "" => Self::Empty,
            text => Self::Text(text.into()),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::Empty
    }

    /// The length of the text that it holds.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Empty | Self::Null => 0,
            Self::Text(text) => text.len(),
            Self::List(texts) => texts.iter().map(String::len).sum(),
            Self::Unreadable(problem) => problem.len(),
        }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: usize,
    /// The row's number in a spreadsheet: less than `line` after a cell of several lines.
    pub number: usize,
    /// The cells that are not empty, by column.
    pub(super) cells: Vec<(usize, Cell)>,
    /// How many cells a line of delimited text has, empty ones too. Otherwise 0.
    pub(super) width: usize,
    /// Why its cells cannot be trusted. The row is kept, so that an editor can show it.
    pub(super) problem: Option<String>,
}

impl Row {
    pub(super) fn new(line: usize) -> Self {
        Self {
            line,
            number: line,
            cells: Vec::new(),
            width: 0,
            problem: None,
        }
    }

    /// Fails if its cells cannot be trusted.
    pub(crate) fn check(&self, source: &Source) -> Result<()> {
        match &self.problem {
            Some(problem) => bail!("{}: {problem}", self.place(source)),
            None => Ok(()),
        }
    }

    pub(crate) fn place(&self, source: &Source) -> Place {
        Place {
            row: Some(self.number).filter(|&number| number != self.line),
            ..source.place(self.line)
        }
    }

    /// The columns in which it has something.
    pub(crate) fn columns(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().map(|&(column, _)| column)
    }

    fn find(&self, column: usize) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&column, |&(own, _)| own)
    }

    pub(crate) fn cell(&self, column: usize) -> &Cell {
        self.find(column).map_or(&Cell::Empty, |i| &self.cells[i].1)
    }

    pub(super) fn set(&mut self, column: usize, cell: Cell) {
        match self.find(column) {
            _ if cell.is_empty() => {}
            Ok(index) => self.cells[index].1 = cell,
            Err(index) => self.cells.insert(index, (column, cell)),
        }
    }
}

pub(super) fn check_row_size(
    source: &Source,
    line: usize,
    bytes: usize,
    columns: usize,
) -> Result<()> {
    ensure!(
        bytes <= MAX_ROW_BYTES,
        "{}: this row is longer than {} MiB, the limit",
        source.place(line),
        MAX_ROW_BYTES >> 20
    );
    ensure!(
        columns <= MAX_COLUMNS,
        "{}: there are more than {MAX_COLUMNS} columns, the limit",
        source.place(line)
    );
    Ok(())
}

/// Whether `text` is what a spreadsheet shows for a formula that failed, in any language.
pub(super) fn is_error_value(text: &str) -> bool {
    let is_code = |name: &str| {
        let is_allowed = |c: char| c.is_uppercase() || "/0_¡¿".contains(c);
        name.len() > 2 && name.chars().all(is_allowed)
    };
    match text.strip_prefix('#') {
        Some("N/A" | "NV" | "N/D" | "N/B" | "Н/Д" | "GETTING_DATA") => true,
        Some(rest) if rest.len() > 2 && rest.bytes().all(|own| own == b'#') => true,
        Some(rest) => rest.strip_suffix(['!', '?']).is_some_and(is_code),
        None => text.strip_prefix("Err:5").is_some_and(|own| own.len() == 2),
    }
}
