//! The serial line, a byte at a time.

use core::fmt;

use embedded_io::{Read, Write};
use hcnn::json::{self, Sink};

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

    /// Waits for a byte, or returns `None` at the end of input. CR, LF and CRLF all read as LF.
    pub fn read(&mut self) -> Option<u8> {
        if let Some(byte) = self.unread.take() {
            return Some(byte);
        }
        loop {
            let mut byte = [0];
            match self.serial.read(&mut byte) {
                Ok(0) => return None,
                Ok(_) => match (
                    byte[0],
                    core::mem::replace(&mut self.after_return, byte == *b"\r"),
                ) {
                    (b'\n', true) => {}
                    (b'\r', _) => return Some(b'\n'),
                    (byte, _) => return Some(byte),
                },
                Err(_) => self.lost_input = true,
            }
        }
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
