//! The serial line, a byte at a time.

use core::fmt;

use embedded_io::{Error, ErrorKind, Read, Write};
use hcnn::json::{self, Sink};

/// So many reads may time out in a row before a host's request counts as abandoned.
const PATIENCE: u32 = 1000;

/// Why there is no byte.
#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    /// The read timed out, as on a board that has a screen to serve.
    Pause,
    End,
}

pub struct Port<S> {
    serial: S,
    unread: Option<u8>,
    after_return: bool,
    at_line_start: bool,
    lost_input: bool,
}

impl<S: Read + Write> Port<S> {
    pub fn new(serial: S) -> Self {
        Self {
            serial,
            unread: None,
            after_return: false,
            at_line_start: true,
            lost_input: false,
        }
    }

    /// The next byte. CR, LF and CRLF all read as LF.
    pub fn poll(&mut self) -> Result<u8, Silence> {
        if let Some(byte) = self.unread.take() {
            return Ok(byte);
        }
        loop {
            let mut byte = [0];
            match self.serial.read(&mut byte) {
                Ok(0) => return Err(Silence::End),
                Ok(_) => match (
                    byte[0],
                    core::mem::replace(&mut self.after_return, byte == *b"\r"),
                ) {
                    (b'\n', true) => {}
                    (b'\r', _) => return Ok(b'\n'),
                    (byte, _) => return Ok(byte),
                },
                Err(error) if error.kind() == ErrorKind::TimedOut => return Err(Silence::Pause),
                Err(_) => self.lost_input = true,
            }
        }
    }

    /// Waits for the next byte of a request.
    pub fn read(&mut self) -> Result<u8, Silence> {
        let mut polls = (0..PATIENCE).map(|_| self.poll());
        polls
            .find(|own| *own != Err(Silence::Pause))
            .unwrap_or(Err(Silence::Pause))
    }

    /// Makes `byte` the next one read.
    pub fn unread(&mut self, byte: u8) {
        self.unread = Some(byte);
    }

    /// Whether the UART has reported an error, such as an overrun, since the last call.
    pub fn take_lost_input(&mut self) -> bool {
        core::mem::take(&mut self.lost_input)
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(&last) = bytes.last() {
            self.at_line_start = last == b'\n';
            // With nobody listening there is nobody to tell, and the kiosk must go on.
            _ = self.serial.write_all(bytes);
        }
    }

    pub fn write_character(&mut self, character: char) {
        self.write(character.encode_utf8(&mut [0; 4]).as_bytes());
    }

    pub fn write_integer(&mut self, before: &[u8], number: u64) {
        json::integer(self, before, number);
    }

    /// Lets `write!` be used with no result to check.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        _ = fmt::write(self, arguments);
    }

    /// Ends the current line, unless it is empty.
    pub fn start_line(&mut self) {
        if !self.at_line_start {
            self.write(b"\r\n");
        }
    }
}

impl<S: Read + Write> Sink for Port<S> {
    fn write(&mut self, bytes: &[u8]) {
        Self::write(self, bytes);
    }
}

impl<S: Read + Write> fmt::Write for Port<S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write(text.as_bytes());
        Ok(())
    }
}
