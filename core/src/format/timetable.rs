//! The section for opening hours and dated answers.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};

/// Every schedule worked out day by day, so that the engine only looks it up. Days count from
/// 1 January 2000. Nothing is checked on loading: a number that leads nowhere finds nothing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Timetable<'a> {
    /// The day on which the model was built.
    pub first_day: u16,
    /// Rows as in [`Triggers`](super::Triggers), each with a [`TimeWord`] in place of an answer.
    pub phrases: &'a [u8],
    /// Rows of that layout again, sorted, under the keys of [`Self::key`] and [`Self::change`].
    pub rows: &'a [u8],
    /// Lists of u16 pairs: the minutes at which a day opens and closes. Two zeros end a list.
    pub spans: &'a [u8],
    /// For each language, its [`Saying`]s.
    pub strings: &'a str,
    /// Where each of those ends, as u32.
    pub ends: &'a [u8],
}

/// What a row of a timetable says of an answer, or of a table's row. They are numbered from 0.
#[derive(Clone, Copy, Debug)]
pub enum Fact {
    /// An answer's schedule, or [`Timetable::BY_ROW`].
    AnswerHours,
    /// A row's schedule.
    RowHours,
    /// The first day on which an answer exists.
    From,
    /// The last.
    Until,
}

impl Timetable<'_> {
    /// How many days the schedules cover: eleven years.
    pub const DAYS: u16 = 4096;
    /// In place of a schedule: that of the row which fills the answer in.
    pub const BY_ROW: u16 = u16::MAX;
    /// How many schedules there can be.
    pub const MAX_SCHEDULES: usize = 0x7FFF;

    /// The key of a fact about the answer or the row with this number.
    pub const fn key(fact: Fact, number: u16) -> u32 {
        (fact as u32) << 16 | number as u32
    }

    /// The key that says at which pair a schedule's spans start on a `day` since the first, and on
    /// the same day of each later week, until the next such key.
    pub const fn change(schedule: u16, day: u16) -> u32 {
        (schedule as u32 | 0x8000) << 16 | (day as u32 % 7) << 12 | day as u32
    }
}

impl<'a> Body<'a> for Timetable<'a> {
    const TAG: Tag = Tag(*b"TIME");
    const REQUIRED: bool = false;
}

/// The codes of the phrases that tell a day or a time.
#[derive(Clone, Copy, Debug)]
pub struct TimeWord;

impl TimeWord {
    /// One that may stand beside any, such as "what about".
    pub const FILLER: u16 = 1;
    /// "Now".
    pub const NOW: u16 = 2;
    /// "Today", then "tomorrow" and the day after.
    pub const TODAY: u16 = 3;
    /// "Tonight".
    pub const TONIGHT: u16 = 6;
    /// "Morning", then "afternoon" and "evening".
    pub const MORNING: u16 = 7;
    /// "Weekend".
    pub const WEEKEND: u16 = 10;
    /// "Next", as in "next Monday".
    pub const NEXT: u16 = 11;
    /// "Am" after an hour, then "pm".
    pub const AM: u16 = 12;
    /// "O'clock".
    pub const HOUR: u16 = 14;
    /// "At" or "until", before an hour.
    pub const AT: u16 = 15;
    /// "Noon".
    pub const NOON: u16 = 16;
    /// "Midnight".
    pub const MIDNIGHT: u16 = 17;
    /// What ends a day's number, such as "th".
    pub const NTH: u16 = 18;
    /// A time that cannot be looked up, such as "next week" or "holidays".
    pub const VAGUE: u16 = 19;
    /// Monday, and then the other days.
    pub const MONDAY: u16 = 20;
    /// January, and then the other months.
    pub const JANUARY: u16 = 27;
    /// Plus 32 times a month and a day: a date with a name, such as Christmas.
    pub const DATE: u16 = 64;
}

/// A language's strings, in their order. In each, `{` and the letter after it stand for a part.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Saying {
    /// With `w` for what was asked about.
    Open,
    Closed,
    /// With `t` for a time, and `u` for the one until which it is open.
    Until,
    Span,
    AllDay,
    /// With `d` for a day, or `D` for that in the form of [`Self::On`].
    Opens,
    /// What stands before the answer's own text.
    End,
    Now,
    Tonight,
    /// A day with a time, and with each part of a day.
    At,
    Morning,
    Afternoon,
    Evening,
    Today,
    Tomorrow,
    On,
    /// With `n` for a day's number, and `M` for its month.
    Date,
    /// With `H` for an hour, or `h` for one up to 12 and `a` for its half of the day; and `m` for minutes.
    Hour,
    Time,
    Am,
    Pm,
    Noon,
    Midnight,
    /// The first of seven.
    Monday,
    /// The first of twelve.
    January = Self::Monday as isize + 7,
}

impl Saying {
    /// How many a language has.
    pub const COUNT: usize = Self::January as usize + 12;
}
