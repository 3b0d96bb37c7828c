//! The names of a table's columns.

use anyhow::{Context, Result, ensure};

use super::row::Row;
use crate::message::{listed, quoted};
use crate::read::names::one_language;
use crate::read::tidy::column_key;

/// Finds columns by name, whatever the case, spacing or punctuation.
#[derive(Debug)]
pub(crate) struct Header {
    pub line: usize,
    /// As the file spells them; empty for a column with no name.
    pub names: Vec<String>,
    /// The file has no header, so the names are A, B, C and so on.
    pub is_lettered: bool,
    /// Each name's key, and that of one half if it is in two languages.
    keys: Vec<[String; 2]>,
}

impl Header {
    pub(super) fn new(line: usize, names: Vec<String>) -> Self {
        let keys = Vec::from_iter(
            names
                .iter()
                .map(|name| [name, one_language(name)].map(column_key)),
        );
        Self {
            line,
            names,
            is_lettered: false,
            keys,
        }
    }

    pub(super) fn of(row: &Row) -> Self {
        let name = |column| row.cell(column).as_text().unwrap_or("").to_owned();
        Self::new(row.line, (0..width(row)).map(name).collect())
    }

    /// Letters for as many columns as the first of `rows` has.
    pub(super) fn lettered(rows: &[Row]) -> Self {
        let (line, width) = rows.first().map_or((1, 0), |row| (row.line, width(row)));
        Self {
            is_lettered: true,
            ..Self::new(line, (0..width).map(letters).collect())
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        let key = column_key(name);
        self.keys.iter().any(|own| own.contains(&key))
    }

    pub(crate) fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// The column with the earliest of `names` that there is, other than those `taken`.
    pub(crate) fn first_of(
        &self,
        names: &[&str],
        taken: &[Option<usize>],
    ) -> Result<Option<usize>> {
        for (name, half) in names.iter().flat_map(|name| [(name, 0), (name, 1)]) {
            let key = column_key(name);
            let mut found = (0..self.keys.len())
                .filter(|&column| self.keys[column][half] == key && !taken.contains(&Some(column)));
            if let Some(column) = found.next() {
                let (name, is_alone) = (quoted(name), found.next().is_none());
                ensure!(is_alone, "two columns are called {name}: rename one");
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    /// The column that the user called `name`.
    pub(crate) fn require(&self, name: &str) -> Result<usize> {
        let missing = || {
            format!(
                "there is no column {}, only {}",
                quoted(name),
                self.listed()
            )
        };
        self.first_of(&[name], &[])?.with_context(missing)
    }

    pub(crate) fn listed(&self) -> String {
        let names = self.names.iter().filter(|name| !name.is_empty());
        listed(names.map(quoted))
    }
}

fn width(row: &Row) -> usize {
    let used = row.cells.last().map_or(0, |(column, _)| column + 1);
    used.max(row.width)
}

/// A spreadsheet's name for a column: A to Z, then AA.
pub(crate) fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map_or(String::new(), letters);
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
