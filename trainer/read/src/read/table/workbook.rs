//! Chooses a workbook's sheet and spreads its merged cells, and reads those of an .xlsx file.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use calamine::{Dimensions, Reader, Xlsx, XlsxError};

use super::sheets::{self, Sheet};
use super::{
    Cell, HEADER_SEARCH_ROWS, Header, Row, Table, Wanted, check_row_size, displayed, header,
};
use crate::message::{listed, quoted};
use crate::read::archive::Archive;
use crate::read::limits::MAX_FILE_BYTES;
use crate::read::tidy::column_key;
use crate::read::{InputFormat, ReadOptions, Source};

type XlsxFile<'a> = Xlsx<Cursor<&'a [u8]>>;

/// What an .xls file starts with, as does any Office file that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

enum Workbook<'a> {
    /// Its sheets are read when they are needed.
    Xlsx(Box<XlsxFile<'a>>),
    Whole(Vec<(String, Sheet)>),
}

impl Workbook<'_> {
    fn sheet_names(&self) -> Vec<String> {
        match self {
            Self::Xlsx(file) => file.sheet_names(),
            Self::Whole(sheets) => sheets.iter().map(|own| own.0.clone()).collect(),
        }
    }

    /// The sheet at a `position` in [`Self::sheet_names`], which is called `name`.
    fn sheet(&mut self, source: &Source, (position, name): &Tab) -> Result<Sheet> {
        match self {
            Self::Xlsx(file) => Ok(Sheet {
                rows: rows(source, file, name)?,
                merges: (file.merge_cells_by_sheet_name(name)).map_err(damaged(source))?,
            }),
            Self::Whole(sheets) => Ok(sheets[*position].1.clone()),
        }
    }
}

/// A sheet's position and name.
type Tab = (usize, String);

pub(super) fn read(source: &Source, options: &ReadOptions, wanted: &Wanted<'_>) -> Result<Table> {
    let mut workbook = open(source)?;
    let header = (!options.no_header).then_some(wanted);
    let (sheet, other_sheets) = match &options.sheet {
        Some(name) => (sheet_named(source, &workbook, name)?, Vec::new()),
        None => choose_sheet(source, &mut workbook, header)?,
    };
    let Sheet { mut rows, merges } = workbook.sheet(source, &sheet)?;
    spread_merges(source, &mut rows, &merges)?;
    let banners = banners(&rows, &merges);
    let rows = rows.into_values().collect();
    let mut table = Table::under_header(source, InputFormat::Xlsx, rows, options, wanted)?;
    let headings = table.rows.extract_if(.., |row| banners.contains(&row.line));
    table.heading_lines.extend(headings.map(|row| row.line));
    table.other_sheets = other_sheets.into_iter().map(|own| own.1).collect();
    Ok(table)
}

pub(super) fn read_ragged(source: &Source, sheet: &str) -> Result<Vec<Row>> {
    let (file, mut workbook) = (source.name(), open(source)?);
    let mut filled = filled_sheets(source, &mut workbook)?;
    if filled.len() > 1 {
        filled.retain(|(_, name)| column_key(name).starts_with(&column_key(sheet)));
    }
    let [only] = &filled[..] else {
        bail!(
            "{file} has several sheets. Call the one to read {}",
            quoted(sheet)
        )
    };
    let Sheet { mut rows, merges } = workbook.sheet(source, only)?;
    spread_merges(source, &mut rows, &merges)?;
    Ok(rows.into_values().collect())
}

/// The sheets of a workbook that hold anything; none if `source` is no workbook.
pub fn sheet_names(source: &Source) -> Vec<String> {
    let filled = open(source).and_then(|mut workbook| filled_sheets(source, &mut workbook));
    filled.into_iter().flatten().map(|own| own.1).collect()
}

/// Goes by the content, as an .xlsx file is often called .xls.
fn open(source: &Source) -> Result<Workbook<'_>> {
    if source.bytes().starts_with(COMPOUND_FILE) {
        return sheets::read_xls(source).map(Workbook::Whole);
    }
    match Archive::open(source, sheets::KIND) {
        Ok(archive) if archive.has("content.xml") => {
            sheets::read_ods(source, archive).map(Workbook::Whole)
        }
        _ => Ok(Workbook::Xlsx(Box::new(open_xlsx(source)?))),
    }
}

/// Unpacks every part once. calamine stops short of a part's checksum, and stated sizes may be false.
fn open_xlsx(source: &Source) -> Result<XlsxFile<'_>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(source.bytes())).map_err(damaged(source))?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged(source))?;
        Source::check_size(source.name(), part.size().saturating_add(unpacked))?;
        let mut bounded = part.take(MAX_FILE_BYTES as u64 + 1 - unpacked);
        unpacked += io::copy(&mut bounded, &mut io::sink()).map_err(damaged(source))?;
        Source::check_size(source.name(), unpacked)?;
    }
    Xlsx::new(Cursor::new(source.bytes())).map_err(damaged(source))
}

fn damaged<E>(source: &Source) -> impl Fn(E) -> anyhow::Error {
    move |_| crate::read::archive::damaged(source, "a workbook")
}

