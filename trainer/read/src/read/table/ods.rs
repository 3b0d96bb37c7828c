//! OpenDocument's workbooks. The file holds each cell's text as it is displayed, where calamine
//! would give the bare value.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use calamine::Dimensions;

use super::row::Cell;
use super::sheet::Sheet;
use crate::read::Source;
use crate::read::archive::{Allowance, Archive};
use crate::read::limits::{MAX_COLUMNS, MAX_ROW_BYTES};
use crate::read::look::{Look, Shift};
use crate::read::xml::{self, Attributes, Xml};

const SKIPPED: &str = "annotation frame shapes tracked-changes";

pub(super) fn read(source: &Source, mut archive: Archive<'_>) -> Result<Vec<Sheet>> {
    let (mut sheets, mut allowance) = (Vec::<Sheet>::new(), Allowance::new(source));
    let (mut style, mut looks, mut hiding) =
        (String::new(), HashMap::<_, Look>::new(), HashSet::new());
    // The rows and the columns that the present tag stands for, and what hides the rows.
    let (mut rows, mut columns, mut visibility) = (0..0_u32, 0..0_usize, None);
    // The cell's text, its look and those of its open spans, and whether a paragraph is open.
    let (mut text, mut open, mut in_paragraph) = (String::new(), Vec::<Look>::new(), false);
    xml::walk(&archive.part("content.xml")?, SKIPPED, |event| {
        let count = |tag: &Attributes<'_>, name| tag.number(name).unwrap_or(1).clamp(1, 1 << 24);
        let style_of = |tag: &Attributes<'_>| tag.get("style-name").unwrap_or_default();
        let look_of = |tag: &Attributes<'_>| looks.get(&style_of(tag)).copied();
        match (event, sheets.last_mut()) {
            (Xml::Open("style", tag), _) => style = tag.get("name").unwrap_or_default(),
            (Xml::Open("table-properties", tag), _) if tag.is_on("display") == Some(false) => {
                hiding.insert(style.clone());
            }
            (Xml::Open("text-properties", tag), _) => {
                let look = looks.entry(style.clone()).or_default();
                let is_drawn = |name| tag.get(name).is_some_and(|own| own != "none");
                look.is_struck =
                    is_drawn("text-line-through-style") || is_drawn("text-line-through-type");
                look.shift = Shift::named(&tag.get("text-position").unwrap_or_default());
            }
            (Xml::Open("table", tag), _) => {
                (rows, columns) = (0..0, 0..0);
                sheets.push(Sheet {
                    name: tag.get("name").unwrap_or_default(),
                    is_hidden: hiding.contains(&style_of(&tag)),
                    ..Sheet::default()
                });
            }
            (Xml::Open("table-column", tag), Some(sheet)) => {
                columns = columns.end..columns.end + count(&tag, "number-columns-repeated");
                if tag.get("visibility").is_some_and(|own| own != "visible") {
                    sheet.hide_columns(columns.clone(), &mut allowance)?;
                }
            }
            (Xml::Open("table-row", tag), _) => {
                rows = rows.end
                    ..rows
                        .end
                        .saturating_add(count(&tag, "number-rows-repeated") as u32);
                (columns, visibility) =
                    (0..0, tag.get("visibility").filter(|own| own != "visible"));
            }
            (Xml::Open("table-cell" | "covered-table-cell", tag), Some(sheet)) => {
                columns = columns.end..columns.end + count(&tag, "number-columns-repeated");
                (text, open) = (String::new(), Vec::from_iter(look_of(&tag)));
                let spans = ["number-rows-spanned", "number-columns-spanned"];
                let [down, across] = spans.map(|own| count(&tag, own) as u32 - 1);
                if down + across > 0 && columns.start < MAX_COLUMNS {
                    let start = (rows.start, columns.start as u32);
                    let end = (start.0.saturating_add(down), start.1 + across);
                    sheet.merges.push(Dimensions { start, end });
                }
            }
            (Xml::Open("span", tag), _) => open.push(look_of(&tag).unwrap_or_default()),
            (Xml::Close("span"), _) => _ = open.pop(),
            (Xml::Open("p", _), _) => in_paragraph = true,
            (Xml::Close("p"), _) => {
                in_paragraph = false;
                text.push('\n');
            }
            (Xml::Open("line-break", _), _) => text.push('\n'),
            (Xml::Open("tab", _), _) => text.push('\t'),
            (Xml::Open("s", tag), _) => {
                let spaces = count(&tag, "c").min(MAX_ROW_BYTES);
                allowance.spend(spaces)?;
                text += &" ".repeat(spaces);
            }
            (Xml::Text(more), Some(sheet)) if in_paragraph => {
                let look = open.last().copied().unwrap_or_default();
                sheet
                    .struck
                    .extend(look.is_struck.then_some(rows.start as usize + 1));
                text += &look.plain(&text, more);
            }
            (Xml::Close("table-cell" | "covered-table-cell"), Some(sheet)) => {
                let cell = Cell::new(&text);
                for index in rows.clone().take_while(|_| !cell.is_empty()) {
                    sheet
                        .hidden_rows
                        .extend(visibility.as_ref().map(|own| (index, own == "filter")));
                    for column in columns.clone() {
                        sheet.set((index, column), cell.clone(), &mut allowance)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(sheets)
}
