//! One sheet of a workbook in any format, and what of it a person sees.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use anyhow::{Result, ensure};
use calamine::Dimensions;

use super::header::letters;
use super::row::{Cell, Row, check_row_size};
use crate::message::{counted, listed};
use crate::read::archive::{Allowance, damaged};
use crate::read::limits::{MAX_COLUMNS, MAX_FILE_BYTES};
use crate::read::{FilteredRows, ReadOptions, Source};

/// Completes "cannot be read as …".
pub(super) const KIND: &str = "a workbook";

#[derive(Default)]
pub(super) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Those that are not blank, by their index. One stray cell far away costs nothing.
    pub rows: BTreeMap<u32, Row>,
    pub merges: Vec<Dimensions>,
    /// Each with whether a filter may be what hides it.
    pub hidden_rows: BTreeMap<u32, bool>,
    pub hidden_columns: BTreeSet<usize>,
    /// The lines that have a struck-out cell, which is not among the rows' cells.
    pub struck: BTreeSet<usize>,
}

impl Sheet {
    /// Its text is counted again, as many cells may share one that is stored.
    pub(super) fn set(
        &mut self,
        (index, column): (u32, usize),
        cell: Cell,
        allowance: &mut Allowance<'_>,
    ) -> Result<()> {
        if cell.is_empty() {
            return Ok(());
        }
        let line = index as usize + 1;
        check_row_size(allowance.source, line, cell.bytes(), column + 1)?;
        allowance.spend(size_of::<Cell>() + cell.bytes())?;
        let row = self.rows.entry(index).or_insert_with(|| Row::new(line));
        row.set(column, cell);
        Ok(())
    }

    pub(super) fn hide_columns(
        &mut self,
        columns: Range<usize>,
        allowance: &mut Allowance<'_>,
    ) -> Result<()> {
        let columns = columns.start..columns.end.min(MAX_COLUMNS);
        allowance.spend(size_of::<usize>() * columns.len())?;
        self.hidden_columns.extend(columns);
        Ok(())
    }

    /// The lines that hold only one cell, merged across.
    pub(super) fn banners(&self) -> HashSet<usize> {
        let mut wide: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for merge in self.merges.iter().filter(|own| own.start.1 < own.end.1) {
            let (row, column) = merge.start;
            wide.entry(row).or_default().push(column as usize);
        }
        let banners = wide.iter().filter_map(|(index, columns)| {
            let row = self.rows.get(index)?;
            // With a second merge beside it, it is a question whose wide answer cell is empty.
            (columns.len() == 1 && row.columns().eq([columns[0]])).then_some(row.line)
        });
        banners.collect()
    }

    /// The rows as they are shown. `notes` gets a count of whatever is not.
    pub(super) fn visible_rows(
        mut self,
        source: &Source,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Row>> {
        // A merged cell shows in its other rows when its first is hidden.
        self.spread_merges(source)?;
        let lines = |is_filtered| {
            let hidden = self.hidden_rows.iter().filter(|own| *own.1 == is_filtered);
            Vec::from_iter(hidden.filter_map(|own| Some(self.rows.get(own.0)?.line)))
        };
        let (name, hidden, filtered) = (source.name(), lines(false), lines(true));
        ensure!(
            filtered.is_empty() || options.filtered_rows.is_some(),
            "{name}: a filter hides {} ({}), which may or may not be meant for visitors. Clear the \
             filter, or pass --filtered-rows keep or --filtered-rows drop",
            counted(filtered.len(), "row"),
            listed(&filtered)
        );
        let keeps = options.filtered_rows == Some(FilteredRows::Keep);
        let is_shown = |index: &u32| self.hidden_rows.get(index).is_none_or(|&own| own && keeps);
        self.rows.retain(|index, _| is_shown(index));
        let mut columns = BTreeSet::new();
        for row in self.rows.values_mut() {
            let is_hidden = |own: &mut (usize, Cell)| self.hidden_columns.contains(&own.0);
            columns.extend(row.cells.extract_if(.., is_hidden).map(|own| own.0));
            let bytes = row.cells.iter().map(|own| own.1.bytes()).sum();
            check_row_size(source, row.line, bytes, 0)?;
        }
        let letters = listed(columns.iter().map(|&own| letters(own)));
        let fate = if keeps { "kept" } else { "left out" };
        let counts = [
            ("left out", hidden.len(), "hidden row", listed(&hidden)),
            (fate, filtered.len(), "filtered row", listed(&filtered)),
            ("left out", columns.len(), "hidden column", letters),
        ];
        for (fate, count, what, which) in counts.into_iter().filter(|own| own.1 > 0) {
            notes.push(format!("{name}: {fate} {}: {which}", counted(count, what)));
        }
        notes.extend(source.left_out("struck-out text", &Vec::from_iter(self.struck)));
        self.rows.retain(|_, row| !row.cells.is_empty());
        Ok(self.rows.into_values().collect())
    }

    /// Copies each merged cell down its rows.
    fn spread_merges(&mut self, source: &Source) -> Result<()> {
        self.merges.retain(|own| own.start.0 < own.end.0);
        self.merges.sort_by_key(|own| (own.start.1, own.start.0));
        let (mut previous_end, mut allowance) = (None, Allowance::of(source, MAX_FILE_BYTES));
        for merge in &self.merges {
            let ((top, column), bottom) = (merge.start, merge.end.0);
            let overlaps = previous_end.replace((column, bottom)) >= Some((column, top));
            ensure!(!overlaps, damaged(source, KIND));
            let first = self.rows.get(&top);
            let cell = first.map_or(Cell::Empty, |row| row.cell(column as usize).clone());
            for (_, row) in self.rows.range_mut(top..=bottom) {
                allowance.spend(size_of::<Cell>() + cell.bytes())?;
                row.set(column as usize, cell.clone());
            }
        }
        Ok(())
    }
}
