//! The local time: one that a host has set and the board counts on from, or else the board's own.

use hcnn::conversation::LocalTime;

use crate::{Board, Loaded};

/// A time that was set is dropped once it may be this many microseconds out: a quarter of an hour.
const MOST_DRIFT: u32 = 15 * 60 * 1_000_000;

/// The time that was set, and the board's uptime as that minute began.
#[derive(Default)]
pub struct Clock(Option<(LocalTime, u32)>);

impl Clock {
    /// Takes `2027-03-14T15:00`, with or without seconds, or nothing to forget the time. Returns
    /// false for any other text.
    pub fn set(&mut self, text: &[u8], uptime: u32) -> bool {
        let seconds = match text.get("2027-03-14T15:00:".len()..) {
            Some(&[tens, ones]) => (tens & 15) * 10 + (ones & 15),
            _ => 0,
        };
        let time = LocalTime::parse(text);
        self.0 = time.map(|time| (time, uptime.wrapping_sub(seconds.into())));
        time.is_some() || text.is_empty()
    }

    /// Gives the conversation the time, for its next reply.
    // Inlined, so that a board with no clock links none of the engine's.
    #[inline(always)]
    pub fn tell(&self, loaded: &mut Loaded<'_, '_>, board: &mut impl Board) {
        let mut now = board.local_time();
        if let (Some(uptime), Some((time, since))) = (board.uptime(), self.0) {
            let seconds = uptime.seconds.wrapping_sub(since);
            if seconds.saturating_mul(uptime.drift_ppm) <= MOST_DRIFT {
                now = Some(time.after(seconds / 60));
            }
        }
        if let Ok(running) = loaded {
            running.conversation.set_time(now);
        }
    }
}
