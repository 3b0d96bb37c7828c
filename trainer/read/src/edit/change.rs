//! One edit of the keeper's, merged with whatever has happened to the sheet since it was begun.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{RowKeys, Sheet};
use crate::read::{GridRow, tidy};
use crate::{Result, require};

/// A row's texts, by the names of their columns.
pub type Cells = BTreeMap<String, String>;

/// One change to a sheet. Made twice, it does no more than made once.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Edit {
    Put(Put),
    /// If the row's answer has others, the next of them takes over what only this one says of it.
    Remove {
        key: String,
        seen: Cells,
    },
    AddColumn {
        name: String,
    },
}

/// Writes into a row, or adds one.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Put {
    /// The row's. The author of a new row makes one up.
    pub key: String,
    /// That of the row that a new one goes under, if not the last.
    pub below: Option<String>,
    /// The row as its author saw it, or `None` if it is new.
    pub seen: Option<Cells>,
    /// The cells to write.
    pub typed: Cells,
    /// The reply to [`Obstacle::Shared`].
    pub scope: Option<Scope>,
    /// The reply to [`Obstacle::LastOfAnswer`].
    pub ends_answer: bool,
}

/// Which of the rows that have the same text and no id get a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Scope {
    This,
    All,
}

/// Why nothing was written. Only the keeper can settle it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Obstacle {
    /// Someone else has changed the same cell, or what the row is about.
    Changed {
        now: Cells,
    },
    Deleted,
    ColumnGone {
        name: String,
    },
    /// These other questions have the same text, and no id says whether they have the same answer.
    Shared {
        questions: Vec<String>,
    },
    /// No row would be left to give this answer.
    LastOfAnswer {
        text: String,
    },
}

impl Sheet {
    /// The file after `edit`, with `keys` brought up to date.
    pub fn apply(mut self, keys: &mut RowKeys, edit: &Edit) -> Result<Result<Vec<u8>, Obstacle>> {
        keys.assign(&mut self.grid);
        let outcome = match edit {
            Edit::Put(put) => self.put(put)?,
            Edit::Remove { key, seen } => self.remove(key, seen),
            Edit::AddColumn { name } => self.add_column(&tidy::line(name)).map(|_| Ok(()))?,
        };
        if let Err(obstacle) = outcome {
            return Ok(Err(obstacle));
        }
        let bytes = self.to_bytes()?;
        keys.remember(&self.grid);
        Ok(Ok(bytes))
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.grid.rows.iter().position(|row| row.key == key)
    }

    /// Fails if a cell that `matters` to an edit is no longer as it was `seen`.
    fn check_unchanged(
        &self,
        position: usize,
        seen: &Cells,
        matters: impl Fn(usize) -> bool,
    ) -> Result<(), Obstacle> {
        let (names, cells) = (self.grid.names(), &self.grid.rows[position].cells);
        let is_changed =
            |&column: &usize| seen.get(&names[column]).map_or("", |own| own) != cells[column];
        match (0..names.len()).filter(is_changed).any(matters) {
            true => Err(Obstacle::Changed {
                now: names.into_iter().zip(cells.clone()).collect(),
            }),
            false => Ok(()),
        }
    }

    fn remove(&mut self, key: &str, seen: &Cells) -> Result<(), Obstacle> {
        let Some(position) = self.position(key) else {
            return Ok(());
        };
        self.check_unchanged(position, seen, |_| true)?;
        self.hand_over(position, true);
        self.text.remove(self.grid.rows.remove(position).number);
        Ok(())
    }

    fn put(&mut self, put: &Put) -> Result<Result<(), Obstacle>> {
        let (names, position) = (self.grid.names(), self.position(&put.key));
        let is_lost = |(name, text): &(&String, &String)| !text.is_empty() && !names.contains(name);
        if let Some((name, _)) = put.typed.iter().find(is_lost) {
            return Ok(Err(Obstacle::ColumnGone { name: name.clone() }));
        }
        let old = Vec::from_iter(
            (0..names.len()).map(|column| position.map_or("", |at| self.cell(at, column))),
        );
        let typed = |(name, old): (&String, &&str)| {
            put.typed.get(name).map_or((*old).into(), |own| tidied(own))
        };
        let cells = Vec::from_iter(names.iter().zip(&old).map(typed));
        require!(
            cells.iter().any(|cell| !cell.is_empty()),
            Usage,
            "the row is empty; write in it, or delete it"
        );
        Ok(match (position, &put.seen) {
            (None, Some(_)) => Err(Obstacle::Deleted),
            (None, None) => {
                let below = put.below.as_ref().and_then(|key| self.position(key));
                self.add(below, &cells);
                let (key, at) = (
                    put.key.clone(),
                    below.map_or(self.grid.rows.len(), |own| own + 1),
                );
                self.grid.rows.insert(
                    at,
                    GridRow {
                        key,
                        cells,
                        ..GridRow::default()
                    },
                );
                Ok(())
            }
            (Some(_), _) if cells == old => Ok(()),
            (Some(position), seen) => {
                let matters = |column: usize| {
                    cells[column] != old[column]
                        || Some(column) == self.grid.subject()
                            && !put.typed.contains_key(&names[column])
                };
                let checked = seen
                    .iter()
                    .try_for_each(|seen| self.check_unchanged(position, seen, matters));
                checked.and_then(|()| self.change(position, cells, put))
            }
        })
    }
}

fn tidied(cell: &str) -> String {
    let is_kept = |c: &char| !c.is_control() || ['\n', '\t'].contains(c);
    tidy::trimmed(&cell.chars().filter(is_kept).collect::<String>()).into()
}
