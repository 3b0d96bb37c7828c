//! Words what a reply says of the hours, before the answer's own text.

use core::ops::Range;

use super::hours::Hours;
use super::local_time::{DAY, date_of, weekday};
use super::when::{Part, When};
use crate::conversation::dialogue::split;
use crate::format::{Saying, Timetable, string};

/// When the morning, the afternoon and the evening begin.
const PERIODS: [u32; 3] = [6 * 60, 12 * 60, 18 * 60];

/// No saying lies deeper in others than this, unless the blob is damaged.
const DEEPEST: u8 = 5;

/// Nor do a lead's sayings have so many bytes. It bounds the work where they name each other.
pub(super) const MOST_BYTES: usize = 2048;

/// A day has no more spans worth reading out.
const MOST_SPANS: usize = 12;

const DIGITS: &str = "0123456789";

pub(super) struct Lead<'a, 't, 'w> {
    pub(super) hours: Hours<'t>,
    /// The timetable's, which outlast it.
    pub(super) strings: (&'a str, &'a [u8]),
    pub(super) language: u8,
    /// In minutes since the timetable's first day began.
    pub(super) now: u32,
    /// What is left of [`MOST_BYTES`].
    pub(super) room: usize,
    pub(super) write: &'w mut dyn FnMut(&'a str),
}

/// What a saying's parts stand for.
#[derive(Clone, Copy)]
struct Parts {
    subject: Saying,
    day: u32,
    time: u32,
    until: u32,
    depth: u8,
}

impl<'a> Lead<'a, '_, '_> {
    /// Writes it, and returns whether the place is open then; `None` if that cannot be told.
    pub(super) fn tell(&mut self, When(day, part): When) -> Option<bool> {
        let (today, now) = (self.now / DAY, self.now);
        // An earlier day is from a question that was asked before midnight.
        let day = if part == Part::Now { today } else { day };
        if day < today || day + 2 >= Timetable::DAYS.into() {
            return None;
        }
        let (start, end) = (day * DAY, (day + 1) * DAY);
        let (subject, window) = match part {
            Part::Unknown => return None,
            Part::Now => (Saying::Now, now..now + 1),
            Part::Minute(minute) => (Saying::At, start + minute..start + minute + 1),
            Part::Day | Part::Weekend => (Saying::On, self.hours.start_of(day)..end),
            Part::Period(0) => (Saying::Morning, start + PERIODS[0]..start + PERIODS[1]),
            Part::Period(1) => (Saying::Afternoon, start + PERIODS[1]..start + PERIODS[2]),
            Part::Period(_) if day == today => (Saying::Tonight, start + PERIODS[2]..end),
            Part::Period(_) => (Saying::Evening, start + PERIODS[2]..end),
        };
        let is_weekend = part == Part::Weekend;
        let is_open = self.sentence(subject, window, !is_weekend);
        let sunday = |own: &mut Self| {
            own.sentence(Saying::On, own.hours.start_of(day + 1)..end + DAY, !is_open)
        };
        Some(is_open | (is_weekend && sunday(self)))
    }

