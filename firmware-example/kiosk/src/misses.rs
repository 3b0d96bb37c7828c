//! Keeps the latest questions that got no answer, in RAM, for `trainer fetch`.
//!
//! Each is held as its line of the log, so it still means the same after a model update.

use hcnn::Outcome;
use hcnn::conversation::{Choice, Context, Conversation, Reply};
use hcnn::json::{self, Sink};
use hcnn::log::Masked;

use crate::Board;
use crate::lock::{AUTHORISE, Lock};

const CAPACITY: usize = 16 * 1024;

const KEEP: u8 = b'K';
const READ: u8 = b'R';
const ERASE: u8 = b'E';

/// How a record ends until a choice is picked.
const UNPICKED: &[u8] = b"null}\n";

pub struct Misses {
    lines: [u8; CAPACITY],
    length: usize,
    /// The numbers of the oldest record, and of the next.
    first: u32,
    next: u32,
    is_keeping: bool,
    /// Whether the newest record is that of the last question.
    is_open: bool,
    /// Whether the record being written is too long even alone.
    has_overflowed: bool,
    pub lock: Lock,
}

impl Misses {
    pub const fn new(is_keeping: bool, is_locked: bool) -> Self {
        Self {
            lines: [0; CAPACITY],
            length: 0,
            first: 0,
            next: 0,
            is_keeping,
            is_open: false,
            has_overflowed: false,
            lock: Lock::new(is_locked),
        }
    }

    pub const fn is_keeping(&self) -> bool {
        self.is_keeping
    }

    /// Hears of a turn, and of the context `before` it. An empty `question` is not kept.
    pub fn note(
        &mut self,
        conversation: &Conversation<'_>,
        before: &Context,
        question: &[u8],
        reply: &Reply<'_>,
    ) {
        self.lock.close();
        let was_open = core::mem::take(&mut self.is_open);
        if !self.is_keeping {
            return;
        }
        if reply.outcome() == Outcome::Answer {
            let offered = conversation.last_reply(before);
            let is_given =
                |own: &Choice<'_>| (Some(own.label), own.row) == (reply.label(), reply.row());
            if was_open && let Some(picked) = offered.choices().find(is_given) {
                self.length -= UNPICKED.len();
                self.next -= 1;
                self.write_choice(b"", &picked);
                self.end(b"}\n");
            }
        } else if !question.trim_ascii().is_empty() {
            json::displayed(self, br#"{"question":"#, &Masked(question));
            let outcome = reply.choice(0).map_or("declined", |_| "choices");
            json::string(self, br#","outcome":"#, outcome);
            json::string(self, br#","language":"#, reply.language());
            let version = conversation.model().content_version();
            json::string(self, br#","content_version":"#, version);
            self.write(br#","choices":["#);
            for (place, choice) in reply.choices().enumerate() {
                self.write_choice(if place == 0 { b"" } else { b"," }, &choice);
            }
            self.write(br#"],"picked":"#);
            self.is_open = self.end(UNPICKED);
        }
    }

    /// Forgets the last question, which turned out to be only the start of one.
    pub fn retract(&mut self) {
        if core::mem::take(&mut self.is_open) {
            let earlier = &self.lines[..self.length - 1];
            self.length =
                (earlier.iter().rposition(|&byte| byte == b'\n')).map_or(0, |end| end + 1);
            self.next -= 1;
        }
    }

    /// Whether a request of this kind is for [`Self::serve`].
    pub const fn serves(kind: u8) -> bool {
        matches!(kind, AUTHORISE | KEEP | READ | ERASE)
    }

    pub fn serve(&mut self, port: &mut impl Sink, kind: u8, text: &[u8], board: &mut impl Board) {
        let text = str::from_utf8(text).unwrap_or("?");
        self.lock.stir(board.ticks());
        match (kind, text.parse::<u32>().ok()) {
            (AUTHORISE, _) if self.lock.serve(port, text) => {}
            (AUTHORISE, _) => return,
            _ if !self.lock.is_open() => return port.write(b"{\"error\":\"locked\"}\r\n"),
            (KEEP, None) if text.is_empty() => {}
            (KEEP, Some(switch @ (0 | 1))) => self.is_keeping = switch == 1,
            (ERASE, Some(end)) => while self.first < end && self.drop_oldest() {},
            (READ, Some(number)) => {
                let mut lines = self.lines[..self.length].split(|&byte| byte == b'\n');
                let place = number
                    .checked_sub(self.first)
                    .filter(|_| number < self.next);
                let line = place.and_then(|place| lines.nth(place as usize));
                json::integer(port, br#"{"number":"#, number.into());
                port.write(br#","miss":"#);
                port.write(line.unwrap_or(b"null"));
                return port.write(b"}\r\n");
            }
            _ => return port.write(b"{\"error\":\"bad number\"}\r\n"),
        }
        port.write(br#"{"keeping":"#);
        port.write(if self.is_keeping { b"true" } else { b"false" });
        json::integer(port, br#","first":"#, self.first.into());
        json::integer(port, br#","next":"#, self.next.into());
        port.write(b"}\r\n");
    }

    fn write_choice(&mut self, before: &[u8], choice: &Choice<'_>) {
        self.write(before);
        json::string(self, br#"{"answer":"#, choice.label);
        json::optional(self, br#","row":"#, choice.row);
        self.write(b"}");
    }

    /// Ends the record being written, and returns whether it fitted.
    fn end(&mut self, ending: &[u8]) -> bool {
        self.write(ending);
        let has_fitted = !core::mem::take(&mut self.has_overflowed);
        match has_fitted {
            true => self.next += 1,
            false => self.length = 0,
        }
        has_fitted
    }

    /// Returns whether there was a whole record to drop.
    fn drop_oldest(&mut self) -> bool {
        let lines = &mut self.lines[..self.length];
        let Some(end) = lines.iter().position(|&byte| byte == b'\n') else {
            return false;
        };
        lines.copy_within(end + 1.., 0);
        self.length -= end + 1;
        self.first += 1;
        self.is_open &= self.length > 0;
        true
    }
}

/// Adds to the record being written. The oldest make room.
impl Sink for Misses {
    fn write(&mut self, bytes: &[u8]) {
        while !self.has_overflowed && self.length + bytes.len() > CAPACITY {
            self.has_overflowed = !self.drop_oldest();
        }
        if !self.has_overflowed {
            self.lines[self.length..][..bytes.len()].copy_from_slice(bytes);
            self.length += bytes.len();
        }
    }
}
