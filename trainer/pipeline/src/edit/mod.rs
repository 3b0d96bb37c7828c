//! Changes rows of a sheet, and leaves every other byte of its file as it was.
//!
//! An [`Edit`] carries the row as its author saw it. That finds the row after another program has
//! moved it, and is refused once another program has changed it.

mod answers;
mod cells;
mod convert;
mod text;

use serde::{Deserialize, Serialize};

pub use answers::{Addition, Target, side_sheet};
pub use cells::{as_text, csv, from_stranger};
pub use convert::{Converted, converted};

use crate::message::quoted;
use crate::read::{Grid, GridRow, Holds, ReadOptions, Source, tidy};
use crate::{Error, Result, require};
use text::Text;

/// One change to a sheet.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Edit {
    /// Gives a row these cells. A new wording of its answer reaches the rows that share it.
    Change { row: GridRow, cells: Vec<String> },
    /// Adds a row below another, or else below the last.
    Add {
        below: Option<GridRow>,
        cells: Vec<String>,
    },
    /// Removes a row. If its answer has others, the next of them takes over the text.
    Remove { row: GridRow },
    /// Adds a column after the last.
    AddColumn { name: String },
}

/// The sheet is no longer as an edit's author saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    /// What has become of the row, if any is like it.
    pub now: Option<GridRow>,
}

/// A sheet of delimited text, open for editing.
pub struct Sheet {
    grid: Grid,
    text: Text,
    options: ReadOptions,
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
        Ok(Text::open(source, options, delimiter)?.map(|text| Self {
            grid,
            text,
            options: options.clone(),
        }))
    }

    /// Its cells.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The file after `edit`, whose author saw these `columns`.
    pub fn apply(mut self, columns: &[String], edit: &Edit) -> Result<Result<Vec<u8>, Conflict>> {
        if self.grid.header_line.is_some() && columns != self.grid.columns {
            return Ok(Err(Conflict { now: None }));
        }
        match edit {
            Edit::Change { row, cells } => match self.find(row) {
                Ok(position) => self.change(position, self.tidied(cells, &row.cells)?),
                Err(conflict) => return Ok(Err(conflict)),
            },
            Edit::Remove { row } => match self.find(row) {
                Ok(position) => {
                    self.hand_over(position);
                    self.text.remove(self.grid.rows[position].number);
                }
                Err(conflict) => return Ok(Err(conflict)),
            },
            Edit::Add { below, cells } => {
                let below = below.as_ref().and_then(|row| self.find(row).ok());
                self.add(below, &[self.tidied(cells, &[])?]);
            }
            Edit::AddColumn { name } => self.add_column(&tidy::line(name))?,
        }
        self.text.to_bytes().map(Ok)
    }

    /// The position of the row that has the cells of `seen`, and is nearest to where that was.
    fn find(&self, seen: &GridRow) -> Result<usize, Conflict> {
        let rows = self.grid.rows.iter().enumerate();
        let distance = |row: &GridRow| row.number.abs_diff(seen.number);
        let equal = rows.filter(|(_, row)| row.cells == seen.cells);
        if let Some((position, _)) = equal.min_by_key(|(_, row)| distance(row)) {
            return Ok(position);
        }
        let shared = |row: &GridRow| {
            let pairs = row.cells.iter().zip(&seen.cells);
            pairs.filter(|(a, b)| a == b && !a.is_empty()).count()
        };
        let alike = self.grid.rows.iter().filter(|row| shared(row) > 0);
        let now = alike.max_by_key(|row| (shared(row), std::cmp::Reverse(distance(row))));
        Err(Conflict { now: now.cloned() })
    }

    /// Those of `cells` that are still the `old` ones stay exactly so.
    fn tidied(&self, cells: &[String], old: &[String]) -> Result<Vec<String>> {
        let width = self.grid.columns.len();
        require!(
            cells.len() <= width,
            Usage,
            "the row has more cells than the sheet has columns"
        );
        let tidied = |(column, cell): (usize, &String)| {
            if old.get(column) == Some(cell) {
                return cell.clone();
            }
            let is_kept = |c: &char| !c.is_control() || ['\n', '\t'].contains(c);
            tidy::trimmed(&cell.chars().filter(is_kept).collect::<String>()).to_owned()
        };
        let mut cells: Vec<_> = cells.iter().enumerate().map(tidied).collect();
        cells.resize(width, String::new());
        require!(
            cells.iter().any(|cell| !cell.is_empty()),
            Usage,
            "the row is empty; write in it, or delete it"
        );
        Ok(cells)
    }

    fn set(&mut self, position: usize, column: usize, text: &str) {
        let row = &mut self.grid.rows[position];
        if row.cells[column] != text {
            self.text.set(row.number, column, text);
            row.cells[column] = text.into();
        }
    }

    fn change(&mut self, position: usize, mut cells: Vec<String>) {
        self.share(position, &mut cells);
        for (column, text) in cells.iter().enumerate() {
            self.set(position, column, text);
        }
    }

    /// Adds `rows` under the one at the position `below`, or else at the end.
    fn add(&mut self, below: Option<usize>, rows: &[Vec<String>]) {
        let above = below.map(|position| &self.grid.rows[position]);
        let above = above.or(self.grid.rows.last()).map(|row| row.number);
        self.text.insert(above, rows);
    }

    fn add_column(&mut self, name: &str) -> Result<()> {
        let key = tidy::column_key(name);
        require!(!key.is_empty(), Usage, "give the column a name");
        require!(
            !(self.grid.columns.iter()).any(|own| tidy::column_key(own) == key),
            Usage,
            "there is a column {} already",
            quoted(name)
        );
        let no_header = || Error::Usage("the sheet has no header to name a column in".into());
        let header = self
            .text
            .number_at(self.grid.header_line.ok_or_else(no_header)?);
        let column = self.grid.columns.len();
        self.text.set(header, column, name);
        for row in &self.grid.rows {
            self.text.set(row.number, column, "");
        }
        Ok(())
    }
}
