//! A date and a time on the wall, and the calendar.

/// The minutes of a day.
pub(super) const DAY: u32 = 24 * 60;

/// The date and the time where the kiosk stands, to the minute, from 2000 to 2099.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalTime(u32);

impl LocalTime {
    /// `None` if there is no such time. Months and days count from 1.
    pub fn new(year: u16, month: u8, day: u8, hour: u8, minute: u8) -> Option<Self> {
        let day =
            day_of(year.into(), month.into(), day.into()).filter(|_| hour < 24 && minute < 60)?;
        Some(Self(day * DAY + u32::from(hour) * 60 + u32::from(minute)))
    }

    /// Reads `2027-03-14T15:00`. A space may stand for the `T`, and seconds may follow.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let &[
            b'2',
            b'0',
            a,
            b,
            b'-',
            c,
            d,
            b'-',
            e,
            f,
            b'T' | b' ',
            g,
            h,
            b':',
            i,
            j,
            ref rest @ ..,
        ] = text
        else {
            return None;
        };
        let number = |tens: u8, ones: u8| {
            (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens & 15) * 10 + (ones & 15))
        };
        let year =
            number(a, b).filter(|_| matches!(rest, [] | [b':', b'0'..=b'5', b'0'..=b'9']))?;
        Self::new(
            2000 + u16::from(year),
            number(c, d)?,
            number(e, f)?,
            number(g, h)?,
            number(i, j)?,
        )
    }

    /// The time so many minutes later, for a program that counts on from a time that it was told.
    #[must_use]
    pub fn after(self, minutes: u32) -> Self {
        Self(
            self.0
                .saturating_add(minutes)
                .min(u32::from(u16::MAX) * DAY),
        )
    }

    /// The days since 1 January 2000.
    pub const fn day(self) -> u32 {
        self.0 / DAY
    }

    pub(super) const fn minute(self) -> u32 {
        self.0 % DAY
    }
}

/// Monday is 0.
pub(super) const fn weekday(day: u32) -> u32 {
    (day + 5) % 7
}

const fn days_in(year: u32, month: u32) -> u32 {
    match month {
        2 => 28 + year.is_multiple_of(4) as u32,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The days from 1 January 2000 to a date, if there is one.
pub(super) fn day_of(year: u32, month: u32, day: u32) -> Option<u32> {
    let is_real =
        matches!((year, month), (2000..2100, 1..=12)) && (1..=days_in(year, month)).contains(&day);
    is_real.then(|| {
        let months: u32 = (1..month).map(|own| days_in(year, own)).sum();
        (year - 2000) * 365 + (year - 2000).div_ceil(4) + months + day - 1
    })
}

/// A day's year, month and number.
pub(super) fn date_of(day: u32) -> [u32; 3] {
    let (mut year, mut month, mut rest) = (2000 + day / 1461 * 4, 1, day % 1461);
    while let Some(later) = rest.checked_sub(days_in(year, month)) {
        (year, month, rest) = (year + month / 12, month % 12 + 1, later);
    }
    [year, month, rest + 1]
}
