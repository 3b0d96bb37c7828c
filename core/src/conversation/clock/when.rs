//! Reads the day and the time that a question asks about.

use super::local_time::{DAY, LocalTime, date_of, day_of, weekday};
use crate::conversation::phrases::{MOST_WORDS, Phrases};
use crate::format::{TimeWord, Timetable};

/// What part of a day is asked about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Now,
    /// A time that cannot be told for sure, and so is not answered.
    Unknown,
    Day,
    /// The day and the next.
    Weekend,
    /// 0 is the morning, 1 the afternoon and 2 the evening.
    Period(u32),
    Minute(u32),
}

/// That, and the day since the timetable's first.
#[derive(Clone, Copy)]
pub(super) struct When(pub(super) u32, pub(super) Part);

impl When {
    /// As a context keeps it, in 23 bits. Zero is now.
    pub(super) const fn to_bits(self) -> u32 {
        self.0 << 11
            | match self.1 {
                _ if self.0 >= Timetable::DAYS as u32 => return 1,
                Part::Now => return 0,
                Part::Unknown => 1,
                Part::Day => 2,
                Part::Weekend => 3,
                Part::Period(period) => 4 + period,
                Part::Minute(minute) => 7 + minute,
            }
    }

    pub(super) const fn from_bits(bits: u32) -> Self {
        let part = match bits & 0x7FF {
            0 => Part::Now,
            2 => Part::Day,
            3 => Part::Weekend,
            period @ 4..7 => Part::Period(period - 4),
            minute if minute >= 7 && minute < 7 + DAY => Part::Minute(minute - 7),
            _ => Part::Unknown,
        };
        Self(bits >> 11, part)
    }
}

/// A number as it was typed, with the next where only a sign parts them, as in 7:30 or 25/12.
#[derive(Clone, Copy)]
struct Number {
    value: u32,
    is_padded: bool,
    next: Option<(u8, u32)>,
    /// The bytes that it takes.
    length: usize,
}

impl Number {
    fn at(text: &[u8]) -> Option<Self> {
        let digits = |text: &[u8]| {
            let digits = text.iter().take_while(|own| own.is_ascii_digit()).take(5);
            digits.fold((0, 0), |(value, count), own| {
                (value * 10 + u32::from(own & 15), count + 1)
            })
        };
        let (value, mut length) = Some(digits(text)).filter(|own| own.1 > 0)?;
        let mut next = None;
        if let Some(&[sign @ (b':' | b'.' | b'h' | b'/' | b'-'), ref rest @ ..]) =
            text.get(length..)
            && let (own, count @ 1..) = digits(rest)
        {
            (next, length) = (Some((sign, own)), length + 1 + count);
        }
        let is_padded = text.first() == Some(&b'0');
        Some(Self {
            value,
            is_padded,
            next,
            length,
        })
    }
}

/// What the words have said so far.
#[derive(Default)]
struct Said {
    /// Days from today.
    ahead: Option<u32>,
    weekday: Option<u32>,
    date: [Option<u32>; 3],
    period: Option<u32>,
    /// In minutes, and whether it is sure to count to 24.
    time: Option<(u32, bool)>,
    is_now: bool,
    is_weekend: bool,
    is_next: bool,
    is_vague: bool,
}

/// Notes `value`, and returns whether that contradicts what was said before.
fn note<T: PartialEq + Copy>(slot: &mut Option<T>, value: T) -> bool {
    slot.replace(value).is_some_and(|old| old != value)
}

