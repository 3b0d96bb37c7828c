//! Excel workbooks.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;

use anyhow::{Context, Result, anyhow, bail};
use calamine::{Dimensions, Reader, Xlsx, XlsxError};

use super::{Row, Table, Wanted, check_row_size, displayed};
use crate::data::source::check_size;
use crate::data::{InputFormat, ReadOptions, Source};
use crate::terminal::{listed, plain, quoted};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(source: &Source, options: &ReadOptions, wanted: &Wanted<'_>) -> Result<Table> {
    let archive = zip::ZipArchive::new(Cursor::new(source.bytes()));
    let unpacked = archive
        .ok()
        .and_then(|archive| archive.decompressed_size())
        .unwrap_or(0);
    check_size(source.name(), unpacked.try_into().unwrap_or(u64::MAX))?;

    let mut workbook = Xlsx::new(Cursor::new(source.bytes())).map_err(damaged(source))?;
    let sheet = choose_sheet(source, &mut workbook, options.sheet.as_deref())?;
    let mut rows = rows(source, &mut workbook, &sheet)?;
    let merges = workbook
        .merge_cells_by_sheet_name(&sheet)
        .map_err(damaged(source))?;
    let banners = spread_merges(&mut rows, &merges);
    let rows = rows.into_values().collect();
    let mut table = Table::under_header(source, InputFormat::Xlsx, rows, options, wanted)?;
    let headings = table.rows.extract_if(.., |row| banners.contains(&row.line));
    table.heading_lines.extend(headings.map(|row| row.line));
    Ok(table)
}

fn damaged(source: &Source) -> impl Fn(XlsxError) -> anyhow::Error {
    move |error| {
        anyhow!(
            "{} cannot be read as a workbook ({}). Save it again as .xlsx, with no password",
            source.name(),
            plain(&error.to_string())
        )
    }
}

fn choose_sheet(
    source: &Source,
    workbook: &mut Workbook<'_>,
    wanted: Option<&str>,
) -> Result<String> {
    let file = source.name();
    let list =
        |names: &[String]| listed(&names.iter().map(|name| quoted(name)).collect::<Vec<_>>());
    let names = workbook.sheet_names();
    if let Some(wanted) = wanted {
        let found = names
            .iter()
            .find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        return found.cloned().with_context(|| {
            format!(
                "{file} has no sheet {}, only {}",
                quoted(wanted),
                list(&names)
            )
        });
    }
    let mut filled = Vec::new();
    for name in names {
        if has_values(workbook, &name).map_err(damaged(source))? {
            filled.push(name);
        }
    }
    match filled.as_slice() {
        [] => bail!("{file} is empty"),
        [only] => Ok(only.clone()),
        _ => bail!(
            "{file} has several sheets: {}. Choose one with --sheet",
            list(&filled)
        ),
    }
}

fn has_values(workbook: &mut Workbook<'_>, sheet: &str) -> Result<bool, XlsxError> {
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(false),
        cells => cells?,
    };
    while let Some(cell) = cells.next_cell()? {
        if !displayed::cell(cell.get_value(), None, false).is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The rows that are not blank, by their index. One stray cell far away costs nothing.
fn rows(source: &Source, workbook: &mut Workbook<'_>, sheet: &str) -> Result<BTreeMap<u32, Row>> {
    let is_1904 = workbook.has_1904_epoch();
    let mut cells = workbook
        .worksheet_cells_reader(sheet)
        .map_err(damaged(source))?;
    let mut rows = BTreeMap::new();
    // Counted again because many cells may share one stored text.
    let (mut sheet_bytes, mut row_bytes) = (0, 0);
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged(source))? {
        let (index, column) = cell.get_position();
        let format = cells
            .styles()
            .get(style)
            .and_then(|style| style.number_format.as_ref());
        let cell = displayed::cell(cell.get_value(), format, is_1904);
        if cell.is_empty() {
            continue;
        }
        let row = rows.entry(index).or_insert_with(|| {
            row_bytes = 0;
            Row::new(index as usize + 1)
        });
        let bytes = cell.as_text().map_or(0, str::len);
        row_bytes += bytes;
        sheet_bytes += bytes as u64;
        check_row_size(source, row.line, row_bytes, column as usize + 1)?;
        check_size(source.name(), sheet_bytes)?;
        row.set(column as usize, cell);
    }
    Ok(rows)
}

/// Copies each merged cell down its rows. Returns the lines that hold only one cell, merged across.
fn spread_merges(rows: &mut BTreeMap<u32, Row>, merges: &[Dimensions]) -> HashSet<usize> {
    for merge in merges.iter().filter(|merge| merge.start.0 < merge.end.0) {
        let column = merge.start.1 as usize;
        let Some(cell) = rows.get(&merge.start.0).map(|row| row.cell(column).clone()) else {
            continue;
        };
        for (_, row) in rows.range_mut(merge.start.0..=merge.end.0) {
            row.set(column, cell.clone());
        }
    }
    let mut wide: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for merge in merges.iter().filter(|merge| merge.start.1 < merge.end.1) {
        wide.entry(merge.start.0)
            .or_default()
            .push(merge.start.1 as usize);
    }
    let banners = wide.iter().filter_map(|(index, columns)| {
        let row = rows.get(index)?;
        // With a second merge beside it, it is a question whose wide answer cell is empty.
        let is_banner =
            matches!((&row.cells[..], &columns[..]), ([(filled, _)], [merged]) if filled == merged);
        is_banner.then_some(row.line)
    });
    banners.collect()
}
