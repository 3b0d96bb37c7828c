//! Joins tokens into ranges of days, dates and times.

use std::fmt;

use super::Unclear;
use super::lexer::Token;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

const NOON: u32 = 12 * 60;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    Days(u8),
    /// Months, or a run of weeks, in OpenStreetMap's syntax.
    Season(String),
    /// One date or a few, likewise.
    Dates(String),
    /// The minutes at which it opens and closes. The second is past a day's for a night's hours.
    Span(u32, u32),
    Closed,
    And,
    Colon,
    Stop,
}

impl Item {
    /// Whether it says when the place is open, and not on which days.
    pub(super) const fn is_state(&self) -> bool {
        matches!(self, Self::Span(..) | Self::Closed)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Date {
    pub year: Option<u32>,
    pub month: u32,
    pub day: u32,
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.year.map_or(Ok(()), |year| write!(f, "{year} "))?;
        write!(f, "{} {:02}", MONTHS[self.month as usize - 1], self.day)
    }
}

type Read<'t, T> = Result<Option<(T, &'t [Token])>, Unclear>;

/// The date that `tokens` start with, and the rest.
pub(super) fn date(tokens: &[Token]) -> Read<'_, Date> {
    use Token::{Month, Number, Numbers, To};
    let (year, month, day, rest) = match *tokens {
        [Numbers([year @ (1000..), month, day]), ref rest @ ..] => (year, month, day, rest),
        [Numbers([one @ ..=12, other @ ..=12, _]), ..] if one != other => {
            return Err(format!(
                "{one:02}/{other:02} is one day in America and another elsewhere. Write the month's name"
            ));
        }
        [Numbers([one, other, year]), ref rest @ ..] => {
            (year, one.min(other), one.max(other), rest)
        }
        // As a workbook shows it: 25-Dec-27.
        [
            Number(day, ..=2),
            To,
            Month(month),
            To,
            Number(year, _),
            ref rest @ ..,
        ] => (year, month, day, rest),
        [Token::Date(month, day), ref rest @ ..]
        | [Number(day, ..=2), Month(month), ref rest @ ..]
        | [Month(month), Number(day, ..=2), ref rest @ ..] => match *rest {
            [Number(year @ 2000..2100, _), ref rest @ ..]
            | [Token::And, Number(year @ 2000..2100, _), ref rest @ ..] => (year, month, day, rest),
            _ => (0, month, day, rest),
        },
        _ => return Ok(None),
    };
    let year = (year > 0).then_some(if year < 100 { 2000 + year } else { year });
    match chrono::NaiveDate::from_ymd_opt(year.unwrap_or(2000) as i32, month, day) {
        Some(_) => Ok(Some((Date { year, month, day }, rest))),
        None => Err(format!("month {month} has no day {day}. Correct it")),
    }
}

/// A date, or a range or a list of them.
fn dates(tokens: &[Token]) -> Read<'_, Item> {
    use Token::{Am, And, Month, Number, Pm, To};
    // In "24-26 Dec" and "25 and 26 Dec" the first day has the month of the last.
    let start = match *tokens {
        [Month(_), Number(..), Am | Pm, ..]
        | [Month(_), Number(..), To, Number(..), Am | Pm, ..] => None,
        [Number(day, ..=2), To | And, Number(_, ..=2), ..] => {
            let day_of = |(own, _): (Date, _)| (Date { day, ..own }, &tokens[1..]);
            date(&tokens[2..])?.map(day_of)
        }
        _ => date(tokens)?,
    };
    let Some((mut first, rest)) = start else {
        return Ok(None);
    };
    let end = match *rest {
        [To | And, ref later @ ..] if date(later)?.is_some() => {
            date(later)?.filter(|_| rest[0] == To)
        }
        [To, Number(day, ..=2), ref rest @ ..]
            if day > first.day && !matches!(rest, [To | Am | Pm, ..]) =>
        {
            Some((Date { day, ..first }, rest))
        }
        [And, Number(day, ..=2), ref rest @ ..]
            if matches!(tokens[0], Month(_)) && !matches!(rest, [To | Am | Pm, ..]) =>
        {
            return Ok(Some((
                Item::Dates(format!("{first},{}", Date { day, ..first })),
                rest,
            )));
        }
        _ => None,
    };
    let Some((mut last, rest)) = end else {
        return Ok(Some((Item::Dates(first.to_string()), rest)));
    };
    let wraps = u32::from((last.month, last.day) < (first.month, first.day));
    first.year = first.year.or(last.year.map(|own| own - wraps));
    last.year = last.year.or(first.year.map(|own| own + wraps));
    let days = (last.month + 12 * wraps) * 31 + last.day - (first.month * 31 + first.day);
    let item = if days < 14 { Item::Dates } else { Item::Season };
    Ok(Some((item(format!("{first}-{last}")), rest)))
}

/// A time of day as it was written.
struct Time {
    minutes: u32,
    /// Whether it is known which half of the day it is in.
    is_sure: bool,
    has_minutes: bool,
}

