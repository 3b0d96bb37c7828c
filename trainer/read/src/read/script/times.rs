//! The columns that say when a place is open, and on which days an answer exists.

use anyhow::{Result, anyhow, ensure};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::DialogueRow;
use crate::message::quoted;
use crate::read::hours::{self, Schedule};
use crate::read::tidy;

/// What a column of hours may be called.
pub(super) const HOURS: [&str; 4] = ["hours", "openinghours", "openingtimes", "officehours"];

/// What the columns say of one answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Times {
    /// The cell as it was written, which may be no schedule.
    pub hours: Option<String>,
    /// The first day on which the answer exists.
    pub from: Option<NaiveDate>,
    /// The last.
    pub until: Option<NaiveDate>,
}

impl Times {
    /// Its hours, if they are a schedule.
    pub fn schedule(&self) -> Option<Schedule> {
        Schedule::parse(self.hours.as_ref()?).ok()?
    }

    /// Whether both answers exist on some day.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_before = |a: &Self, b: &Self| {
            a.until
                .zip(b.from)
                .is_some_and(|(until, from)| until < from)
        };
        !is_before(self, other) && !is_before(other, self)
    }
}

/// The schedule in a `cell` with this `text`, or an error that names the cell.
pub(super) fn schedule(cell: &str, text: &str) -> Result<Option<Schedule>> {
    Schedule::parse(text).map_err(|why| anyhow!("{cell} has the hours {}, but {why}", quoted(text)))
}

/// Fills `slot`, which another row of the answer may have filled alike.
fn agree<T: PartialEq + Clone>(slot: &mut Option<T>, value: T, cell: &str) -> Result<()> {
    let agrees = *slot.get_or_insert_with(|| value.clone()) == value;
    ensure!(
        agrees,
        "{cell} differs from that of an earlier row with the same answer. Keep one of them"
    );
    Ok(())
}

impl DialogueRow<'_, '_> {
    /// Takes its hours and its dates.
    pub(crate) fn add_times(&mut self) -> Result<()> {
        for (kind, column) in self.columns.times.into_iter().enumerate() {
            let text = self
                .table
                .text(self.source, self.row, column)?
                .map(tidy::block);
            let Some(((text, column), label)) = text.zip(column).zip(self.label.clone()) else {
                continue;
            };
            let (cell, place) = (self.cell(column), self.row.place(self.source));
            let data = &mut self.out.data;
            let times = data.script.times.entry(label.clone()).or_default();
            let date = || {
                hours::date(&text).map_err(|why| anyhow!("{cell} has {}, but {why}", quoted(&text)))
            };
            match kind {
                0 if schedule(&cell, &text)?.is_none() && times.hours.is_none() => {
                    data.marginalia.unread_hours.push((place, text.clone()));
                    times.hours = Some(text);
                }
                0 => agree(&mut times.hours, text, &cell)?,
                1 => agree(&mut times.from, date()?, &cell)?,
                _ => agree(&mut times.until, date()?, &cell)?,
            }
            ensure!(
                times.overlaps(times),
                "{cell}: the answer ends before it starts. Correct one of its dates"
            );
        }
        Ok(())
    }
}
