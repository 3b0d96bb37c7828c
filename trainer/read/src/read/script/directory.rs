//! Reads a table whose rows a question may name.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::times::{HOURS, schedule};
use crate::message::quoted;
use crate::read::limits::MAX_DIRECTORY_ROWS;
use crate::read::names::is_in;
use crate::read::table::{Cell, Row};
use crate::read::{Place, Problems, ReadOptions, Source, name_column, tidy};
use crate::{Result, require};

/// A table of people, places or things.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directory {
    /// Its file's name, without the extension.
    pub name: String,
    /// As the file spells them, and then `name` if the names were made from others.
    pub columns: Vec<String>,
    /// A cell for each column.
    pub rows: Vec<Vec<String>>,
    /// What was left out or assumed, until a data set takes the table.
    #[serde(skip)]
    pub(super) notes: Vec<String>,
    /// Each `hours` cell that is no schedule, likewise.
    #[serde(skip)]
    pub(super) unread_hours: Vec<(Place, String)>,
}

impl Directory {
    /// The error names every row that is at fault.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let options = options.of_sheet(source.name());
        let mut table = name_column::table(source, &options)?;
        check_rows(source.name(), table.rows.len())?;
        require!(
            !table.rows.is_empty(),
            Input,
            "{} holds no rows",
            source.name()
        );
        let parts = name_column::choose(source, &table, &options)?;
        if let Some(row) = table.rows.pop_if(|row| is_total(row)) {
            table.notes.extend(source.left_out("a total", &[row.line]));
        }
        let id = table.header.first_of(&["id"], &[])?;
        let (mut rows, mut ids) = (Vec::new(), HashMap::new());
        let hours = table.header.first_of(&HOURS, &[])?;
        let mut unread_hours = Vec::new();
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
                parts
                    .iter()
                    .any(|&own| cells[own].contains(char::is_alphanumeric)),
                Input,
                "{place}: there is no name in {}. Write one, or remove the row",
                table.name_cell(row, parts[0])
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
            if let Some(column) = hours.filter(|&own| !cells[own].is_empty()) {
                let cell = format!("{place}: {}", table.name_cell(row, column));
                let is_text = schedule(&cell, &cells[column])?.is_none();
                unread_hours.extend(is_text.then(|| (place, cells[column].clone())));
            }
            rows.push(cells);
            Ok(())
        };
        let mut problems = Problems::default();
        let mut all = table.rows.iter();
        let read = all.try_for_each(|row| problems.of_row(source.name(), read_row(row)));
        problems.of_file(read);
        problems.check()?;
        let stem = Path::new(source.name()).file_stem().unwrap_or_default();
        let mut directory = Self {
            name: stem.to_string_lossy().into(),
            columns: table.header.names,
            rows,
            notes: table.notes,
            unread_hours,
        };
        directory.name_rows(source, &parts);
        Ok(directory)
    }

    /// Makes the column `name` hold the names, which are in the columns `parts`.
    fn name_rows(&mut self, source: &Source, parts: &[usize]) {
        let own = self.column("name");
        if own.as_slice() == parts {
            return;
        }
        let used = Vec::from_iter(parts.iter().map(|&own| quoted(&self.columns[own])));
        self.notes.push(format!(
            "{}: took the names from {}",
            source.name(),
            used.join(" and ")
        ));
        if let Some(own) = own {
            self.columns[own] += " as written";
        }
        self.columns.push("name".into());
        for row in &mut self.rows {
            row.push(name_column::joined(parts, row));
        }
    }

    /// What tests and logs call each row.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let columns = [self.column("id"), self.column("name")];
        self.rows.iter().map(move |row| {
            let mut cells = columns.into_iter().flatten().map(|column| &*row[column]);
            cells.find(|cell| !cell.is_empty()).unwrap_or_default()
        })
    }

    /// Whether a placeholder with this `name` means it, whatever the case, spacing or punctuation.
    pub fn is_called(&self, name: &str) -> bool {
        tidy::column_key(&self.name) == tidy::column_key(name)
    }

    /// The position of the column of opening hours.
    pub fn hours_column(&self) -> Option<usize> {
        HOURS.iter().find_map(|own| self.column(own))
    }

    /// The position of a column, whatever its case, spacing or punctuation.
    pub fn column(&self, name: &str) -> Option<usize> {
        let key = tidy::column_key(name);
        (self.columns.iter()).position(|own| tidy::column_key(own) == key)
    }
}

/// Whether a `row` has nothing but a word for "total", and numbers.
fn is_total(row: &Row) -> bool {
    const TOTALS: &str = "total totals grandtotal sum summe gesamt totale totaal итого 合计 合計";
    let texts = row.columns().filter_map(|own| row.cell(own).as_text());
    let words = Vec::from_iter(texts.filter(|own| own.contains(char::is_alphabetic)));
    matches!(words[..], [only] if is_in(TOTALS, &tidy::column_key(only)))
}

/// Refuses more rows than a model holds, in what is called `name`.
pub(super) fn check_rows(name: &str, rows: usize) -> Result<()> {
    require!(
        rows <= MAX_DIRECTORY_ROWS,
        Input,
        "{name}: there are {rows} rows, and a model holds {MAX_DIRECTORY_ROWS}. Remove some"
    );
    Ok(())
}