fn time(tokens: &[Token]) -> Option<(Time, &[Token])> {
    let (hour, is_padded, minutes, has_minutes) = match *tokens.first()? {
        Token::Time(hour, is_padded, minutes) => (hour, is_padded, minutes, true),
        Token::Number(both, 4) => (both / 100, true, both % 100, true),
        Token::Number(hour, digits @ ..=2) => (hour, hour < 10 && digits == 2, 0, false),
        _ => return None,
    };
    let (hour, is_sure, rest) = match tokens[1..] {
        [Token::Am, ref rest @ ..] if hour <= 12 => (hour % 12, true, rest),
        [Token::Pm, ref rest @ ..] => (hour % 12 + 12, true, rest),
        // "12 noon".
        [Token::Time(own @ (0 | 12), true, 0), ref rest @ ..] if hour == 12 => (own, true, rest),
        ref rest => (hour, is_padded || hour > 12, rest),
    };
    let time = Time {
        minutes: hour.checked_mul(60)? + minutes,
        is_sure,
        has_minutes,
    };
    (minutes < 60 && time.minutes <= 2 * NOON).then_some((time, rest))
}

/// `earlier` is when the span just before it closes.
fn span(tokens: &[Token], earlier: Option<u32>) -> Read<'_, Item> {
    let Some((start, [Token::To, rest @ ..])) = time(tokens) else {
        return Ok(None);
    };
    let Some((end, after)) = time(rest) else {
        return Ok(None);
    };
    let is_marked = |own: &[Token]| matches!(own.get(1), Some(Token::Am | Token::Pm));
    let (from, to) = (start.minutes, end.minutes);
    let is_morning = (6 * 60..NOON + 60).contains(&from);
    let times = match (start.is_sure, end.is_sure) {
        (true, true) => Some((from, to)),
        // 2-5pm, and 9-5pm.
        (false, true) if is_marked(rest) && to >= NOON => {
            Some((from % NOON + NOON * u32::from(from % NOON + NOON < to), to))
        }
        // 10-2am.
        (false, true) if to < from && is_marked(rest) => None,
        (false, true) => Some((from, to)),
        (true, false) if !is_marked(tokens) && (end.has_minutes || to > from) => Some((from, to)),
        (true, false) if from < NOON => {
            (to <= from || to >= NOON).then_some((from, to % NOON + NOON))
        }
        (true, false) => Some((from, to % NOON + NOON * u32::from(to % NOON + NOON > from))),
        _ if earlier.is_some_and(|own| from < own) && from % NOON < to % NOON => {
            Some((from % NOON + NOON, to % NOON + NOON))
        }
        _ if is_morning && (to < from || to >= NOON && from < NOON) => {
            Some((from, to % NOON + NOON))
        }
        _ => {
            (is_morning && start.has_minutes && end.has_minutes && from < to).then_some((from, to))
        }
    };
    let (from, to) = times.ok_or_else(|| {
        format!(
            "from {} to {} may be before noon or after it. Add am or pm to both",
            from / 60,
            to / 60
        )
    })?;
    let to = if to <= from { to + 2 * NOON } else { to };
    Ok((from < 2 * NOON).then_some((Item::Span(from, to), after)))
}

/// `None` if some tokens make no item.
pub(super) fn read(mut tokens: &[Token]) -> Result<Option<Vec<Item>>, Unclear> {
    use Token::{Days, Month, To};
    let mut items = Vec::new();
    let name = |month: u32| MONTHS[month as usize - 1];
    while let [first, rest @ ..] = tokens {
        let earlier = match items[..] {
            [.., Item::Span(_, closes), Item::And] | [.., Item::Span(_, closes)] => Some(closes),
            _ => None,
        };
        let (item, rest) = match (*first, rest) {
            _ if let Some(found) = dates(tokens)? => found,
            _ if let Some(found) = span(tokens, earlier)? => found,
            (Days(first), &[To, Days(last), ref rest @ ..])
                if first.is_power_of_two() && last.is_power_of_two() =>
            {
                let days = if first <= last {
                    2 * last - first
                } else {
                    !(first - 2 * last)
                };
                (Item::Days(days & 0x7F), rest)
            }
            (Days(days), _) => (Item::Days(days), rest),
            (Month(first), &[To, Month(last), ref rest @ ..]) => (
                Item::Season(format!("{}-{}", name(first), name(last))),
                rest,
            ),
            (Month(month), _) => (Item::Season(name(month).into()), rest),
            (Token::Easter(0), _) => (Item::Dates("easter".into()), rest),
            (Token::Easter(days), _) => (Item::Dates(format!("easter {days:+} days")), rest),
            (Token::AllDay, _) => (Item::Span(0, 2 * NOON), rest),
            (Token::Closed, [Token::AllDay, rest @ ..]) | (Token::Closed, rest) => {
                (Item::Closed, rest)
            }
            (Token::And, _) => (Item::And, rest),
            // "Monday - 9 to 5".
            (Token::Colon | To, _)
                if items
                    .last()
                    .is_some_and(|own: &Item| !matches!(own, Item::Span(..))) =>
            {
                (Item::Colon, rest)
            }
            (Token::Stop, _) => (Item::Stop, rest),
            _ => return Ok(None),
        };
        items.push(item);
        tokens = rest;
    }
    Ok(Some(items))
}
