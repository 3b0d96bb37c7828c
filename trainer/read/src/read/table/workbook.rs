//! Chooses the sheet of a workbook to read.

use anyhow::{Context, Result, bail, ensure};

use super::sheet::{KIND, Sheet};
use super::{HEADER_SEARCH_ROWS, Header, Row, Table, Wanted, ods, xls, xlsx};
use crate::message::{counted, listed, quoted};
use crate::read::archive::Archive;
use crate::read::contained::contained;
use crate::read::tidy::column_key;
use crate::read::{InputFormat, ReadOptions, Source};

/// What an .xls file starts with, as does any Office file that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn read(source: &Source, options: &ReadOptions, wanted: &Wanted<'_>) -> Result<Table> {
    let (file, mut notes) = (source.name(), Vec::new());
    let (mut sheets, hidden) = open(source)?;
    let all = names(&sheets);
    if let Some(name) = &options.sheet {
        let is_named = |own: &Sheet| own.name.trim().to_lowercase() == name.trim().to_lowercase();
        let name = quoted(name);
        ensure!(
            !hidden.iter().any(is_named),
            "{file}: the sheet {name} is hidden. Show it, or choose another"
        );
        sheets.retain(is_named);
        ensure!(!sheets.is_empty(), "{file} has no sheet {name}, only {all}");
    } else if sheets.len() > 1 && !options.no_header {
        let lacks_header = |sheet: &mut Sheet| {
            let mut top = sheet.rows.values().take(HEADER_SEARCH_ROWS);
            !top.any(|row| (wanted.is_header)(&Header::of(row)))
        };
        notes.extend(sheets.extract_if(.., lacks_header).map(|sheet| {
            format!(
                "{file}: left out the sheet {}, which has no header that fits",
                quoted(sheet.name)
            )
        }));
    }
    let Ok([sheet]) = <[_; 1]>::try_from(sheets) else {
        bail!("{file} has several sheets: {all}. Choose one with --sheet")
    };
    if !hidden.is_empty() {
        let count = counted(hidden.len(), "hidden sheet");
        notes.push(format!("{file}: left out {count}: {}", names(&hidden)));
    }
    let banners = sheet.banners();
    let rows = sheet.visible_rows(source, options, &mut notes)?;
    let mut table = Table::under_header(source, InputFormat::Xlsx, rows, options, wanted)?;
    table.drop_headings(source, |row| banners.contains(&row.line));
    table.notes.splice(..0, notes);
    Ok(table)
}

pub(super) fn read_ragged(source: &Source, options: &ReadOptions, sheet: &str) -> Result<Vec<Row>> {
    let (file, (mut sheets, _)) = (source.name(), open(source)?);
    if sheets.len() > 1 {
        sheets.retain(|own| column_key(&own.name).starts_with(&column_key(sheet)));
    }
    let only = sheets.pop().filter(|_| sheets.is_empty());
    let advice = || {
        format!(
            "{file} has several sheets. Call the one to read {}",
            quoted(sheet)
        )
    };
    only.with_context(advice)?
        .visible_rows(source, options, &mut Vec::new())
}

/// The visible sheets of a workbook that hold anything; none if `source` is no workbook.
pub fn sheet_names(source: &Source) -> Vec<String> {
    let (visible, _) = open(source).unwrap_or_default();
    visible.into_iter().map(|own| own.name).collect()
}

fn names(sheets: &[Sheet]) -> String {
    listed(sheets.iter().map(|own| quoted(&own.name)))
}

/// The sheets that hold anything: the visible ones, of which there is at least one, and the hidden.
fn open(source: &Source) -> Result<(Vec<Sheet>, Vec<Sheet>)> {
    // By the content, as an .xlsx file is often called .xls.
    let sheets = match Archive::open(source, KIND) {
        _ if source.bytes().starts_with(COMPOUND_FILE) => {
            contained(source, KIND, || xls::read(source))
        }
        Ok(archive) if archive.has("content.xml") => ods::read(source, archive),
        archive => xlsx::read(source, archive?),
    };
    let filled = sheets?.into_iter().filter(|own| !own.rows.is_empty());
    let (hidden, visible): (Vec<_>, Vec<_>) = filled.partition(|own| own.is_hidden);
    let rest = if hidden.is_empty() {
        ""
    } else {
        ", but for its hidden sheets"
    };
    ensure!(!visible.is_empty(), "{} is empty{rest}", source.name());
    Ok((visible, hidden))
}
