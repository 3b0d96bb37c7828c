//! Excel's workbooks. calamine reads the cells, but not what hides them or how their runs look.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{Reader, SheetVisible, Xlsx, XlsxError};

use super::displayed::{self, GENERAL};
use super::row::Cell;
use super::sheet::{KIND, Sheet};
use crate::read::Source;
use crate::read::archive::{Allowance, Archive, damaged};
use crate::read::limits::MAX_FILE_BYTES;
use crate::read::look::{Face, Look, Shift};
use crate::read::xml::{self, Xml};

/// The XML parts of a workbook, by their paths in lower case.
struct Parts(HashMap<String, Source>);

pub(super) fn read<'a>(source: &'a Source, mut archive: Archive<'a>) -> Result<Vec<Sheet>> {
    // Every part is unpacked, as calamine stops short of a checksum, and stated sizes may be false.
    archive.allowance = Allowance::of(source, MAX_FILE_BYTES);
    let mut parts = Parts(HashMap::new());
    for name in archive.names() {
        let (part, path) = (archive.part(&name)?, name.replace('\\', "/").to_lowercase());
        if path.ends_with(".xml") || path.ends_with(".rels") {
            parts.0.insert(path, part);
        }
    }
    let fault = || damaged(source, KIND);
    let mut file = Xlsx::new(Cursor::new(source.bytes())).map_err(|_| fault())?;
    let mut allowance = Allowance::of(source, MAX_FILE_BYTES);
    let paths = parts.sheets().map_err(|_| fault())?;
    let formatted = parts.formatted_texts().map_err(|_| fault())?;
    let (mut sheets, is_1904) = (Vec::new(), file.has_1904_epoch());
    for (tab, path) in file.sheets_metadata().to_vec().into_iter().zip(paths) {
        let mut sheet = Sheet {
            is_hidden: tab.visible != SheetVisible::Visible,
            name: tab.name,
            ..Sheet::default()
        };
        let mut cells = match file.worksheet_cells_reader(&sheet.name) {
            // A chart has no cells, but a worksheet that lacks them was cut short.
            Err(XlsxError::NotAWorksheet(kind)) if kind != "worksheet" => continue,
            cells => cells.map_err(|_| fault())?,
        };
        let mut previous = None;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|_| fault())? {
            let ((index, column), style) = (cell.get_position(), cells.styles().get(style));
            let format = style.and_then(|own| own.number_format.as_ref());
            let format = format.map(|own| (own.format_id.unwrap_or(0), &*own.format_code));
            let cell = displayed::cell(cell.get_value(), format.unwrap_or(GENERAL), is_1904);
            if cell.is_empty() {
                continue;
            }
            let is_in_order = previous.replace((index, column)) < Some((index, column));
            ensure!(is_in_order, fault());
            let font = style.and_then(|own| own.font.as_ref());
            if font.is_some_and(|own| own.strikethrough) {
                sheet.struck.insert(index as usize + 1);
                continue;
            }
            let shown = cell.as_text().and_then(|text| formatted.get(text));
            let cell = shown.map_or(cell, |own| Cell::new(own));
            sheet.set((index, column as usize), cell, &mut allowance)?;
        }
        drop(cells);
        let merges = file.merge_cells_by_sheet_name(&sheet.name);
        let hidden = parts.hide(&path, &mut sheet, &mut allowance);
        sheet.merges = hidden.ok().and(merges.ok()).ok_or_else(fault)?;
        sheets.push(sheet);
    }
    Ok(sheets)
}

impl Parts {
    fn get(&self, path: &str) -> Result<&Source> {
        self.0.get(path).context("a part is missing")
    }

    /// The paths of the parts that the one at `path` refers to, by their ids.
    fn related(&self, path: &str) -> Result<HashMap<String, String>> {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let mut related = HashMap::new();
        let Some(part) = self.0.get(&format!("{folder}/_rels/{name}.rels")) else {
            return Ok(related);
        };
        xml::walk(part, "", |event| {
            if let Xml::Open("Relationship", tag) = event {
                let target = tag.get("Target").unwrap_or_default().to_lowercase();
                let parent = folder.rsplit_once('/').unwrap_or_default().0;
                let path = match (target.strip_prefix('/'), target.strip_prefix("../")) {
                    (Some(whole), _) => whole.into(),
                    (_, Some(rest)) => format!("{parent}/{rest}"),
                    _ if target.starts_with("xl/") => target,
                    _ => format!("{folder}/{target}"),
                };
                related.extend(tag.get("Id").map(|id| (id, path)));
            }
            Ok(())
        })?;
        Ok(related)
    }

