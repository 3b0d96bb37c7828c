//! `trainer push`, to a mock device over a bad line and to emulated boards.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use hcnn::format::{Header, Padding};
use hcnn::update::message::Request;
use hcnn::update::{Slot, Updater};
use hcnn_pipeline::blob::Sections;
use hcnn_pipeline::{Silent, deliver};
use xtask::emulator::{Emulator, pico_on_pty, qemu};
use xtask::firmware::Board;
use xtask::process::{output, root};

use crate::mock_flash::{EVEN, MockFlash, SLOT_SIZE, Tear, WORKSPACE_WORDS, flash_with, running};
use crate::models::{EDITIONS, PASSAGES, empty_dir, starter, trainer_in};
use crate::pasting::Running;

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
            flash: flash_with(&EDITIONS[0], Slot::First, EVEN),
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
    push(&mut device, &EDITIONS[1]).unwrap();
    assert_eq!(running(&device.flash), Some(&EDITIONS[1][..]));
}

#[test]
fn a_model_that_will_not_run_is_refused_before_any_flash_is_touched() {
    let padded = [&EDITIONS[1][..], &[0; SLOT_SIZE]].concat();
    for (words, file, cause) in [
        (WORKSPACE_WORDS, &padded, "--max-size"),
        (4, &EDITIONS[1], "workspace"),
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
    let error = push(&mut device, &EDITIONS[1]).unwrap_err().to_string();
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
          \xFF\x0F\x00\x00\x10\x41\x00\x00\x00\x9E\xB0\xB8\x5B\x0A"
    );
}

/// Boots a board. Returns QEMU, which takes monitor commands, and the serial port.
pub fn boot(board: Board, model: Option<&Path>) -> (Emulator, String) {
    boot_firmware(board, &board.build_open().unwrap(), model)
}

pub fn boot_firmware(board: Board, firmware: &Path, model: Option<&Path>) -> (Emulator, String) {
    let mut command = qemu(board, firmware, model).unwrap();
    let mut qemu = Emulator::start(command.args(["-serial", "pty", "-monitor", "stdio"])).unwrap();
    qemu.write(b"info chardev\n").unwrap();
    loop {
        if let Some((_, port)) = qemu.read_line().unwrap().split_once("filename=pty:") {
            return (qemu, port.to_owned());
        }
    }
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

pub fn run_push(model: &Path, port: &str) -> Result<String, String> {
    output(trainer_in(root(), "push --port").arg(port).arg(model))
        .map_err(|error| error.to_string())
}

/// Sends `request` until the reply contains `expected`. QEMU drops bytes while it notices that the
/// port has been opened, and so does a chip that is still starting.
pub fn expect(port: &str, request: &[u8], expected: &str) {
    let mut port = serial2::SerialPort::open(port, 115_200).unwrap();
    port.set_read_timeout(deliver::REPLY_TIME).unwrap();
    let mut heard = Vec::new();
    for _ in 0..60 {
        port.write_all(request).unwrap();
        // It ends in a timeout, and keeps what it has read.
        _ = port.read_to_end(&mut heard);
        if String::from_utf8_lossy(&heard).contains(expected) {
            return;
        }
    }
    panic!("no {expected:?} in {}", heard.escape_ascii());
}

#[test]
fn the_microbit_takes_updates_and_keeps_them_over_a_reset() {
    let dir = empty_dir("push");
    let [old, new] = [0, 1].map(|edition| {
        let path = dir.join(edition.to_string());
        fs::write(&path, &EDITIONS[edition]).unwrap();
        path
    });
    let starter = starter();
    let (mut qemu, port) = boot(Board::Microbit, None);
    expect(&port, b"\x01I\n", "erased");
    assert_eq!(
        run_push(&old, &port).unwrap(),
        "the device now runs version old"
    );
    expect(&port, b"\x01I\n", r#""content_version":"old""#);

    run_push(&starter, &port).unwrap();
    qemu.write(b"system_reset\n").unwrap();
    expect(
        &port,
        b"\x01Qwhen do you open\n",
        r#"{"answer":"opening_hours""#,
    );
    expect(&port, b"\x01I\n", r#""answers":40"#);

    // A sender that dies in the middle of a frame.
    let mut torn = Vec::new();
    Request::Begin { length: 5000 }.encode(&mut |byte| torn.push(byte));
    expect(
        &port,
        &[&torn[..], b"\x02D\x01I\n"].concat(),
        r#""answers":40"#,
    );

    let error = run_push(&PASSAGES[1], &port).unwrap_err();
    assert!(error.contains("runs no passage model"), "{error}");

    run_push(&new, &port).unwrap();
    qemu.write(b"system_reset\n").unwrap();
    expect(&port, b"\r", "version new");
}

#[test]
fn the_pico_takes_updates_over_usb() {
    let new = empty_dir("push-pico").join("new");
    fs::write(&new, &EDITIONS[1]).unwrap();
    let (mut command, port, _open) = pico_on_pty(&Board::Pico.build().unwrap(), None).unwrap();
    command.arg("--jumper");
    let (_chip, port) = (Running(command.spawn().unwrap()), port.to_str().unwrap());
    for (model, sign) in [
        (&*new, "new"),
        (&PASSAGES[1], r#""answers""#),
        (&new, "new"),
    ] {
        run_push(model, port).unwrap();
        expect(port, b"\x01I\n", sign);
    }
}

/// QEMU has no flash controller for this chip, so an update gets only as far as the first erase.
#[test]
fn the_stm32f405_has_two_slots_unless_its_model_needs_more_than_one() {
    let large = empty_dir("push-large").join("large");
    let mut sections = Sections(EDITIONS[0][Header::SIZE..].to_vec());
    sections.add(&Padding(&vec![0; 384 * 1024]));
    fs::write(&large, sections.finish()).unwrap();
    for (board, model, cause) in [
        (Board::Stm32f405, starter(), "not blank after its erase"),
        (Board::Stm32f405, large, "one model slot"),
        (Board::Hifive1, starter(), "one model slot"),
    ] {
        let (_qemu, port) = boot(board, Some(&model));
        let error = run_push(&starter(), &port).unwrap_err();
        assert!(error.contains(cause), "{error}");
        expect(&port, b"\x01I\n", r#""answers""#);
    }
}

#[test]
fn a_port_that_visitors_can_reach_takes_no_model_and_gives_no_log() {
    let dir = empty_dir("locked");
    fs::write(dir.join("new"), &EDITIONS[1]).unwrap();
    for board in [Board::Stm32f405, Board::Microbit, Board::Mps2An505] {
        let (_qemu, port) = boot_firmware(board, &board.build().unwrap(), Some(&starter()));
        for command in ["push new", "fetch --start"]
            .iter()
            .take(1 + usize::from(board == Board::Stm32f405))
        {
            let error =
                output(&mut trainer_in(&dir, &format!("{command} --port {port}"))).unwrap_err();
            assert!(error.to_string().contains("maintenance button"), "{error}");
        }
    }
}
