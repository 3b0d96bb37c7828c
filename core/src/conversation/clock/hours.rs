//! Looks up when a place is open. Times are in minutes since the timetable's first day began.

use core::ops::Range;

use super::local_time::DAY;
use crate::format::{Override, Timetable, rows};

/// A night's hours belong to the day on which they began, if they end by this minute of the next.
const DAWN: u32 = 8 * 60;

/// How many days ahead the next opening is sought.
const YEAR: u32 = 364;

/// One schedule of a timetable.
#[derive(Clone, Copy)]
pub(super) struct Hours<'a> {
    pub(super) timetable: &'a Timetable<'a>,
    pub(super) schedule: u16,
}

impl<'a> Hours<'a> {
    /// The spans that lie within a day; none past the timetable's last.
    #[inline(never)]
    fn within(self, day: u32) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let key = Timetable::change(self.schedule, day as u16);
        let row = rows::floor(self.timetable.rows, key, |row| {
            Override::from_bytes(row).hash
        });
        let first = row
            .filter(|_| day < Timetable::DAYS.into())
            .map(Override::from_bytes);
        let spans = first.and_then(|own| {
            self.timetable
                .spans
                .as_chunks()
                .0
                .get(usize::from(own.answer)..)
        });
        spans
            .unwrap_or_default()
            .iter()
            // No day has room for more, unless the blob is damaged.
            .take(DAY as usize / 2)
            .map_while(move |&[a, b, c, d]| {
                let [opens, closes] =
                    [[a, b], [c, d]].map(|own| day * DAY + u32::from(u16::from_le_bytes(own)));
                (opens < closes).then_some(opens..closes)
            })
    }

    /// The span that is open at `time` or opens next, if that is `before` a time. It runs on past
    /// midnight, but no further than the next day's end.
    #[inline(never)]
    pub(super) fn next(self, time: u32, before: u32) -> Option<Range<u32>> {
        let days = time / DAY..before.min(time + YEAR * DAY).div_ceil(DAY);
        let span = days
            .flat_map(|day| self.within(day))
            .find(|own| own.end > time)?;
        let more = self
            .within(span.start / DAY + 1)
            .next()
            .filter(|own| own.start == span.end);
        (span.start < before).then(|| span.start..more.map_or(span.end, |own| own.end))
    }

    /// The minute from which a day's hours are its own, and not the end of the night before.
    pub(super) fn start_of(self, day: u32) -> u32 {
        let start = day * DAY;
        let night = start.checked_sub(1).and_then(|last| self.next(last, start));
        night
            .map(|own| own.end)
            .filter(|&end| end <= start + DAWN)
            .unwrap_or(start)
    }
}
