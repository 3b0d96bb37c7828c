//! `trainer push`, to a mock device over a bad line.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use hcnn::update::message::Request;
use hcnn::update::{Slot, Updater};
use hcnn_pipeline::{Silent, deliver};

use crate::mock_flash::{EVEN, MockFlash, SLOT_SIZE, Tear, WORKSPACE_WORDS, flash_with, running};
use crate::models::VERSIONS;

/// A device at the end of a line that may damage or lose frames.
struct MockDevice {
    flash: MockFlash,
    updater: Updater,
    replies: VecDeque<u8>,
    requests: usize,
    noisy: bool,
}

impl MockDevice {
    fn new(workspace_words: usize, noisy: bool) -> Self {
        Self {
            flash: flash_with(&VERSIONS[0], Slot::First, EVEN),
            updater: Updater::new(workspace_words),
            replies: VecDeque::new(),
            requests: 0,
            noisy,
        }
    }
}

impl Write for MockDevice {
    /// On a noisy line each request is damaged, then cut short, then served with its reply lost,
    /// and only then answered.
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        let fault = if self.noisy { self.requests % 4 } else { 3 };
        self.requests += 1;
        let mut arrived = frame.to_vec();
        match fault {
            0 => arrived[frame.len() / 2] ^= 0x80,
            1 => arrived.truncate(4),
            _ => {}
        }
        for byte in arrived {
            let send = |byte| self.replies.push_back(byte);
            self.updater.receive(byte, &mut self.flash, |_| true, send);
        }
        if fault == 2 {
            self.replies.clear();
        }
        Ok(frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for MockDevice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.replies.read(buffer)? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            length => Ok(length),
        }
    }
}

#[test]
fn a_push_survives_damaged_and_lost_frames() {
    let mut device = MockDevice::new(WORKSPACE_WORDS, true);
    push(&mut device, &VERSIONS[1]).unwrap();
    assert_eq!(running(&device.flash), Some(&VERSIONS[1][..]));
}

#[test]
fn a_model_that_will_not_run_is_refused_before_any_flash_is_touched() {
    let padded = [&VERSIONS[1][..], &[0; SLOT_SIZE]].concat();
    for (words, file, cause) in [
        (WORKSPACE_WORDS, &padded, "--max-size"),
        (4, &VERSIONS[1], "workspace"),
    ] {
        let mut device = MockDevice::new(words, false);
        let error = push(&mut device, file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(device.flash.operations, 0);
    }
}

#[test]
fn the_drivers_cause_reaches_the_sender() {
    let mut device = MockDevice::new(WORKSPACE_WORDS, false);
    device.flash.cut = Some((3, Tear::Nothing));
    let error = push(&mut device, &VERSIONS[1]).unwrap_err().to_string();
    assert!(error.ends_with("written: the supply is too low"), "{error}");
}

#[test]
fn the_protocols_bytes_are_fixed() {
    let mut device = MockDevice::new(WORKSPACE_WORDS, false);
    let mut hello = Vec::new();
    Request::Hello.encode(&mut |byte| hello.push(byte));
    assert_eq!(hello, b"\x02\x48\x00\x00\x00\x00\x95\xE4\xA1\xAE\x0A");
    device.write_all(&hello).unwrap();
    assert_eq!(
        device.replies,
        b"\x02\xC8\x00\x00\x00\x00\x00\x10\x41\x00\x00\x00\x10\x42\x00\x00\x00\x00\
          \x10\x50\x00\x00\x00\x40\x00\x00\x10\x42\x00\x00\x00\
          \xFF\x1F\x00\x00\x10\x41\x00\x00\x00\x50\x2C\x66\x3C\x0A"
    );
}

/// No time passes, so only a read that times out makes it ask again.
fn push(port: impl Read + Write, file: &[u8]) -> hcnn_pipeline::Result<()> {
    deliver::push(
        port,
        file,
        &|_| panic!("no key"),
        &Default::default,
        &Silent,
    )
}
