//! Fetches the questions that a device could not answer, and sets its time, through its line mode.

use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

use anyhow::Context;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::REPLY_TIME;
use super::log::{MAX_RECORDS, Record};
use super::signing::SigningKey;
use crate::message::plain;
use crate::{Error, Observer, Progress, Result, require};

const ATTEMPTS: usize = 10;

/// At 9,600 baud, the longest record takes this many times [`REPLY_TIME`].
const LONGEST_REPLY: u32 = 20;

/// What a device says of its misses, which it numbers in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Kept {
    /// Whether it adds to them.
    pub keeping: bool,
    /// The number of the oldest that it still has.
    pub first: u32,
    /// The number that the next will get.
    pub next: u32,
}

#[derive(Deserialize)]
struct Numbered {
    number: u32,
    /// `None` if it has made room for newer ones.
    #[serde(deserialize_with = "Option::deserialize")]
    miss: Option<Record>,
}

#[derive(Deserialize)]
struct Challenge {
    /// `None` if no key is needed, or none would help.
    #[serde(deserialize_with = "Option::deserialize")]
    challenge: Option<u64>,
}

#[derive(Deserialize)]
struct Timed {
    time: String,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

/// The host's end of the line.
pub struct Misses<'c, P> {
    port: P,
    clock: &'c dyn Fn() -> Duration,
}

impl<'c, P: Read + Write> Misses<'c, P> {
    /// `port` and `clock` are as for [`push`](super::push).
    pub fn new(port: P, clock: &'c dyn Fn() -> Duration) -> Self {
        Self { port, clock }
    }

    /// Gets leave for the requests that follow, with the `key` if the device asks for one.
    pub fn open(&mut self, key: &dyn Fn() -> anyhow::Result<SigningKey>) -> Result<()> {
        // A firmware that knows no such request has no lock.
        let challenge = match self.challenge() {
            Ok(Some(challenge)) => challenge,
            Err(Error::Device(cause)) if cause == super::push::NO_REPLY => {
                return Err(Error::Device(cause));
            }
            _ => return Ok(()),
        };
        let key = key().context("the device does that only for the owner of its key")?;
        self.exchange(&format!("A{}", key.open_log(challenge)), |_: &Kept| true)
            .map(drop)
    }

    /// Asks for a new challenge, which also ends any leave.
    pub fn challenge(&mut self) -> Result<Option<u64>> {
        self.exchange("A", |_: &Challenge| true)
            .map(|own| own.challenge)
    }

    /// Sets the device's time to one such as `2027-03-14T15:00:30`.
    pub fn set_time(&mut self, time: &str) -> Result<()> {
        self.exchange(&format!("T{time}"), |own: &Timed| own.time == time)
            .map(drop)
    }

    /// Turns the keeping on or off, or with `None` leaves it.
    pub fn keep(&mut self, is_on: Option<bool>) -> Result<Kept> {
        let request = is_on.map_or("K", |is_on| if is_on { "K1" } else { "K0" });
        self.exchange(request, |own: &Kept| {
            is_on.is_none_or(|on| on == own.keeping)
        })
    }

    /// The records, oldest first. They stay on the device until [`Self::erase`].
    pub fn read(&mut self, kept: Kept, observer: &dyn Observer) -> Result<Vec<Record>> {
        let numbers = kept.first..kept.next;
        require!(
            numbers.len() <= MAX_RECORDS,
            Device,
            "the device claims more misses than a log holds; check the port and --baud"
        );
        let (progress, mut records) = (
            Progress::new(observer, "fetching", numbers.len()),
            Vec::new(),
        );
        for number in numbers {
            let reply = self.exchange(&format!("R{number}"), |own: &Numbered| own.number == number);
            records.extend(reply?.miss);
            progress.advance(1)?;
        }
        Ok(records)
    }

    /// Erases those that were `kept`, and none that came since.
    pub fn erase(&mut self, kept: Kept) -> Result<()> {
        let is_done = |own: &Kept| own.first >= kept.next.min(own.next);
        self.exchange(&format!("E{}", kept.next), is_done).map(drop)
    }

    /// Repeats `request` until a line comes that `is_reply`. Others may be the console's, damaged,
    /// or late replies to an earlier request.
    fn exchange<T: DeserializeOwned>(
        &mut self,
        request: &str,
        is_reply: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let mut refusal = None;
        for _ in 0..ATTEMPTS {
            let sent = self.port.write_all(format!("\x01{request}\n").as_bytes());
            sent.map_err(|error| Error::Device(format!("cannot write to the port: {error}")))?;
            let deadline = (self.clock)() + LONGEST_REPLY * REPLY_TIME;
            while let Some(line) = self.line(deadline)? {
                if let Some(reply) = serde_json::from_slice(&line).ok().filter(&is_reply) {
                    return Ok(reply);
                }
                if let Ok(Refusal { error }) = serde_json::from_slice(&line) {
                    refusal = Some(error);
                    break;
                }
            }
        }
        Err(Error::Device(match refusal.as_deref() {
            Some("unknown request") if request.starts_with('T') => {
                "its firmware counts no time".into()
            }
            Some("unknown request") => "the device's firmware keeps no misses; build it with the \
                kiosk crate's feature `misses`"
                .into(),
            Some("locked") => super::push::LOCKED.into(),
            Some(cause) => format!("the device says: {}", plain(cause)),
            None => super::push::NO_REPLY.into(),
        }))
    }

    /// The next line, unless the device falls silent first.
    fn line(&mut self, deadline: Duration) -> Result<Option<Vec<u8>>> {
        let (mut line, mut byte) = (Vec::new(), [0]);
        while (self.clock)() < deadline {
            match self.port.read_exact(&mut byte) {
                Ok(()) if byte == *b"\n" => return Ok(Some(line)),
                Ok(()) => line.extend(byte),
                Err(error) if error.kind() == ErrorKind::TimedOut => break,
                Err(error) => {
                    return Err(Error::Device(format!("cannot read from the port: {error}")));
                }
            }
        }
        Ok(None)
    }
}