    /// The path of each sheet, in order.
    fn sheets(&self) -> Result<Vec<String>> {
        const WORKBOOK: &str = "xl/workbook.xml";
        let (related, mut paths) = (self.related(WORKBOOK)?, Vec::new());
        xml::walk(self.get(WORKBOOK)?, "", |event| {
            if let Xml::Open("sheet", tag) = event {
                let path = tag.get("id").and_then(|id| related.get(&id).cloned());
                paths.push(path.unwrap_or_default());
            }
            Ok(())
        })?;
        Ok(paths)
    }

    /// Finds what the sheet at `path` hides. Its filters may be in its tables' parts.
    fn hide(&self, path: &str, sheet: &mut Sheet, allowance: &mut Allowance<'_>) -> Result<()> {
        let related = self.related(path)?.into_values();
        let tables = related.filter(|own| own.contains("/tables/"));
        let (mut line, mut range, mut filters, mut is_filtered) = (0_u32, 0..=0, Vec::new(), false);
        for path in std::iter::once(path.into()).chain(tables) {
            allowance.spend(self.get(&path)?.bytes().len() / 8)?;
            xml::walk(self.get(&path)?, "c customSheetViews", |event| {
                let Xml::Open(name, tag) = event else {
                    return Ok(());
                };
                let is_flat = |size| tag.get(size).is_some_and(|own| own.parse() == Ok(0.0));
                let is_hidden = |size| tag.is_on("hidden") == Some(true) || is_flat(size);
                match name {
                    "row" => {
                        let stated = tag.get("r").and_then(|own| own.parse().ok());
                        line = stated.unwrap_or(line.saturating_add(1));
                        if is_hidden("ht") {
                            sheet.hidden_rows.insert(line.saturating_sub(1), false);
                        }
                    }
                    "col" if is_hidden("width") => {
                        let [first, last] = ["min", "max"].map(|own| tag.number(own).unwrap_or(0));
                        sheet.hide_columns(first.saturating_sub(1)..last, allowance)?;
                    }
                    "sheetPr" => is_filtered = tag.is_on("filterMode") == Some(true),
                    "autoFilter" => {
                        let cells = tag.get("ref").unwrap_or_default();
                        let mut lines = cells
                            .split(|c: char| !c.is_ascii_digit())
                            .flat_map(str::parse);
                        range = lines.next().unwrap_or(0)..=lines.next().unwrap_or(u32::MAX);
                    }
                    "filterColumn" => filters.push(range.clone()),
                    _ => {}
                }
                Ok(())
            })?;
        }
        allowance.spend(filters.len().saturating_mul(sheet.hidden_rows.len()) / 8)?;
        for (index, by_filter) in &mut sheet.hidden_rows {
            // An advanced filter states no range here.
            *by_filter = is_filtered && filters.is_empty()
                || filters.iter().any(|own| own.contains(&(index + 1)));
        }
        Ok(())
    }

    /// What each text shows, by its bare letters, if a run of it is raised, lowered or struck out.
    fn formatted_texts(&self) -> Result<HashMap<String, String>> {
        let mut texts = HashMap::new();
        let has_runs = |part: &&Source| part.bytes().windows(4).any(|own| own == b"rPr>");
        for part in self.0.values().filter(has_runs) {
            let (mut bare, mut shown, mut look, mut in_text) =
                (String::new(), String::new(), Look::default(), false);
            xml::walk(part, "rPh", |event| {
                match event {
                    Xml::Open("si" | "is", _) => (bare, shown, look) = Default::default(),
                    Xml::Close("r") => look = Look::default(),
                    Xml::Open("strike", tag) => look.is_struck = tag.is_on("val") != Some(false),
                    Xml::Open("vertAlign", tag) => look.shift = Shift::named(&tag.value()),
                    Xml::Open("rFont", tag) => look.face = Face::named(&tag.value()),
                    Xml::Open("t", _) => in_text = true,
                    Xml::Close("t") => in_text = false,
                    Xml::Text(text) if in_text => {
                        let text = text.replace("_x000D_", "\r");
                        shown += &look.plain(&shown, &text);
                        bare += &text;
                    }
                    Xml::Close("si" | "is") if bare != shown => {
                        texts.insert(bare.trim().to_owned(), shown.clone());
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        Ok(texts)
    }
}
