//! Reads a passage from each row of a table or each record of a JSON file.

use anyhow::{Context, Result};

use super::{Found, Passage};
use crate::read::table::{Header, Table, Wanted};
use crate::read::{ReadOptions, Source, tidy};

// Each list is in order of preference.
const TEXT: &str = "text passage content contents body paragraph answer";
const ID: &str = "id passageid docid pid label";
const TITLE: &str = "title heading question";

pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Found>> {
    let wanted = Wanted {
        is_header: &|header: &Header| TEXT.split(' ').any(|own| header.has(own)),
        columns: "the passages' column (text, passage, content or body). Rename it",
    };
    let table = Table::read(source, options, &wanted)?;
    let name = source.name();
    let place = || source.place(table.header.line);
    let column = |names: &str| {
        table
            .header
            .first_of(&Vec::from_iter(names.split(' ')), &[])
            .with_context(place)
    };
    let text = column(TEXT)?.with_context(|| format!("{name}: no field is called text"))?;
    let (id, title) = (column(ID)?, column(TITLE)?);
    if id.is_none() {
        notes.push(format!(
            "{name}: no column is called id, so the passages are numbered from 1"
        ));
    }
    notes.extend_from_slice(&table.notes);
    let passages = table.rows.iter().zip(1_usize..).map(|(row, number)| {
        let cell = |column| anyhow::Ok(table.text(source, row, column)?.unwrap_or_default());
        let passage = Passage {
            id: id.map_or(Ok(number.to_string()), |_| cell(id).map(tidy::line))?,
            title: tidy::line(cell(title)?),
            text: tidy::block(cell(Some(text))?),
        };
        Ok((row.line, passage))
    });
    passages.collect()
}