impl Said {
    fn word(&mut self, code: u16) {
        let from = |first: u16| u32::from(code - first);
        self.is_now |= code == TimeWord::NOW;
        self.is_weekend |= code == TimeWord::WEEKEND;
        self.is_next |= code == TimeWord::NEXT;
        self.is_vague |= match code {
            TimeWord::TODAY..TimeWord::TONIGHT => note(&mut self.ahead, from(TimeWord::TODAY)),
            TimeWord::TONIGHT => note(&mut self.ahead, 0) | note(&mut self.period, 2),
            TimeWord::MORNING..TimeWord::WEEKEND => note(&mut self.period, from(TimeWord::MORNING)),
            TimeWord::NOON..=TimeWord::MIDNIGHT => {
                note(&mut self.time, ((1 + from(TimeWord::NOON)) * DAY / 2, true))
            }
            TimeWord::VAGUE => true,
            TimeWord::MONDAY..TimeWord::JANUARY => note(&mut self.weekday, from(TimeWord::MONDAY)),
            TimeWord::JANUARY..TimeWord::DATE => {
                note(&mut self.date[1], 1 + from(TimeWord::JANUARY))
            }
            TimeWord::DATE.. => {
                self.day_and_month(from(TimeWord::DATE) & 31, from(TimeWord::DATE) >> 5)
            }
            _ => false,
        };
    }

    fn day_and_month(&mut self, day: u32, month: u32) -> bool {
        note(&mut self.date[2], day) | note(&mut self.date[1], month)
    }

    /// Takes a number between phrases with these codes, and returns whether it is a day or a time.
    fn number(&mut self, own: Number, before: u16, after: u16) -> bool {
        let is_month = |code| matches!(code, TimeWord::JANUARY..TimeWord::DATE);
        let is_marked = matches!(after, TimeWord::AM..=TimeWord::HOUR);
        let is_in_date = after == TimeWord::NTH || is_month(after) || is_month(before);
        self.is_vague |= match (own.value, own.next) {
            (day @ 13.., Some((b'/' | b'.', month @ 1..=12)))
            | (month @ 1..=12, Some((b'/', day @ 13..)))
                if !is_marked && before != TimeWord::AT =>
            {
                self.day_and_month(day, month)
            }
            // 03/04 is another day in another country, and 9-5 is two times.
            (_, Some((b'/' | b'-', _))) => true,
            (year @ 2000..2100, None) if self.date[1].is_some() => note(&mut self.date[0], year),
            (day, None) if is_in_date && !is_marked => note(&mut self.date[2], day),
            (hour, next) if is_marked || before == TimeWord::AT || next.is_some() => {
                let minute = next.map_or(0, |own| own.1);
                let (hour, is_sure) = match (after.wrapping_sub(TimeWord::AM), hour) {
                    (half @ 0..2, ..=12) => (hour % 12 + 12 * u32::from(half), true),
                    _ => (hour, own.is_padded || hour > 12),
                };
                note(&mut self.time, (hour * 60 + minute, is_sure)) | (hour > 24) | (minute > 59)
            }
            _ => return false,
        };
        true
    }

    /// The day, or `None` if it is unclear.
    fn day(&self, today: u32) -> Option<u32> {
        let next = |wanted: u32| today + (wanted + 7 - weekday(today)) % 7;
        let day = match (self.date, self.ahead, self.weekday) {
            ([Some(year), Some(month), Some(day)], None, _) => day_of(year, month, day)?,
            ([None, month, Some(day)], None, _) => {
                let [year, this_month, _] = date_of(today);
                let months =
                    (this_month - 1..this_month + 48).map(|own| (year + own / 12, own % 12 + 1));
                let mut named = months.filter(|own| month.is_none_or(|month| month == own.1));
                named.find_map(|(year, month)| {
                    day_of(year, month, day).filter(|&own| own >= today)
                })?
            }
            ([None, None, None], Some(ahead), _) => today + ahead,
            ([None, None, None], None, Some(own)) if self.is_next && next(own) == today => {
                today + 7
            }
            ([None, None, None], None, Some(own)) => next(own),
            ([None, None, None], None, None) if self.is_weekend && weekday(today) < 6 => next(5),
            ([None, None, None], None, None) => today,
            _ => return None,
        };
        let agrees = self.weekday.is_none_or(|own| own == weekday(day));
        (agrees && day >= today && !self.is_vague).then_some(day)
    }