    fn sentence(&mut self, subject: Saying, mut window: Range<u32>, says_next: bool) -> bool {
        let (day, time) = (window.start / DAY, window.start);
        let mut parts = Parts {
            subject,
            day,
            time,
            until: 0,
            depth: 0,
        };
        let is_moment = window.len() == 1;
        // What is over of today does not count, and to say that it was closed would be false.
        if (window.start..window.end).contains(&self.now) && !is_moment {
            let was_open = self.hours.next(window.start, window.end).is_some();
            window.start = self.now;
            if was_open && self.hours.next(self.now, window.end).is_none() {
                parts.subject = Saying::Now;
            }
        }
        let mut next = self.hours.next(window.start, window.end);
        let is_open = next.is_some();
        self.say(
            if is_open {
                Saying::Open
            } else {
                Saying::Closed
            },
            parts,
        );
        for _ in 0..MOST_SPANS {
            let Some(span) = next else { break };
            (parts.time, parts.until) = (span.start, span.end);
            let has_begun = span.start <= window.start && (is_moment || span.start <= self.now);
            if span.start == day * DAY && span.end >= (day + 1) * DAY {
                self.say(Saying::AllDay, parts);
            } else {
                // Well into the next day, an hour alone would be taken for this one's.
                parts.until = if span.end > (day + 1) * DAY + DAY / 2 {
                    0
                } else {
                    span.end
                };
                self.say(
                    if has_begun {
                        Saying::Until
                    } else {
                        Saying::Span
                    },
                    parts,
                );
            }
            next = self
                .hours
                .next(span.end, window.end)
                .filter(|_| span.end < window.end);
        }
        let opening = self.hours.next(window.end.max(self.now), u32::MAX);
        if let Some(span) = opening.filter(|_| says_next && !is_open) {
            (parts.day, parts.time) = (span.start / DAY, span.start);
            self.say(Saying::Opens, parts);
        }
        self.say(Saying::End, parts);
        is_open
    }

    fn say(&mut self, saying: Saying, parts: Parts) {
        self.say_nth(saying, 0, parts);
    }

    /// The saying `place` after `first`.
    #[inline(never)]
    fn say_nth(&mut self, first: Saying, place: u32, mut parts: Parts) {
        let number = usize::from(self.language) * Saying::COUNT + first as usize + place as usize;
        let mut rest = string(self.strings.0, self.strings.1, number).unwrap_or_default();
        parts.depth += 1;
        self.room = self.room.saturating_sub(rest.len());
        while !rest.is_empty() && parts.depth <= DEEPEST && self.room > 0 {
            let (words, after) = split(rest, b'{');
            (self.write)(words);
            after
                .bytes()
                .next()
                .inspect(|&letter| self.part(letter, parts));
            rest = after.get(1..).unwrap_or_default();
        }
    }

    fn part(&mut self, letter: u8, parts: Parts) {
        let day = parts.day + u32::from(self.hours.timetable.first_day);
        let ([_, month, number], ahead) = (date_of(day), parts.day.wrapping_sub(self.now / DAY));
        let (hour, minute) = (parts.time % DAY / 60, parts.time % 60);
        match (letter, parts.subject) {
            (b'w', Saying::On) => self.part(b'D', parts),
            (b'w', subject) => self.say(subject, parts),
            (b'd' | b'D', _) if ahead < 2 => self.say_nth(Saying::Today, ahead, parts),
            (b'D', _) => self.say(Saying::On, parts),
            (b'd', _) if ahead < 7 => self.say_nth(Saying::Monday, weekday(day), parts),
            (b'd', _) => self.say(Saying::Date, parts),
            (b'n', _) => self.digits(number, 1),
            (b'M', _) => self.say_nth(Saying::January, month - 1, parts),
            (b'u', _) => self.part(
                b't',
                Parts {
                    time: parts.until,
                    ..parts
                },
            ),
            (b't', _) if minute > 0 => self.say(Saying::Time, parts),
            (b't', _) if hour == 0 => self.say(Saying::Midnight, parts),
            (b't', _) if hour == 12 => self.say(Saying::Noon, parts),
            (b't', _) => self.say(Saying::Hour, parts),
            (b'H', _) => self.digits(hour, 1),
            (b'h', _) => self.digits((hour + 11) % 12 + 1, 1),
            (b'm', _) => self.digits(minute, 2),
            (b'a', _) => self.say_nth(Saying::Am, hour / 12, parts),
            _ => {}
        }
    }

    /// A number under 100, in `least` digits or more.
    fn digits(&mut self, number: u32, least: usize) {
        let digits = [number / 10, number % 10].map(|own| own as usize);
        for &own in digits.iter().skip(usize::from(number < 10 && least < 2)) {
            (self.write)(DIGITS.get(own..own + 1).unwrap_or_default());
        }
    }
}
