//! A review as text for a terminal, and as a sheet to fill in.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Group, Review, for_sheet};
use crate::edit::{Sheet, as_text, csv, from_stranger};
use crate::message::{counted, plain, quoted};
use crate::read::script::{ASKED_BY, VISITOR};
use crate::read::{Dataset, Holds, ReadOptions, Source};
use crate::words::phrasing;
use crate::{Error, Result};

/// The first three are read as in any sheet of questions.
const COLUMNS: [&str; 10] = [
    "question",
    "label",
    "answer",
    "count",
    "outcome",
    "likely 1",
    "likely 2",
    "likely 3",
    "also asked as",
    ASKED_BY,
];

const SHOWN_GROUPS: usize = 15;

/// More would not fit a spreadsheet's cell.
const SHOWN_WORDINGS: usize = 100;

/// The phrasings that a sheet has ever listed, so that a row which the keeper deleted stays away.
#[derive(Default, Serialize, Deserialize)]
pub struct Listed(BTreeSet<u32>);

impl Group {
    /// Its row of the sheet. A tapped choice is filled in as its label.
    fn cells(&self, data: &Dataset) -> [String; COLUMNS.len()] {
        let tapped = self.likely.first().filter(|own| own.taps > 0);
        let answer = tapped.map(|own| (&*own.answer, own.row.as_deref()));
        let likely = |place: usize| match self.likely.get(place) {
            Some(own) if own.answer == own.text => own.answer.clone(),
            Some(own) => format!("{}: {}", own.answer, own.text),
            None => String::new(),
        };
        let others = self.wordings[1..]
            .iter()
            .take(SHOWN_WORDINGS)
            .map(|own| &*own.question);
        let safe = |cell: &str| as_text(&from_stranger(cell));
        [
            safe(&for_sheet(&self.wordings[0].question, answer, data)),
            safe(answer.map_or("", |own| own.0)),
            String::new(),
            self.count.to_string(),
            safe(&self.outcome()),
            safe(&likely(0)),
            safe(&likely(1)),
            safe(&likely(2)),
            safe(&Vec::from_iter(others).join(" | ")),
            VISITOR.into(),
        ]
    }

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
    /// A CSV file with a row for each group. An `earlier` such file stays as the keeper left it, but
    /// for its counts and for the groups that it has not `listed` yet.
    pub fn sheet(
        &self,
        data: &Dataset,
        earlier: Option<&Source>,
        listed: &mut Listed,
    ) -> Result<Vec<u8>> {
        let new = Source::new(
            "review.csv",
            &csv([COLUMNS.map(String::from).into()], b',')[..],
        )?;
        let source = earlier
            .filter(|own| !own.bytes().is_empty())
            .unwrap_or(&new);
        let sheet = Sheet::open(source, &ReadOptions::default(), Holds::Questions)
            .ok()
            .flatten();
        let columns = sheet
            .as_ref()
            .and_then(|own| own.grid.column(COLUMNS[0]).zip(own.grid.column(COLUMNS[3])));
        let (mut sheet, (question, count)) = sheet.zip(columns).ok_or_else(|| {
            let name = source.name();
            Error::Usage(format!(
                "{name} exists and is not as this command wrote it; write to another file with -o"
            ))
        })?;
        let (rows, had_mark) = (
            0..sheet.grid.rows.len(),
            sheet.grid.column(ASKED_BY).is_some(),
        );
        let mark = sheet.column(ASKED_BY)?;
        for own in rows.clone().filter(|_| !had_mark) {
            sheet.set(
                own,
                mark,
                if sheet.cell(own, count).is_empty() {
                    ""
                } else {
                    VISITOR
                },
            );
        }
        let places: HashMap<_, _> = rows
            .map(|own| (phrasing(sheet.cell(own, question)), own))
            .collect();
        for group in &self.groups {
            let cells = group.cells(data);
            let phrasings = Vec::from_iter(group.wordings.iter().map(|own| own.id));
            match places.get(&phrasing(&cells[0])) {
                Some(&place) if sheet.cell(place, count).parse::<usize>().is_ok() => {
                    sheet.set(place, count, &cells[3])
                }
                None if !phrasings.iter().any(|own| listed.0.contains(own)) => {
                    sheet.add(None, &sheet.row_of(COLUMNS.into_iter().zip(cells)));
                }
                _ => {}
            }
            listed.0.extend(phrasings);
        }
        sheet.to_bytes()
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
