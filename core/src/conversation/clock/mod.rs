//! Opening hours and dated answers. A program that never sets the time links none of this.

mod hours;
mod lead;
mod local_time;
mod when;

pub use local_time::LocalTime;

use super::context::{Context, Topic};
use super::phrases::value;
use crate::format::{Fact, Timetable};
use hours::Hours;
use lead::Lead;
use local_time::DAY;
use when::When;

/// The time, and a timetable's bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock<'a> {
    pub(super) timetable: &'a [u8],
    set: Option<(LocalTime, &'static Calls)>,
}

/// The only way to the code below, so that the linker drops it with [`Clock::set`].
#[derive(Debug)]
struct Calls {
    shows: fn(&Set<'_>, u16) -> bool,
    listen: fn(&Set<'_>, &mut Context, &[u8]) -> bool,
    subject: fn(&Set<'_>, &[u8], Take<'_>) -> bool,
    lead: for<'a> fn(&Set<'a>, &Context, Write<'a, '_>) -> Option<bool>,
}

/// Takes the pieces of a text.
type Write<'a, 'w> = &'w mut dyn FnMut(&'a str);

/// Takes the pieces of a question.
type Take<'t> = &'t mut dyn FnMut(&[u8]);

/// A clock that has been set.
struct Set<'a>(&'a [u8], LocalTime);

static CALLS: Calls = Calls {
    shows,
    listen,
    subject,
    lead,
};

impl<'a> Clock<'a> {
    pub(super) const UNSET: Self = Self {
        timetable: &[],
        set: None,
    };

    // Inlined, so that a constant `None` links nothing either.
    #[inline(always)]
    pub(super) fn set(&mut self, now: Option<LocalTime>) {
        self.set = None;
        // A clock that shows a time before the model was built has lost its battery.
        if let Some(now) = now
            && cfg!(feature = "clock")
            && let Some(timetable) = Set(self.timetable, now).open()
            && now.day() >= timetable.first_day.into()
        {
            self.set = Some((now, &CALLS));
        }
    }

    /// So written that the compiler sees that there is none in a build without a clock.
    #[inline(always)]
    fn time(&self) -> Option<(LocalTime, &'static Calls)> {
        if cfg!(feature = "clock") {
            self.set
        } else {
            None
        }
    }

    #[inline(always)]
    pub(super) fn is_set(&self) -> bool {
        self.time().is_some()
    }

    /// Whether an answer exists today. With no time, all do.
    #[inline(always)]
    pub(super) fn shows(&self, answer: u16) -> bool {
        self.time()
            .is_none_or(|(now, calls)| (calls.shows)(&Set(self.timetable, now), answer))
    }

    /// Notes in `context` the time that `question` asks about. Returns whether that is all it says.
    pub(super) fn listen(&self, context: &mut Context, question: &[u8]) -> bool {
        self.time().is_some_and(|(now, calls)| {
            (calls.listen)(&Set(self.timetable, now), context, question)
        })
    }

    /// Gives `question` without its days and times, and returns whether it has any.
    pub(super) fn subject(&self, question: &[u8], take: Take<'_>) -> bool {
        self.time()
            .is_some_and(|(now, calls)| (calls.subject)(&Set(self.timetable, now), question, take))
    }

    /// Writes what leads the reply that left `context`, and returns whether the place is open.
    pub(super) fn lead(&self, context: &Context, write: Write<'a, '_>) -> Option<bool> {
        let (now, calls) = self.time()?;
        (calls.lead)(&Set(self.timetable, now), context, write)
    }
}

impl<'a> Set<'a> {
    #[inline(never)]
    fn open(&self) -> Option<Timetable<'a>> {
        postcard::from_bytes(self.0).ok()
    }
}

fn fact(timetable: &Timetable<'_>, fact: Fact, number: u16) -> Option<u16> {
    value(timetable.rows, Timetable::key(fact, number))
}

fn shows(clock: &Set<'_>, answer: u16) -> bool {
    let timetable = clock.open().unwrap_or_default();
    let [from, until] = [Fact::From, Fact::Until].map(|own| fact(&timetable, own, answer));
    (from.unwrap_or(0).into()..=until.unwrap_or(u16::MAX).into()).contains(&clock.1.day())
}

fn listen(clock: &Set<'_>, context: &mut Context, question: &[u8]) -> bool {
    let (when, is_all) = when::read(&clock.open().unwrap_or_default(), clock.1, question);
    context.set_asked(when.to_bits());
    is_all
}

fn subject(clock: &Set<'_>, question: &[u8], take: Take<'_>) -> bool {
    when::subject(&clock.open().unwrap_or_default(), question, take)
}

fn lead<'a>(clock: &Set<'a>, context: &Context, write: Write<'a, '_>) -> Option<bool> {
    let (timetable, Topic { answer, row }) = (&clock.open()?, context.given);
    let schedule = match fact(timetable, Fact::AnswerHours, answer)? {
        Timetable::BY_ROW => fact(timetable, Fact::RowHours, row)?,
        own => own,
    };
    let mut lead = Lead {
        hours: Hours {
            timetable,
            schedule,
        },
        strings: (timetable.strings, timetable.ends),
        language: context.language,
        now: clock.1.day().checked_sub(timetable.first_day.into())? * DAY + clock.1.minute(),
        room: lead::MOST_BYTES,
        write,
    };
    lead.tell(When::from_bits(context.asked()))
}
