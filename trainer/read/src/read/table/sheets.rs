//! The workbooks that are read whole when they are opened: OpenDocument's, and Excel's before 2007.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::Result;
use calamine::{Data, DataRef, Dimensions, Reader, Xls, XlsOptions};

use super::{Cell, Row, check_row_size, displayed};
use crate::message::shortened;
use crate::read::Source;
use crate::read::archive::{Allowance, Archive, damaged};
use crate::read::contained::contained;
use crate::read::limits::{MAX_COLUMNS, MAX_ROW_BYTES, MAX_UNPACKED_BYTES};
use crate::read::xml::{self, Xml};

pub(super) const KIND: &str = "a workbook";

#[derive(Clone, Default)]
pub(super) struct Sheet {
    /// Those that are not blank, by their index.
    pub rows: BTreeMap<u32, Row>,
    pub merges: Vec<Dimensions>,
}

pub(super) fn read_xls(source: &Source) -> Result<Vec<(String, Sheet)>> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_UNPACKED_BYTES / size_of::<Data>();
    let open = || Xls::new_with_options(Cursor::new(source.bytes()), options);
    let mut workbook = contained(source, KIND, || open().map_err(|_| damaged(source, KIND)))?;
    let (mut sheets, mut allowance) = (Vec::new(), Allowance::new(source));
    for (name, range) in workbook.worksheets() {
        let mut sheet = Sheet {
            merges: workbook
                .merge_cells_by_sheet_name(&name)
                .unwrap_or_default(),
            ..Sheet::default()
        };
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let (cell, index) = (xls_cell(value), top + row as u32);
            let (line, column) = (index as usize + 1, left as usize + column);
            allowance.spend(cell.bytes())?;
            check_row_size(source, line, cell.bytes(), column + 1)?;
            if !cell.is_empty() {
                let row = sheet.rows.entry(index).or_insert_with(|| Row::new(line));
                row.set(column, cell);
            }
        }
        sheets.push((name, sheet));
    }
    Ok(sheets)
}

/// calamine does not give this format's number formats, so 12.5 might be shown as £12.50 or as 1250%.
fn xls_cell(value: &Data) -> Cell {
    let value = match value {
        Data::Empty => DataRef::Empty,
        Data::String(text) => DataRef::SharedString(text),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) if number.fract() == 0.0 => DataRef::Float(*number),
        _ => {
            let problem = "holds a date or a fraction, whose look is not read from an .xls file. \
                           Save the file as .xlsx";
            return Cell::Unreadable(problem.into());
        }
    };
    displayed::cell(&value, None, false)
}

/// A cell of an OpenDocument sheet, while it is read.
#[derive(Default)]
struct OdsCell {
    text: String,
    repeats: usize,
    is_error: bool,
    open_paragraphs: usize,
}

/// The file holds each cell's text as it is displayed, and calamine would give the bare value.
pub(super) fn read_ods(source: &Source, mut archive: Archive<'_>) -> Result<Vec<(String, Sheet)>> {
    let (mut sheets, mut allowance) = (Vec::<(String, Sheet)>::new(), Allowance::new(source));
    let (mut row, mut cell) = (Row::new(1), OdsCell::default());
    let (mut index, mut column, mut row_repeats) = (0_u32, 0_usize, 1);
    let skipped = ["annotation", "frame", "shapes", "tracked-changes"];
    xml::walk(&archive.part("content.xml")?, &skipped, |event| {
        let line = index as usize + 1;
        match (event, sheets.last_mut().map(|own| &mut own.1)) {
            (Xml::Open("table", tag), _) => {
                let name = tag.get("name").unwrap_or_default();
                let plain = quick_xml::escape::unescape(&name).unwrap_or_default();
                sheets.push((plain.into(), Sheet::default()));
                index = 0;
            }
            (Xml::Open("table-row", tag), _) => {
                let repeats = tag.number("number-rows-repeated").unwrap_or(1);
                (column, row_repeats) = (0, repeats.try_into().unwrap_or(u32::MAX));
            }
            (Xml::Open("table-cell" | "covered-table-cell", tag), Some(sheet)) => {
                let count = |name| tag.number(name).unwrap_or(1).clamp(1, MAX_COLUMNS);
                cell = OdsCell {
                    repeats: count("number-columns-repeated"),
                    is_error: tag.any("value-type", "error"),
                    ..OdsCell::default()
                };
                let [down, across] =
                    ["number-rows-spanned", "number-columns-spanned"].map(|own| count(own) - 1);
                if down + across > 0 && column < MAX_COLUMNS {
                    let end = (index.saturating_add(down as u32), (column + across) as u32);
                    let start = (index, column as u32);
                    sheet.merges.push(Dimensions { start, end });
                }
            }
            (Xml::Open("p", _), _) => cell.open_paragraphs += 1,
            (Xml::Close("p"), _) => {
                cell.open_paragraphs = cell.open_paragraphs.saturating_sub(1);
                cell.text.push('\n');
            }
            (Xml::Open("line-break", _), _) => cell.text.push('\n'),
            (Xml::Open("tab", _), _) => cell.text.push('\t'),
            (Xml::Open("s", tag), _) => {
                let spaces = tag.number("c").unwrap_or(1).min(MAX_ROW_BYTES);
                allowance.spend(spaces)?;
                cell.text += &" ".repeat(spaces);
            }
            (Xml::Text(text), _) if cell.open_paragraphs > 0 => cell.text += text,
            (Xml::Close("table-cell" | "covered-table-cell"), _) => {
                let own = match cell.is_error {
                    true => Cell::Unreadable(format!("shows the error {}", shortened(&cell.text))),
                    false => Cell::new(&cell.text),
                };
                let end = column.saturating_add(cell.repeats);
                if !own.is_empty() {
                    check_row_size(source, line, own.bytes(), end)?;
                    let each = (size_of::<Row>() + own.bytes()).saturating_mul(cell.repeats);
                    allowance.spend(each.saturating_mul(row_repeats.max(1) as usize))?;
                    (column..end).for_each(|column| row.set(column, own.clone()));
                }
                column = end;
            }
            (Xml::Close("table-row"), Some(sheet)) => {
                let cells = std::mem::take(&mut row.cells);
                let end = index.saturating_add(row_repeats);
                for index in (index..end).take_while(|_| !cells.is_empty()) {
                    let (cells, blank) = (cells.clone(), Row::new(index as usize + 1));
                    sheet.rows.insert(index, Row { cells, ..blank });
                }
                index = end;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(sheets)
}