    fn when(&self, now: LocalTime) -> Option<(u32, Part)> {
        let day = self.day(now.day())?;
        let has_day = self.ahead.or(self.weekday).or(self.date[2]).is_some() || self.is_weekend;
        let Some((time, is_sure)) = self.time else {
            let part = match self.period {
                _ if self.is_weekend && self.weekday.is_none() && weekday(day) == 5 => {
                    Part::Weekend
                }
                _ if self.is_now && day == now.day() => Part::Now,
                Some(period) => Part::Period(period),
                _ if has_day => Part::Day,
                _ => Part::Now,
            };
            return Some((day, part));
        };
        let is_past = |time| day == now.day() && time < now.minute();
        let shift = match (self.period, time / 60) {
            // At 1 tonight, and at 12.
            (Some(2), 0..5) => DAY,
            (Some(2), 12) if !is_sure => DAY / 2,
            (Some(0), _) | (_, 12..) => 0,
            _ if is_sure => 0,
            // The reply says which half of the day it took.
            (Some(_), _) | (None, 0..7) => DAY / 2,
            (None, _) => DAY / 2 * u32::from(is_past(time)),
        };
        let time = time + shift + DAY * u32::from(!has_day && is_past(time + shift));
        Some((day + time / DAY, Part::Minute(time % DAY)))
    }
}

/// What `question` asks about, and whether it says nothing else.
pub(super) fn read(timetable: &Timetable<'_>, now: LocalTime, question: &[u8]) -> (When, bool) {
    let (mut said, mut phrases) = (Said::default(), Phrases::new(timetable.phrases));
    phrases.read(question);
    // The last code but for fillers, a number that awaits the next, and where that number ends.
    let (mut before, mut waiting, mut end) = (0, None, 0);
    let (mut has_time, mut has_other) = (false, false);
    for (code, start) in phrases.by_ref().chain([(TimeWord::FILLER, usize::MAX)]) {
        if start < end || code == TimeWord::FILLER && start < usize::MAX {
            continue;
        }
        if let Some((number, before)) = waiting.take() {
            let is_time = said.number(number, before, code);
            (has_time, has_other) = (has_time | is_time, has_other | !is_time);
        }
        match question
            .get(start..)
            .filter(|_| code == 0)
            .and_then(Number::at)
        {
            Some(number) => (waiting, end) = (Some((number, before)), start + number.length),
            None => has_other |= code == 0,
        }
        said.word(code);
        has_time |= matches!(code, TimeWord::NOW..TimeWord::NEXT | TimeWord::NOON..=TimeWord::MIDNIGHT | TimeWord::VAGUE..);
        before = code;
    }
    // "May I come in?"
    if let [None, Some(5), None] = said.date {
        said.date[1] = None;
    }
    let is_whole = !question.is_empty() && phrases.words <= MOST_WORDS;
    let (day, part) = (said.when(now).filter(|_| is_whole)).unwrap_or((now.day(), Part::Unknown));
    (
        When(day.wrapping_sub(timetable.first_day.into()), part),
        has_time && !has_other,
    )
}

/// Gives the parts of `question` that tell no day or time, and returns whether any other does.
pub(super) fn subject(
    timetable: &Timetable<'_>,
    question: &[u8],
    take: &mut dyn FnMut(&[u8]),
) -> bool {
    let (mut phrases, mut kept, mut has_time) = (Phrases::new(timetable.phrases), Some(0), false);
    for (code, start) in phrases.read(question) {
        let is_time =
            code > TimeWord::FILLER || question.get(start).is_some_and(u8::is_ascii_digit);
        has_time |= code > TimeWord::FILLER || is_time && question.contains(&b'/');
        if !is_time {
            kept.get_or_insert(start);
        } else if let Some(part) = kept.take().and_then(|from| question.get(from..start)) {
            take(part);
        }
    }
    take(
        kept.and_then(|from| question.get(from..))
            .unwrap_or_default(),
    );
    has_time
}
