//! Reads a passage from each row of a table or each record of a JSON file.

use anyhow::{Context, Result};

use super::Found;
use super::Passage;
use crate::read::table::{Header, Table, Wanted};
use crate::read::{ReadOptions, Source, tidy};

// Each list is in order of preference.
const TEXT: &[&str] = &[
    "text",
    "passage",
    "content",
    "contents",
    "body",
    "paragraph",
    "answer",
];
const ID: &[&str] = &["id", "passageid", "docid", "pid", "label"];
const TITLE: &[&str] = &["title", "heading", "question"];

pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Found>> {
    let wanted = Wanted {
        is_header: &|header: &Header| TEXT.iter().any(|name| header.has(name)),
        columns: "the passages' column (text, passage, content or body). Rename it",
    };
    let table = Table::read(source, options, &wanted)?;
    let name = source.name();
    let column = |names| {
        let header = &table.header;
        header
            .first_of(names, &[])
            .with_context(|| source.place(header.line).to_string())
    };
    let text = column(TEXT)?.with_context(|| format!("{name}: no field is called text"))?;
    let (id, title) = (column(ID)?, column(TITLE)?);
    if id.is_none() {
        notes.push(format!(
            "{name}: no column is called id, so the passages are numbered from 1"
        ));
    }
    notes.extend(table.notes(source));
    let passages = table.rows.iter().zip(1_usize..).map(|(row, number)| {
        let cell = |column| {
            table
                .text(source, row, column)
                .map(Option::unwrap_or_default)
        };
        let passage = Passage {
            id: id
                .map(cell)
                .transpose()?
                .map_or(number.to_string(), tidy::line),
            title: title
                .map(cell)
                .transpose()?
                .map(tidy::line)
                .unwrap_or_default(),
            text: tidy::block(cell(text)?),
        };
        Ok((row.line, passage))
    });
    passages.collect()
}