fn sheet_named(source: &Source, workbook: &Workbook<'_>, wanted: &str) -> Result<Tab> {
    let (file, names) = (source.name(), workbook.sheet_names());
    let key = |name: &str| name.trim().to_lowercase();
    let found = names
        .iter()
        .cloned()
        .enumerate()
        .find(|own| key(&own.1) == key(wanted));
    let (wanted, names) = (quoted(wanted), listed(names.iter().map(quoted)));
    found.with_context(|| format!("{file} has no sheet {wanted}, only {names}"))
}

/// The only sheet that holds anything, or else the only one with the `wanted` header and the others.
fn choose_sheet(
    source: &Source,
    workbook: &mut Workbook<'_>,
    wanted: Option<&Wanted<'_>>,
) -> Result<(Tab, Vec<Tab>)> {
    let file = source.name();
    let mut filled = filled_sheets(source, workbook)?;
    let mut fitting = Vec::new();
    for (position, tab) in filled.iter().enumerate() {
        let fits = match wanted.filter(|_| filled.len() > 1) {
            None => true,
            Some(wanted) => (workbook
                .sheet(source, tab)?
                .rows
                .values()
                .take(HEADER_SEARCH_ROWS))
            .any(|row| (wanted.is_header)(&Header::of(row))),
        };
        fitting.extend(fits.then_some(position));
    }
    match fitting[..] {
        [only] => Ok((filled.remove(only), filled)),
        _ => bail!(
            "{file} has several sheets: {}. Choose one with --sheet",
            listed(filled.iter().map(|own| quoted(&own.1)))
        ),
    }
}

/// The sheets that hold anything, of which there is at least one.
fn filled_sheets(source: &Source, workbook: &mut Workbook<'_>) -> Result<Vec<Tab>> {
    let mut filled = Vec::new();
    for (position, name) in workbook.sheet_names().into_iter().enumerate() {
        let is_filled = match workbook {
            Workbook::Xlsx(file) => has_values(file, &name).map_err(damaged(source))?,
            Workbook::Whole(sheets) => !sheets[position].1.rows.is_empty(),
        };
        filled.extend(is_filled.then_some((position, name)));
    }
    ensure!(!filled.is_empty(), "{} is empty", source.name());
    Ok(filled)
}

fn has_values(workbook: &mut XlsxFile<'_>, sheet: &str) -> Result<bool, XlsxError> {
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        // A chart has no cells, but a worksheet that lacks them was cut short.
        Err(XlsxError::NotAWorksheet(kind)) if kind != "worksheet" => return Ok(false),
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
fn rows(source: &Source, workbook: &mut XlsxFile<'_>, sheet: &str) -> Result<BTreeMap<u32, Row>> {
    let is_1904 = workbook.has_1904_epoch();
    let mut cells = workbook
        .worksheet_cells_reader(sheet)
        .map_err(damaged(source))?;
    let mut rows = BTreeMap::new();
    // Counted again because many cells may share one stored text.
    let (mut sheet_bytes, mut row_bytes) = (0, 0);
    let mut previous = None;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged(source))? {
        let (index, column) = cell.get_position();
        let style = cells.styles().get(style);
        let format = style.and_then(|style| style.number_format.as_ref());
        let cell = displayed::cell(cell.get_value(), format, is_1904);
        if cell.is_empty() {
            continue;
        }
        if previous.replace((index, column)) >= Some((index, column)) {
            let cell = name_cell((index, column));
            return Err(damaged(source)(format!("cell {cell} is out of order")));
        }
        let row = rows.entry(index).or_insert_with(|| {
            row_bytes = 0;
            Row::new(index as usize + 1)
        });
        let bytes = cell.bytes();
        row_bytes += bytes;
        sheet_bytes += bytes as u64;
        check_row_size(source, row.line, row_bytes, column as usize + 1)?;
        Source::check_size(source.name(), sheet_bytes)?;
        row.set(column as usize, cell);
    }
    Ok(rows)
}

fn name_cell((row, column): (u32, u32)) -> String {
    format!("{}{}", header::letters(column as usize), row as usize + 1)
}

/// Copies each merged cell down its rows.
fn spread_merges(
    source: &Source,
    rows: &mut BTreeMap<u32, Row>,
    merges: &[Dimensions],
) -> Result<()> {
    let mut tall: Vec<_> = merges.iter().filter(|m| m.start.0 < m.end.0).collect();
    tall.sort_by_key(|merge| (merge.start.1, merge.start.0));
    let (mut previous_end, mut copied_bytes) = (None, 0);
    for merge in tall {
        let ((top, column), bottom) = (merge.start, merge.end.0);
        if previous_end.replace((column, bottom)) >= Some((column, top)) {
            let cell = name_cell(merge.start);
            return Err(damaged(source)(format!("merged cells overlap at {cell}")));
        }
        let column = column as usize;
        let Some(cell) = rows.get(&top).map(|row| row.cell(column).clone()) else {
            continue;
        };
        for (_, row) in rows.range_mut(top..=bottom) {
            copied_bytes += (size_of::<Cell>() + cell.bytes()) as u64;
            Source::check_size(source.name(), copied_bytes)?;
            row.set(column, cell.clone());
        }
    }
    Ok(())
}

/// The lines that hold only one cell, merged across.
fn banners(rows: &BTreeMap<u32, Row>, merges: &[Dimensions]) -> HashSet<usize> {
    let mut wide: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for merge in merges.iter().filter(|merge| merge.start.1 < merge.end.1) {
        let (row, column) = merge.start;
        wide.entry(row).or_default().push(column as usize);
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
