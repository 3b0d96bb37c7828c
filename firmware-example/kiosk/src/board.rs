//! What a product adds to the kiosk.

use hcnn::Engine;
use hcnn::conversation::{Context, Conversation, LocalTime};
use hcnn::update::{Candidate, UpdateError};

/// How long a board has been running.
#[derive(Clone, Copy, Debug)]
pub struct Uptime {
    /// It must count on while the kiosk waits for input.
    pub seconds: u32,
    /// How far out the count may be, in parts per million.
    pub drift_ppm: u32,
}

impl Uptime {
    /// As counted from a crystal.
    pub const fn from_crystal(seconds: u32) -> Self {
        Self {
            seconds,
            drift_ppm: 50,
        }
    }
}

/// The running model, lent to a board that has a screen.
#[non_exhaustive]
pub struct Desk<'d, 'a> {
    /// The model's bytes.
    pub blob: &'a [u8],
    /// It has been told the time.
    pub conversation: &'d Conversation<'a>,
    /// Reset it after use.
    pub engine: &'d mut Engine<'a>,
    /// Whether this model has just been loaded, so that earlier contexts mean nothing.
    pub is_new: bool,
    /// Whether questions that get no answer are kept.
    pub is_logged: bool,
    /// Takes each turn: the context before it, what was typed, and the context after.
    pub log: &'d mut dyn FnMut(&Context, &[u8], &Context),
}

/// The kiosk's hooks. Each has a default, and `()` takes them all.
pub trait Board {
    /// A person was given the answer with this label. Labels outlive changes of wording, so this is
    /// the place to light a lamp or open a door.
    fn answered(&mut self, _label: &str) {}

    /// A read of the serial line has timed out. This is the place to serve a screen.
    fn attend(&mut self, _desk: Result<Desk<'_, '_>, UpdateError>) {}

    /// Whether a valid model may replace the running one. Any signature has been checked by then.
    fn accept(&mut self, _candidate: &Candidate<'_>) -> bool {
        true
    }

    /// Whether staff have held a button or fitted a jumper. It is asked once, at start-up. Otherwise
    /// the port, which visitors can reach, takes updates and the time, and gives the log, only
    /// to the key's owner.
    fn is_in_maintenance(&mut self) -> bool {
        false
    }

    /// Whether questions that get no answer are kept from the start, with the feature `misses`.
    /// The keeper's `trainer fetch --start` or `--stop` comes before it.
    fn keeps_misses(&mut self) -> bool {
        false
    }

    /// Where they are kept. Without it, none are.
    fn log_flash(&mut self) -> Option<&'static dyn crate::LogFlash> {
        None
    }

    /// The time on a clock of the board's own, for opening hours and dated answers.
    fn local_time(&mut self) -> Option<LocalTime> {
        None
    }

    /// With this, a host can set the time over the port, which then comes before [`Self::local_time`].
    fn uptime(&mut self) -> Option<Uptime> {
        None
    }

    /// A counter that runs freely and wraps, for measured questions and for the log's challenges.
    fn ticks(&mut self) -> u32 {
        0
    }

    /// Runs `work` and returns the bytes of stack that it used, for measured questions.
    fn stack_used_by(&mut self, work: &mut dyn FnMut(&mut Self)) -> usize {
        work(self);
        0
    }
}

impl Board for () {}
