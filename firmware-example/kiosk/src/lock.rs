//! Keeps the log and the clock for staff: in the maintenance mode, or for a challenge that the key
//! has signed.

use hcnn::json::{self, Sink};

/// The request that asks for a challenge, or answers one.
pub const AUTHORISE: u8 = b'A';

pub struct Lock {
    is_locked: bool,
    /// Stirred with the time of every request, as few of these chips have random numbers.
    pool: u64,
    challenge: Option<u64>,
    has_leave: bool,
}

impl Lock {
    pub const fn new(is_locked: bool) -> Self {
        Self {
            is_locked,
            pool: 0,
            challenge: None,
            has_leave: false,
        }
    }

    pub const fn is_open(&self) -> bool {
        !self.is_locked || self.has_leave
    }

    /// Ends any leave.
    pub const fn close(&mut self) {
        (self.challenge, self.has_leave) = (None, false);
    }

    pub const fn stir(&mut self, ticks: u32) {
        // Knuth's MMIX generator.
        self.pool = (self.pool ^ ticks as u64)
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
    }

    /// Serves [`AUTHORISE`]. If it returns true the lock is open, and the caller replies.
    pub fn serve(&mut self, port: &mut impl Sink, text: &str) -> bool {
        if !text.is_empty() {
            self.answer(text);
            if !self.is_open() {
                port.write(b"{\"error\":\"that is another key than mine\"}\r\n");
            }
            return self.is_open();
        }
        self.close();
        // There is none if no key is needed, or none would help.
        self.challenge = (self.is_locked && cfg!(feature = "signatures")).then_some(self.pool);
        match self.challenge {
            Some(challenge) => json::integer(port, br#"{"challenge":"#, challenge),
            None => port.write(br#"{"challenge":null"#),
        }
        port.write(b"}\r\n");
        false
    }

    /// Gives leave, until the next question or challenge, if `_signature` answers the last challenge.
    fn answer(&mut self, _signature: &str) {
        #[cfg(feature = "signatures")]
        if let Some((challenge, signature)) = self
            .challenge
            .zip(crate::key::from_hexadecimal::<64>(_signature))
        {
            self.has_leave =
                hcnn::update::signature::opens_log(&crate::key::KEY, challenge, &signature);
        }
    }
}
