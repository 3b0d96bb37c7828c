//! Delimited text, workbooks and JSON records, all as rows of cells under a header.

mod delimited;
mod displayed;
mod header;
mod json;
mod ods;
pub(crate) mod records;
mod row;
mod sheet;
mod workbook;
mod xls;
mod xlsx;

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::{InputFormat, ReadOptions, Source, tidy};
use crate::message::{quoted, shortened};
pub(crate) use delimited::has_header;
pub(crate) use header::{Header, letters};
pub(crate) use row::{Cell, Row};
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

#[derive(Debug)]
pub(crate) struct Table {
    pub header: Header,
    /// The rows below the header that are not blank.
    pub rows: Vec<Row>,
    /// What was left out, to tell the user.
    pub notes: Vec<String>,
    format: InputFormat,
    /// What separates the cells of delimited text.
    pub delimiter: Option<u8>,
}

impl Table {
    fn new(header: Header, rows: Vec<Row>, format: InputFormat) -> Self {
        Self {
            header,
            rows,
            notes: Vec::new(),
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
            InputFormat::Xlsx => workbook::read_ragged(source, options, sheet)?,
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
        let titles = Vec::from_iter(rows[..index].iter().map(|row| row.line));
        table
            .notes
            .extend(source.left_out("text above the header", &titles));
        table.drop_headings(source, |row| row.cells == rows[index].cells);
        Ok(table)
    }

    fn drop_headings(&mut self, source: &Source, is_heading: impl Fn(&Row) -> bool) {
        let headings = self.rows.extract_if(.., |row| is_heading(row));
        let lines = Vec::from_iter(headings.map(|row| row.line));
        self.notes
            .extend(source.left_out("a heading between the rows", &lines));
    }

    /// Whether this is a grid, and not a list of records.
    pub(crate) fn has_cells(&self) -> bool {
        self.format != InputFormat::Json
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// How many different things a column holds.
    pub(crate) fn distinct(&self, column: usize) -> usize {
        HashSet::<_>::from_iter(self.column(column).filter(|own| !own.is_empty())).len()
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
            Cell::Text(text) if row::is_error_value(text) => &format!(
                "shows the error {}. Mend its formula, or type the text",
                shortened(text)
            ),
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
