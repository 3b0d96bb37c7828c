//! CSV, TSV and their kin.

use anyhow::{Context, Result, bail, ensure};

use super::{Cell, HEADER_SEARCH_ROWS, Header, Row, Table, Wanted, check_row_size, records};
use crate::message::{counted, quoted};
use crate::read::limits::MAX_ROW_BYTES;
use crate::read::{InputFormat, ReadOptions, Source};

const DELIMITERS: [u8; 4] = *b",;\t|";

pub(super) fn read(source: &Source, options: &ReadOptions, wanted: &Wanted<'_>) -> Result<Table> {
    let (text, delimiter) = text_and_delimiter(source, options, Some(wanted))?;
    let text = regular_quotes(source, &text, char::from(delimiter))?;
    let rows = rows(source, &text, delimiter).collect::<Result<_>>()?;
    let table = Table::under_header(source, InputFormat::Csv, rows, options, wanted)?;
    check_widths(source, &table, delimiter)?;
    Ok(table)
}

pub(super) fn read_ragged(source: &Source, options: &ReadOptions) -> Result<Vec<Row>> {
    let (text, delimiter) = text_and_delimiter(source, options, None)?;
    let text = regular_quotes(source, &text, char::from(delimiter))?;
    rows(source, &text, delimiter).collect()
}

/// The rows that are not blank, whatever their quotation marks and widths, and the delimiter.
pub(super) fn read_as_typed(
    source: &Source,
    options: &ReadOptions,
    wanted: Option<&Wanted<'_>>,
) -> Result<(Vec<Row>, u8)> {
    let (text, delimiter) = text_and_delimiter(source, options, wanted)?;
    let (records, mut rows) = (records::split(&text, char::from(delimiter)), Vec::new());
    for ((record, line), number) in records.iter().zip(records::lines(&records)).zip(1..) {
        let (bytes, width) = (record.cells.iter().map(String::len), record.cells.len());
        check_row_size(source, line, bytes.sum(), width)?;
        let mut row = Row::new(line);
        (row.number, row.width) = (number, width);
        (0..width).for_each(|column| row.set(column, Cell::new(&record.text(column))));
        rows.extend((!row.cells.is_empty()).then_some(row));
    }
    Ok((rows, delimiter))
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
        (Some(name), _, Some(_)) => delimiter_named(name)?,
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

pub(crate) fn delimiter_named(name: &str) -> Result<u8> {
    match name.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[delimiter] if !matches!(delimiter, b'"' | b'\n' | b'\r') => Ok(delimiter),
        _ => bail!(
            "--delimiter takes one ASCII character or \"tab\", not {}",
            quoted(name)
        ),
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
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut breaks_in_cells = 0;
    let rows = reader.into_records().map(move |record| {
        let record = record.with_context(|| source.name().to_owned())?;
        // A record's position is that of the blank lines before it.
        let (line, start) = record
            .position()
            .map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let below = text.as_bytes()[start..].iter();
        let line = line + below.take_while(|&&byte| byte == b'\n').count();
        check_row_size(source, line, record.as_slice().len(), record.len())?;
        let mut row = Row::new(line);
        (row.number, row.width) = (line - breaks_in_cells, record.len());
        breaks_in_cells += record.as_slice().matches('\n').count();
        for (column, text) in record.iter().enumerate() {
            row.set(column, Cell::new(text));
        }
        Ok(row)
    });
    rows.filter(|row: &Result<Row>| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// Rewrites quotation marks as people type them to what RFC 4180 allows.
///
/// The `csv` crate never refuses a file. Left alone, it would split `a, "b, c"` in three, drop the
/// marks from `"Dino" hall`, and let a mark that is never closed swallow the rows below it.
fn regular_quotes(source: &Source, text: &str, delimiter: char) -> Result<String> {
    let is_padding = |c: char| c.is_whitespace() && c != delimiter && c != '\n';
    let cell_end = |text: &str| text.find([delimiter, '\n']).unwrap_or(text.len());
    let mut regular = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let mut end = cell_end(rest);
        let cell = rest.trim_start_matches(is_padding);
        if cell.starts_with('"') {
            let (inside, after) = cell.split_at(closing_quote(cell).unwrap_or(0));
            let after = after.trim_start_matches(is_padding);
            if !inside.is_empty() && cell_end(after) == 0 {
                regular.push_str(inside);
                end = rest.len() - after.len();
            } else if !inside.is_empty() && cell_end(inside) == inside.len() {
                regular.extend(["\"", &rest[..end].replace('"', "\"\""), "\""]);
            } else {
                let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
                bail!(
                    "{}: a quotation mark opens a cell here, but none closes it. Put one at the \
                     cell's end, and double those inside it (\"\")",
                    source.place(line)
                );
            }
        } else {
            regular.push_str(&rest[..end]);
        }
        let mut after = rest[end..].chars();
        regular.extend(after.next());
        rest = after.as_str();
    }
    Ok(regular)
}

/// The offset just past the mark that closes the one at the start of `cell`.
pub(super) fn closing_quote(cell: &str) -> Option<usize> {
    let mut end = 1;
    loop {
        end += cell[end..].find('"')? + 1;
        if !cell[end..].starts_with('"') {
            return Some(end);
        }
        end += 1;
    }
}

/// Refuses a row that a delimiter inside its text has shifted to the right.
fn check_widths(source: &Source, table: &Table, delimiter: u8) -> Result<()> {
    let width = table.header.names.len();
    let narrowest = table.rows.iter().map(|row| row.width).min().unwrap_or(0);
    for row in table.rows.iter().filter(|row| row.width > width) {
        // A delimiter that merely ends the line is harmless, unless it may be an empty last cell
        // that was pushed along.
        let is_trailing = row.cells.last().is_some_and(|&(last, _)| {
            last < width && (row.width == narrowest || last + 1 == width && width == 2)
        });
        ensure!(
            is_trailing,
            "{}: this row has {} cells, but the table has {}. Put quotation marks \
             around text that contains {:?}, or name another --delimiter",
            source.place(row.line),
            row.width,
            counted(width, "column"),
            char::from(delimiter)
        );
    }
    Ok(())
}
