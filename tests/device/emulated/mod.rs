//! The tests that build firmware, and what they share to talk to it.

mod boards;
mod clock;
mod fetch;
mod flashing;
mod lean;
mod pasting;
mod push;
mod signing;
mod touch;

use std::io::Read;
use std::path::Path;

use hcnn_pipeline::deliver;
use xtask::emulator::{Emulator, console, qemu};
use xtask::firmware::Board;
use xtask::process::{output, root};

use crate::models::trainer_in;

/// Boots a board, with its serial line on the emulator's own streams.
fn start(board: Board, model: Option<&Path>) -> Emulator {
    Emulator::start(&mut console(board, &board.build().unwrap(), model).unwrap()).unwrap()
}

/// Boots a board whose port is open. Returns QEMU, which takes monitor commands, and the serial port.
fn boot(board: Board, model: Option<&Path>) -> (Emulator, String) {
    boot_firmware(board, &board.build_open().unwrap(), model)
}

fn boot_firmware(board: Board, firmware: &Path, model: Option<&Path>) -> (Emulator, String) {
    let mut command = qemu(board, firmware, model).unwrap();
    let mut qemu = Emulator::start(command.args(["-serial", "pty", "-monitor", "stdio"])).unwrap();
    qemu.write(b"info chardev\n").unwrap();
    loop {
        if let Some((_, port)) = qemu.read_line().unwrap().split_once("filename=pty:") {
            return (qemu, port.to_owned());
        }
    }
}

fn run_push(model: &Path, port: &str) -> Result<String, String> {
    output(trainer_in(root(), "push --port").arg(port).arg(model))
        .map_err(|error| error.to_string())
}

/// Sends `request` until the reply contains `expected`. QEMU drops bytes while it notices that the
/// port has been opened, and so does a chip that is still starting.
fn expect(port: &str, request: &[u8], expected: &str) {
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
