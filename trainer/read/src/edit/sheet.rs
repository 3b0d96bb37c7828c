//! A sheet of delimited text, open for editing.

use super::text::Text;
use crate::message::quoted;
use crate::read::table::items;
use crate::read::{Grid, Holds, ReadOptions, Source, tidy};
use crate::{Error, Result, require};

/// Its rows are known by their positions in the grid, which no edit changes.
#[derive(Clone)]
pub struct Sheet {
    /// Its cells, as they are after the edits so far.
    pub grid: Grid,
    pub(super) text: Text,
    pub(super) options: ReadOptions,
}

impl Sheet {
    /// `None` for a file that cannot be written back as it is, such as a workbook.
    pub fn open(source: &Source, options: &ReadOptions, holds: Holds) -> Result<Option<Self>> {
        let Some(grid) = Grid::read(source, options, holds)? else {
            return Ok(None);
        };
        let Some(delimiter) = grid.delimiter else {
            return Ok(None);
        };
        let options = holds.options(options, source.name());
        let text = Text::open(source, &options, delimiter)?;
        Ok(text.map(|text| Self {
            grid,
            text,
            options,
        }))
    }

    /// Its cells.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// Its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.text.to_bytes()
    }

    /// A row's cell, which is empty if there is no such `column`.
    pub fn cell(&self, position: usize, column: impl Into<Option<usize>>) -> &str {
        let cells = &self.grid.rows[position].cells;
        column.into().map_or("", |column| &cells[column])
    }

    /// Writes `text` in a row's cell.
    pub fn set(&mut self, position: usize, column: usize, text: &str) {
        let row = &mut self.grid.rows[position];
        if row.cells[column] != tidy::trimmed(text) {
            self.text.set(row.number, column, text);
            row.cells[column] = tidy::trimmed(text).into();
        }
    }

    /// Adds to the list in a cell those of the items in `more` that it lacks.
    pub(super) fn append(&mut self, position: usize, column: usize, more: &str) {
        let mut list = self.cell(position, column).to_owned();
        for item in items(more) {
            if items(&list).all(|own| own != item) {
                list = [&*list, item].join(if list.is_empty() { "" } else { "; " });
            }
        }
        self.set(position, column, &list);
    }

    /// Adds a row under the one at the position `below`, or else at the end.
    pub fn add(&mut self, below: Option<usize>, cells: &[String]) {
        let above = below.map(|position| &self.grid.rows[position]);
        let above = above.or(self.grid.rows.last()).map(|row| row.number);
        self.text.insert(above, cells);
    }

    /// A row with these cells, by the names of their columns. Those that it lacks are passed over.
    pub fn row_of<'c>(&self, cells: impl IntoIterator<Item = (&'c str, String)>) -> Vec<String> {
        let mut row = vec![String::new(); self.grid.columns.len()];
        for (name, cell) in cells {
            if let Some(column) = self.grid.column(name) {
                row[column] = cell;
            }
        }
        row
    }

    /// The position of a column, which is added if need be.
    pub fn column(&mut self, name: &str) -> Result<usize> {
        self.grid
            .column(name)
            .map_or_else(|| self.add_column(name), Ok)
    }

    pub(super) fn add_column(&mut self, name: &str) -> Result<usize> {
        require!(!name.is_empty(), Usage, "give the column a name");
        require!(
            self.grid.column(name).is_none(),
            Usage,
            "there is a column {} already",
            quoted(name)
        );
        let no_header = || Error::Usage("the sheet has no header to name a column in".into());
        let header = self.grid.header_line.ok_or_else(no_header)?;
        let column = self.grid.columns.len();
        self.text.set(self.text.number_at(header), column, name);
        self.grid.columns.push(name.into());
        for row in &mut self.grid.rows {
            self.text.set(row.number, column, "");
            row.cells.push(String::new());
        }
        Ok(column)
    }
}
