//! Reads a table whose rows a question may name.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::message::quoted;
use crate::read::table::{Cell, Row, Table, Wanted};
use crate::read::{Problems, ReadOptions, Source, tidy};
use crate::{Result, require};

/// A table of people, places or things.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directory {
    /// Its file's name, without the extension.
    pub name: String,
    /// As the file spells them.
    pub columns: Vec<String>,
    /// A cell for each column.
    pub rows: Vec<Vec<String>>,
}

impl Directory {
    /// The error names every row that is at fault.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let options = options.of_sheet(source.name());
        let wanted = Wanted {
            is_header: &|header| header.has("name"),
            columns: "a column called name, which holds what visitors call each row",
        };
        let table = Table::read(source, &options, &wanted)?;
        let (name, id) = (
            table.header.require("name")?,
            table.header.first_of(&["id"], &[])?,
        );
        let (mut rows, mut ids) = (Vec::new(), HashMap::new());
        let mut read_row = |row: &Row| -> anyhow::Result<()> {
            let mut cells = Vec::new();
            for column in 0..table.header.names.len() {
                let text = match row.cell(column) {
                    Cell::List(texts) => texts.join("; "),
                    _ => table.text(source, row, column)?.unwrap_or_default().into(),
                };
                cells.push(tidy::block(&text).replace(|c: char| c.is_control() && c != '\n', " "));
            }
            let place = row.place(source);
            require!(
                !cells[name].is_empty(),
                Input,
                "{place}: there is no name in {}. Write one, or remove the row",
                table.name_cell(row, name)
            );
            if let Some(id) = id.filter(|&id| !cells[id].is_empty()) {
                let first = ids.entry(cells[id].clone()).or_insert(place.clone());
                require!(
                    *first == place,
                    Input,
                    "{place}: the id {} in {} is also that of {first}. Give each row its own",
                    quoted(&cells[id]),
                    table.name_cell(row, id)
                );
            }
            rows.push(cells);
            Ok(())
        };
        let mut problems = Problems::default();
        let mut all = table.rows.iter();
        let read = all.try_for_each(|row| problems.of_row(source.name(), read_row(row)));
        problems.of_file(read);
        problems.check()?;
        require!(!rows.is_empty(), Input, "{} holds no rows", source.name());
        let stem = Path::new(source.name()).file_stem().unwrap_or_default();
        Ok(Self {
            name: stem.to_string_lossy().into(),
            columns: table.header.names,
            rows,
        })
    }

    /// What tests and logs call each row.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let columns = [self.column("id"), self.column("name")];
        self.rows.iter().map(move |row| {
            let mut cells = columns.into_iter().flatten().map(|column| &*row[column]);
            cells.find(|cell| !cell.is_empty()).unwrap_or_default()
        })
    }

    /// Whether a hole with this `name` means it, whatever the case, spacing or punctuation.
    pub fn is_called(&self, name: &str) -> bool {
        tidy::column_key(&self.name) == tidy::column_key(name)
    }

    /// The position of a column, whatever its case, spacing or punctuation.
    pub fn column(&self, name: &str) -> Option<usize> {
        let key = tidy::column_key(name);
        (self.columns.iter()).position(|own| tidy::column_key(own) == key)
    }
}
