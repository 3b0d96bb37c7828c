//! Checksummed frames that share a serial line with text.
//!
//! A frame is a line that begins with [`START`]. Because a line ending never occurs inside one, a
//! sender that dies half way costs the console one press of Enter, and the device needs no timer.

use crate::format::CRC;

/// Begins a frame, and drops an unfinished one (ASCII STX).
pub const START: u8 = 0x02;
/// The next byte has been XORed with [`ESCAPE_MASK`] (ASCII DLE).
pub const ESCAPE: u8 = 0x10;
/// Turns a control character into a letter and back.
pub const ESCAPE_MASK: u8 = 0x40;
/// The longest payload that a [`Decoder`] takes.
pub const MAX_PAYLOAD: usize = 264;

const CHECKSUM_SIZE: usize = 4;

/// Sends `byte`, as two bytes if it is one that the line reserves: SOH, STX, LF, CR, DLE, XON or
/// XOFF.
pub fn escape(byte: u8, send: &mut impl FnMut(u8)) {
    if matches!(byte, 0x01 | START | b'\n' | b'\r' | ESCAPE | 0x11 | 0x13) {
        send(ESCAPE);
        send(byte ^ ESCAPE_MASK);
    } else {
        send(byte);
    }
}

/// Sends one frame whose payload is `parts`, joined.
pub fn encode(parts: &[&[u8]], send: &mut impl FnMut(u8)) {
    let mut digest = CRC.digest();
    send(START);
    for part in parts {
        digest.update(part);
        part.iter().for_each(|&byte| escape(byte, send));
    }
    for byte in digest.finalize().to_le_bytes() {
        escape(byte, send);
    }
    send(b'\n');
}

/// Picks frames out of a stream of bytes, and skips whatever lies between them.
pub struct Decoder {
    buffer: [u8; MAX_PAYLOAD + CHECKSUM_SIZE],
    /// Counts on past the end of the buffer, which marks the frame as too long.
    length: usize,
    in_frame: bool,
    mask: u8,
}

impl Decoder {
    /// A decoder that waits for [`START`].
    pub const fn new() -> Self {
        Self {
            buffer: [0; MAX_PAYLOAD + CHECKSUM_SIZE],
            length: 0,
            in_frame: false,
            mask: 0,
        }
    }

    /// Whether a frame has begun and not ended.
    pub const fn in_frame(&self) -> bool {
        self.in_frame
    }

    /// Forgets a frame that has begun.
    pub const fn drop_frame(&mut self) {
        self.in_frame = false;
    }

    /// Takes one byte, and returns true if it ended a frame.
    pub fn push(&mut self, byte: u8) -> bool {
        match byte {
            START => (self.in_frame, self.length, self.mask) = (true, 0, 0),
            _ if !self.in_frame => {}
            b'\n' | b'\r' => {
                self.in_frame = false;
                return true;
            }
            ESCAPE => self.mask = ESCAPE_MASK,
            _ => {
                if let Some(place) = self.buffer.get_mut(self.length) {
                    *place = byte ^ self.mask;
                }
                self.length = self.length.saturating_add(1);
                self.mask = 0;
            }
        }
        false
    }

    /// The payload of the frame that just ended, or `None` if it was damaged.
    pub fn payload(&self) -> Option<&[u8]> {
        let (payload, checksum) = self.buffer.get(..self.length)?.split_last_chunk()?;
        (CRC.checksum(payload) == u32::from_le_bytes(*checksum)).then_some(payload)
    }
}

impl Default for Decoder {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    use super::*;

    fn encoded(payload: &[u8]) -> Vec<u8> {
        let mut line = Vec::new();
        encode(&[payload], &mut |byte| line.push(byte));
        line
    }

    fn decoded(line: &[u8]) -> Vec<Option<Vec<u8>>> {
        let mut decoder = Decoder::new();
        let frames = line.iter().filter_map(|&byte| {
            let ended = decoder.push(byte);
            ended.then(|| decoder.payload().map(<[u8]>::to_vec))
        });
        frames.collect()
    }

    #[test]
    fn the_checksum_is_the_standard_crc_32() {
        assert_eq!(encoded(b"123456789"), b"\x02123456789\x26\x39\xF4\xCB\n");
    }

    #[test]
    fn every_byte_survives_among_text_and_broken_frames() {
        let payload: Vec<u8> = (0..=255).collect();
        let line = [b"hello\r\n\x02torn\x10", &encoded(&payload)[..], b"> "].concat();
        assert_eq!(decoded(&line), [Some(payload)]);
    }

    #[test]
    fn no_flipped_bit_yields_another_payload() {
        let payload = b"\x03\x00\x01\x00\x00\r\n\x10data";
        let line = encoded(payload);
        for bit in 0..line.len() * 8 {
            let mut damaged = line.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(decoded(&damaged).into_iter().flatten().next(), None);
        }
    }

    #[test]
    fn a_frame_past_the_limit_is_damaged() {
        assert!(decoded(&encoded(&[7; MAX_PAYLOAD]))[0].is_some());
        assert_eq!(decoded(&encoded(&[7; MAX_PAYLOAD + 1])), [None]);
    }
}
