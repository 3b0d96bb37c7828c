//! A review as text for a terminal, and as a sheet to fill in.

use std::collections::HashMap;
use std::fmt;

use super::{Group, Review, for_sheet};
use crate::edit::{as_text, csv, from_stranger};
use crate::message::{counted, plain, quoted};
use crate::read::{Dataset, Grid, Holds, ReadOptions, Source};
use crate::words::phrasing;
use crate::{Result, require};

/// The first three are read as in any sheet of questions.
const COLUMNS: [&str; 9] = [
    "question",
    "label",
    "answer",
    "count",
    "outcome",
    "likely 1",
    "likely 2",
    "likely 3",
    "also asked as",
];

const SHOWN_GROUPS: usize = 15;

impl Group {
    /// What its visitors got, in words.
    fn outcome(&self) -> String {
        let taps = self.likely.iter().map(|own| own.taps).sum();
        let counts = [
            (self.declined, "declined"),
            (self.offered, "offered choices"),
            (taps, "tapped one"),
            (self.unhelpful, "not helped by the answer"),
        ];
        let counts = counts.iter().filter(|own| own.0 > 0);
        Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}"))).join(", ")
    }
}

impl Review {
    /// A CSV file with a row for each group. A tapped choice is filled in as its label, and whatever
    /// the keeper wrote into an `earlier` such file is kept.
    pub fn sheet(&self, data: &Dataset, earlier: Option<&Source>) -> Result<Vec<u8>> {
        let mut grid = Grid::default();
        if let Some(source) = earlier.filter(|source| !source.bytes().is_empty()) {
            let read = Grid::read(source, &ReadOptions::default(), Holds::Unknown);
            grid = read.ok().flatten().unwrap_or_default();
            require!(
                grid.columns == COLUMNS,
                Usage,
                "{} exists and is not as this command wrote it; write to another file with -o",
                source.name()
            );
        }
        let filled = grid.rows.into_iter().map(|row| row.cells);
        let mut rows: Vec<_> = filled
            .filter(|cells| !cells[1..3].concat().is_empty())
            .collect();
        let places: HashMap<_, _> = rows
            .iter()
            .map(|cells| phrasing(&cells[0]))
            .zip(0..)
            .collect();
        for group in &self.groups {
            let tapped = group.likely.first().filter(|own| own.taps > 0);
            let answer = tapped.map(|own| (&*own.answer, own.row.as_deref()));
            let mut cells = vec![
                for_sheet(&group.wordings[0].question, answer, data),
                answer.map_or("", |own| own.0).into(),
                String::new(),
                group.count.to_string(),
                group.outcome(),
            ];
            cells.extend(group.likely.iter().map(|own| match own.answer == own.text {
                true => own.answer.clone(),
                false => format!("{}: {}", own.answer, own.text),
            }));
            cells.resize(COLUMNS.len() - 1, String::new());
            let others = group.wordings[1..].iter().map(|own| &*own.question);
            cells.push(Vec::from_iter(others).join(" | "));
            match places.get(&phrasing(&cells[0])) {
                Some(&place) => rows[place][3..].swap_with_slice(&mut cells[3..]),
                None => rows.push(cells),
            }
        }
        let safe = |(cell, name): (String, &str)| match name {
            "count" => cell,
            "answer" => as_text(&cell),
            _ => as_text(&from_stranger(&cell)),
        };
        let rows = rows
            .into_iter()
            .map(|cells| cells.into_iter().zip(COLUMNS).map(safe).collect());
        let header = COLUMNS.map(String::from).into();
        Ok(csv(
            std::iter::once(header).chain(rows),
            grid.delimiter.unwrap_or(b','),
        ))
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misses = self.questions - self.answered - self.settled;
        writeln!(
            f,
            "of {}, {} answered, {} dealt with, and {misses} to review in {}",
            counted(self.questions, "logged question"),
            self.answered,
            self.settled,
            counted(self.groups.len(), "group")
        )?;
        for group in self.groups.iter().take(SHOWN_GROUPS) {
            let question = plain(&group.wordings[0].question);
            writeln!(f, "{:5}  {question}  ({})", group.count, group.outcome())?;
            if let Some(likely) = group.likely.first() {
                let how = if likely.taps > 0 { "tapped" } else { "likely" };
                writeln!(f, "{:7}{how}: {}", "", quoted(&likely.answer))?;
            }
        }
        match self.groups.len().saturating_sub(SHOWN_GROUPS) {
            0 => Ok(()),
            more => writeln!(f, "{:7}and {more} more", ""),
        }
    }
}
