//! CSV, TSV and their kin.

use anyhow::{Result, bail};

use super::row::{Cell, Row, check_row_size};
use super::{HEADER_SEARCH_ROWS, Header, Table, Wanted, records};
use crate::message::counted;
use crate::read::limits::MAX_ROW_BYTES;
use crate::read::options::delimiter_named;
use crate::read::{InputFormat, ReadOptions, Source};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// With no header `wanted`, every row is read, whatever its length.
pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    wanted: Option<&Wanted<'_>>,
) -> Result<Table> {
    let (text, delimiter) = text_and_delimiter(source, options, wanted)?;
    let rows: Vec<_> = rows(source, &text, delimiter).collect::<Result<_>>()?;
    let mut table = match wanted {
        Some(wanted) => Table::under_header(source, InputFormat::Csv, rows, options, wanted)?,
        None => Table::new(Header::lettered(&rows), rows, InputFormat::Csv),
    };
    if wanted.is_some() {
        mark_shifted_rows(&mut table, delimiter);
    }
    table.delimiter = Some(delimiter);
    Ok(table)
}

/// With no header `wanted` or even width to go by, the delimiter is the one that makes the most cells.
fn text_and_delimiter(
    source: &Source,
    options: &ReadOptions,
    wanted: Option<&Wanted<'_>>,
) -> Result<(String, u8)> {
    let text = source.text(options)?;
    let (stated, text) = stated_delimiter(&text);
    let cells = |&delimiter: &u8| {
        let top = rows(source, text, delimiter).take(HEADER_SEARCH_ROWS);
        top.flatten().map(|row| row.width).sum::<usize>()
    };
    let delimiter = match (&options.delimiter, stated, wanted) {
        (Some(name), ..) => delimiter_named(name)?,
        (_, Some(stated), _) => stated,
        (_, _, None) => (DELIMITERS.into_iter().rev().max_by_key(cells)).unwrap_or(b','),
        _ if options.no_header => even_delimiter(source, text)?,
        (_, _, Some(wanted)) => header_delimiter(source, text, wanted),
    };
    Ok((text.into(), delimiter))
}

/// Takes off the `sep=;` that tells Excel the delimiter, and leaves its line blank.
fn stated_delimiter(text: &str) -> (Option<u8>, &str) {
    match text.as_bytes().split_at_checked(4) {
        Some((key, &[delimiter, b'\n', ..])) if key.eq_ignore_ascii_case(b"sep=") => {
            (Some(delimiter), &text[5..])
        }
        _ => (None, text),
    }
}

/// The delimiter that reveals the header, or else the one that best splits the first rows.
fn header_delimiter(source: &Source, text: &str, wanted: &Wanted<'_>) -> u8 {
    let merit = |&delimiter: &u8| {
        let mut top = top_rows(source, text, delimiter).peekable();
        let first_width = top.peek().map_or(0, |row| row.width);
        let is_header = |(_, row): &(usize, Row)| (wanted.is_header)(&Header::of(row));
        let header = top.enumerate().find(is_header);
        let header = header.map(|(index, row)| (std::cmp::Reverse(index), row.width));
        (header, first_width)
    };
    let best = DELIMITERS.into_iter().rev().max_by_key(merit);
    best.unwrap_or(b',')
}

/// Whether one of the first lines of `text` is a header, with any of the usual delimiters.
pub(crate) fn has_header(source: &Source, text: &str, is_header: &dyn Fn(&Header) -> bool) -> bool {
    let fits =
        |delimiter| top_rows(source, text, delimiter).any(|row| is_header(&Header::of(&row)));
    stated_delimiter(text).0.is_some() || DELIMITERS.into_iter().any(fits)
}

/// Line by line, so that a stray quotation mark in a title hides nothing.
fn top_rows(source: &Source, text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    text.lines()
        .filter(|line| line.contains(char::is_alphanumeric))
        .take(HEADER_SEARCH_ROWS)
        .filter(|line| line.len() <= MAX_ROW_BYTES)
        .filter_map(move |line| rows(source, line, delimiter).next()?.ok())
}

/// The only delimiter that gives the first rows the same number of cells.
fn even_delimiter(source: &Source, text: &str) -> Result<u8> {
    let splits_evenly = |&delimiter: &u8| {
        let top = rows(source, text, delimiter).take(HEADER_SEARCH_ROWS);
        let mut widths = top.map(|row| row.map_or(0, |row| row.width));
        let first = widths.next().unwrap_or(0);
        first > 1 && widths.all(|width| width == first)
    };
    let name = source.name();
    match Vec::from_iter(DELIMITERS.into_iter().filter(splits_evenly))[..] {
        [only] => Ok(only),
        _ => bail!("{name}: cannot tell what separates the cells. Name it with --delimiter"),
    }
}

/// The rows that are not blank.
fn rows<'a>(
    source: &'a Source,
    text: &'a str,
    delimiter: u8,
) -> impl Iterator<Item = Result<Row>> + 'a {
    let mut line = 1;
    let records = records::split(text, char::from(delimiter)).zip(1..);
    let rows = records.map(move |(record, number)| {
        let mut row = Row::new(line);
        line += record.lines();
        (row.number, row.width) = (number, record.cells.len());
        let bytes = record.cells.iter().map(|cell| cell.len()).sum();
        check_row_size(source, row.line, bytes, row.width)?;
        for (column, cell) in record.cells.iter().enumerate() {
            row.set(column, Cell::new(&records::text(cell)));
        }
        if record.cells.iter().any(|cell| records::is_unclosed(cell)) {
            row.problem = Some("a quotation mark opens a cell here, but none closes it. Put one at the cell's end, and double those inside it (\"\")".into());
        }
        Ok(row)
    });
    rows.filter(|row: &Result<Row>| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// Finds the rows that a delimiter inside their text has shifted to the right.
fn mark_shifted_rows(table: &mut Table, delimiter: u8) {
    let width = table.header.names.len();
    let narrowest = table.rows.iter().map(|row| row.width).min().unwrap_or(0);
    for row in table.rows.iter_mut().filter(|row| row.width > width) {
        // A delimiter that merely ends the line is harmless, unless it may be an empty last cell
        // that was pushed along.
        let is_trailing = row.cells.last().is_some_and(|&(last, _)| {
            last < width && (row.width == narrowest || last + 1 == width && width == 2)
        });
        if !is_trailing {
            row.problem.get_or_insert(format!(
                "this row has {} cells, but the table has {}. Put quotation marks around text that \
                 contains {:?}, or name another --delimiter",
                row.width,
                counted(width, "column"),
                char::from(delimiter)
            ));
        }
    }
}
