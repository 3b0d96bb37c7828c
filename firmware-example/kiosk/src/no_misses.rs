//! Stands in for `misses.rs` without the feature, and keeps only the lock, for the clock.

use hcnn::conversation::{Context, Conversation, Reply};
use hcnn::json::Sink;

use crate::Board;
use crate::lock::{AUTHORISE, Lock};

const HAS_KEY: bool = cfg!(feature = "signatures");

pub struct Misses {
    pub lock: Lock,
}

impl Misses {
    pub const fn new(_: &mut impl Board, is_locked: bool) -> Self {
        Self {
            lock: Lock::new(is_locked),
        }
    }

    pub const fn is_keeping(&self) -> bool {
        false
    }

    pub fn note(&mut self, _: &Conversation<'_>, _: &Context, _: &[u8], _: &Reply<'_>) {
        if HAS_KEY {
            self.lock.close();
        }
    }

    pub fn retract(&mut self) {}

    pub fn serve(&mut self, port: &mut impl Sink, _: u8, text: &[u8], board: &mut impl Board) {
        self.lock.stir(board.ticks());
        if self.lock.serve(port, str::from_utf8(text).unwrap_or("?")) {
            port.write(b"{\"keeping\":false,\"first\":0,\"next\":0}\r\n");
        }
    }

    pub const fn serves(kind: u8) -> bool {
        HAS_KEY && kind == AUTHORISE
    }
}
