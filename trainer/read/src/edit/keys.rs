//! Gives each row a key that outlasts its moves and changes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};

use super::pairing::Pairing;
use crate::read::Grid;

/// A sheet as it was last seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowKeys {
    columns: Vec<String>,
    rows: Vec<(String, Vec<String>)>,
    /// How many keys were ever made, so that none is used twice.
    made: usize,
}

impl RowKeys {
    /// Gives the rows of `grid` their keys.
    pub fn assign(&mut self, grid: &mut Grid) {
        let names = grid.names();
        let old = |name| self.columns.iter().position(|own| own == name);
        let shared = names
            .iter()
            .zip(0..)
            .filter_map(|(name, new)| Some((old(name)?, new)));
        let (old_columns, new_columns): (Vec<usize>, Vec<usize>) = shared.unzip();
        let old = Vec::from_iter(self.rows.iter().map(|own| chosen(&own.1, &old_columns)));
        let new = Vec::from_iter(grid.rows.iter().map(|own| chosen(&own.cells, &new_columns)));
        let subject = grid
            .subject()
            .and_then(|own| new_columns.iter().position(|&at| at == own));

        let mut pairing = Pairing::new(&old, &new);
        if !old_columns.is_empty() {
            pairing.by_equal(|cells| cells);
        }
        pairing.by_shared(
            |cells| subject.map(|own| cells[own]).filter(|own| !own.is_empty()),
            |_, _| true,
        );
        pairing.by_shared(
            |cells| cells.iter().zip(0..).filter(|own| !own.0.is_empty()),
            |old, new| {
                let filled = old
                    .iter()
                    .zip(new)
                    .filter(|(a, b)| !a.is_empty() || !b.is_empty());
                subject.is_some_and(|own| old[own] == new[own] && !old[own].is_empty())
                    || 2 * filled.clone().filter(|(a, b)| a == b).count() >= filled.count()
            },
        );
        for (own, successor) in self.rows.iter().zip(pairing.successors) {
            if let Some(position) = successor {
                grid.rows[position].key.clone_from(&own.0);
            }
        }
        for row in grid.rows.iter_mut().filter(|row| row.key.is_empty()) {
            self.made += 1;
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.made, &row.cells));
            row.key = format!("{hash:x}");
        }
        self.remember(grid);
    }

    pub(super) fn remember(&mut self, grid: &Grid) {
        self.columns = grid.names();
        self.rows = Vec::from_iter(
            grid.rows
                .iter()
                .map(|row| (row.key.clone(), row.cells.clone())),
        );
    }
}

fn chosen<'c>(cells: &'c [String], columns: &[usize]) -> Vec<&'c str> {
    let cell = |&column: &usize| cells.get(column).map_or("", String::as_str);
    columns.iter().map(cell).collect()
}
