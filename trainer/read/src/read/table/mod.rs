//! Delimited text, workbooks and JSON records, all as rows of cells under a header.

mod delimited;
mod displayed;
mod header;
mod json;
pub(crate) mod records;
mod sheets;
mod workbook;

use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::limits::{MAX_COLUMNS, MAX_ROW_BYTES};
use super::{InputFormat, Place, ReadOptions, Source, tidy};
use crate::message::quoted;
pub(crate) use delimited::{delimiter_named, has_header};
pub(crate) use header::{Header, letters};
pub use workbook::sheet_names;

/// How many rows that are not blank may be searched for the header.
const HEADER_SEARCH_ROWS: usize = 50;

/// What separates the items of a list in a cell: a semicolon in any script, or a line break.
const LIST_SEPARATORS: [char; 4] = [';', '；', '؛', '\n'];

/// How to tell the header from a title above it.
pub(crate) struct Wanted<'a> {
    pub is_header: &'a dyn Fn(&Header) -> bool,
    /// Completes the message "no header names …".
    pub columns: &'a str,
}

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
    fn new(text: &str) -> Self {
        match tidy::trimmed(text) {
            "" => Self::Empty,
            text => Self::Text(text.into()),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::Empty
    }

    /// The length of the text that it holds.
    fn bytes(&self) -> usize {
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
    cells: Vec<(usize, Cell)>,
    /// How many cells a line of delimited text has, empty ones too. Otherwise 0.
    width: usize,
    /// Why its cells cannot be trusted. The row is kept, so that an editor can show it.
    problem: Option<String>,
}

impl Row {
    fn new(line: usize) -> Self {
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

    fn set(&mut self, column: usize, cell: Cell) {
        match self.find(column) {
            _ if cell.is_empty() => {}
            Ok(index) => self.cells[index].1 = cell,
            Err(index) => self.cells.insert(index, (column, cell)),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Table {
    pub header: Header,
    /// The rows below the header that are not blank.
    pub rows: Vec<Row>,
    /// The lines above the header that are not blank.
    title_lines: Vec<usize>,
    /// Lines taken out of `rows`: the header again, or a heading merged across the table.
    heading_lines: Vec<usize>,
    /// The sheets that were passed over, though not empty, as they have no header.
    other_sheets: Vec<String>,
    format: InputFormat,
    /// What separates the cells of delimited text.
    pub delimiter: Option<u8>,
}

impl Table {
    fn new(header: Header, rows: Vec<Row>, format: InputFormat) -> Self {
        Self {
            header,
            rows,
            title_lines: Vec::new(),
            heading_lines: Vec::new(),
            other_sheets: Vec::new(),
            format,
            delimiter: None,
        }
    }

    /// Reads `source` as a workbook or JSON if it is one, and otherwise as delimited text.
    pub(crate) fn read(
        source: &Source,
        options: &ReadOptions,
        wanted: &Wanted<'_>,
    ) -> Result<Self> {
        match source.format(options)? {
            InputFormat::Xlsx => workbook::read(source, options, wanted),
            InputFormat::Json | InputFormat::Rasa => json::read(source, options, wanted),
            InputFormat::Word | InputFormat::Pdf | InputFormat::Html | InputFormat::Dialogflow => {
                bail!("{} is not a sheet. Save it as .xlsx or .csv", source.name())
            }
            _ => delimited::read(source, options, Some(wanted)),
        }
    }

    /// Reads every row of `source`, whatever their lengths, as if there were no header. Of a workbook's
    /// several sheets, it reads the one whose name starts with `sheet`.
    pub(crate) fn read_ragged(source: &Source, options: &ReadOptions, sheet: &str) -> Result<Self> {
        let format = source.format(options)?;
        let rows = match format {
            InputFormat::Xlsx => workbook::read_ragged(source, sheet)?,
            InputFormat::Csv | InputFormat::Text => return delimited::read(source, options, None),
            _ => bail!(
                "{} is not a sheet. Save it as .xlsx, .csv or .txt",
                source.name()
            ),
        };
        Ok(Self::new(Header::lettered(&rows), rows, format))
    }

    /// Finds the header among a grid's `rows`, none of which is blank.
    fn under_header(
        source: &Source,
        format: InputFormat,
        mut rows: Vec<Row>,
        options: &ReadOptions,
        wanted: &Wanted<'_>,
    ) -> Result<Self> {
        ensure!(!rows.is_empty(), "{} is empty", source.name());
        if options.no_header {
            return Ok(Self::new(Header::lettered(&rows), rows, format));
        }
        let top = &rows[..rows.len().min(HEADER_SEARCH_ROWS)];
        let is_header = |row| (wanted.is_header)(&Header::of(row));
        let Some(index) = top.iter().position(is_header) else {
            let likeliest = top.iter().find(|r| r.cells.len() > 1).unwrap_or(&top[0]);
            let others = match format {
                InputFormat::Csv => "--no-header, --delimiter and --input-format",
                _ => "--no-header",
            };
            bail!(
                "{}: no header names {}, or see {others}. This row has {}",
                source.place(likeliest.line),
                wanted.columns,
                Header::of(likeliest).listed()
            );
        };
        let mut table = Self::new(Header::of(&rows[index]), rows.split_off(index + 1), format);
        table.title_lines = rows[..index].iter().map(|row| row.line).collect();
        let repeats = table
            .rows
            .extract_if(.., |row| row.cells == rows[index].cells);
        table.heading_lines = repeats.map(|row| row.line).collect();
        Ok(table)
    }

    /// What was left out, to tell the user.
    pub(crate) fn notes(&self, source: &Source) -> impl Iterator<Item = String> {
        let name = source.name();
        let sheets = self.other_sheets.iter().map(quoted).map(move |sheet| {
            format!("{name}: left out the sheet {sheet}, which has no header that fits")
        });
        sheets
            .chain(source.left_out("text above the header", &self.title_lines))
            .chain(source.left_out("a heading between the rows", &self.heading_lines))
    }

    /// Whether this is a grid, and not a list of records.
    pub(crate) fn has_cells(&self) -> bool {
        self.format != InputFormat::Json
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// The text in a cell, or `None` if it is empty or null, or there is no such column.
    pub(crate) fn text<'a>(
        &self,
        source: &Source,
        row: &'a Row,
        column: impl Into<Option<usize>>,
    ) -> Result<Option<&'a str>> {
        row.check(source)?;
        let Some(column) = column.into() else {
            return Ok(None);
        };
        let problem = match row.cell(column) {
            Cell::Empty | Cell::Null => return Ok(None),
            Cell::Text(text) => return Ok(Some(text)),
            Cell::List(texts) if texts.len() <= 1 => return Ok(texts.first().map(String::as_str)),
            Cell::List(_) => "is a list of several texts: keep one",
            Cell::Unreadable(problem) => problem,
        };
        let (place, cell) = (source.place(row.line), self.name_cell(row, column));
        bail!("{place}: {cell} {problem}")
    }

    /// The items of the list in a cell.
    pub(crate) fn list<'a>(
        &self,
        source: &Source,
        row: &'a Row,
        column: impl Into<Option<usize>>,
    ) -> Result<Vec<&'a str>> {
        let column = column.into();
        let texts = match column.map(|column| row.cell(column)) {
            Some(Cell::List(texts)) => texts.iter().map(String::as_str).collect(),
            _ => Vec::from_iter(self.text(source, row, column)?),
        };
        Ok(texts.into_iter().flat_map(items).collect())
    }

    /// "cell B7", or a JSON field's name.
    pub(crate) fn name_cell(&self, row: &Row, column: usize) -> String {
        match self.header.names.get(column) {
            Some(name) if !self.has_cells() => format!("the field {}", quoted(name)),
            _ => format!("cell {}{}", header::letters(column), row.number),
        }
    }
}

/// The items of the list in a cell's `text`.
pub(crate) fn items(text: &str) -> impl Iterator<Item = &str> {
    let items = text.split(LIST_SEPARATORS).map(tidy::trimmed);
    items.filter(|item| !item.is_empty())
}

fn check_row_size(source: &Source, line: usize, bytes: usize, columns: usize) -> Result<()> {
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
