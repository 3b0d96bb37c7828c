//! Runs firmware in QEMU.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::firmware::Board;
use crate::image::{self, Image};
use crate::process::output_dir;
use crate::programs::{QEMU_ARM, QEMU_RISCV};

/// How long a silent chip gets before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// How far the board's counter advances for each instruction under [`qemu`].
pub fn ticks_per_instruction(board: Board) -> f64 {
    // An instruction lasts 2^shift ns.
    gigahertz(board) * f64::from(1 << icount_shift(board))
}

/// How fast QEMU runs the board's counter.
fn gigahertz(board: Board) -> f64 {
    match board {
        Board::Microbit => 0.016,
        Board::Mps2An505 => 0.020,
        _ => 1.0,
    }
}

/// Slows the clock until the board's counter can tell single instructions apart.
fn icount_shift(board: Board) -> u32 {
    if gigahertz(board) < 1.0 { 6 } else { 0 }
}

/// A QEMU command for `firmware`, with `model` in its model region and no serial line yet.
pub fn qemu(board: Board, firmware: &Path, model: Option<&Path>) -> Result<Command> {
    let (program, machine) = match board {
        Board::Stm32f405 => (QEMU_ARM, "netduinoplus2"),
        Board::Mps2An505 => (QEMU_ARM, "mps2-an505"),
        Board::Microbit => (QEMU_ARM, "microbit"),
        Board::Hifive1 => (QEMU_RISCV, "sifive_e,revb=true"),
        Board::Pico => {
            bail!("QEMU has no RP2040; choose stm32f405, mps2-an505, microbit or hifive1")
        }
    };
    let mut command = program.command()?;
    command.args(["-machine", machine, "-nodefaults", "-display", "none"]);
    command.args(["-icount", &format!("shift={}", icount_shift(board))]);
    if board == Board::Mps2An505 {
        // QEMU warns of an unplugged Ethernet chip, so it gets a network that leads nowhere.
        command.args(["-nic", "user,restrict=on"]);
    }
    command.arg("-kernel").arg(firmware);
    if let Some(model) = model {
        let name = model.display().to_string();
        let blob = fs::read(model).with_context(|| format!("cannot read {name}"))?;
        let size = blob.len() as u64;
        let region = Image::read(firmware)?.region("model")?;
        let slots = if board == Board::Microbit { 2 } else { 1 };
        let (room, board) = ((region.end - region.start) / slots, board.name());
        ensure!(
            size <= room,
            "{name} is too large: {size} bytes, and {board} holds {room}; export it with --board {board}"
        );
        let file = loadable(&blob, region.start as u32)?;
        // QEMU reads a doubled comma as part of the name.
        let file = file.display().to_string().replace(',', ",,");
        command.args(["-device", &format!("loader,file={file}")]);
    }
    Ok(command)
}

/// Wraps a blob in an ELF file, because QEMU refuses a raw one that is larger than the board's RAM.
fn loadable(blob: &[u8], address: u32) -> Result<PathBuf> {
    let dir = output_dir("emulator")?;
    let mut file = tempfile::NamedTempFile::new_in(&dir)?;
    file.write_all(&image::with_one_segment(address, blob))?;
    let name = format!("{address:08x}-{:08x}.elf", hcnn::format::CRC.checksum(blob));
    file.persist(dir.join(&name))?;
    Ok(dir.join(name))
}

/// Puts the UART on QEMU's standard streams. A fault resets the chip, which then ends QEMU.
pub fn with_console(command: &mut Command) -> &mut Command {
    command.args(["-serial", "stdio", "-no-reboot"])
}

/// A running QEMU, spoken to through its standard streams. Dropping it stops it.
pub struct Emulator {
    child: Child,
    input: ChildStdin,
    lines: Receiver<Vec<u8>>,
}

impl Emulator {
    pub fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.context("cannot start QEMU")?;
        let input = child.stdin.take().expect("it is piped");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = output.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Ok(Self {
            child,
            input,
            lines,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.input
            .write_all(bytes)
            .context("the emulated chip has stopped")
    }

    /// The next line of output, without its ending.
    pub fn read_line(&mut self) -> Result<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => Ok(String::from_utf8_lossy(&line)
                .trim_end_matches('\r')
                .to_owned()),
            Err(RecvTimeoutError::Timeout) => bail!("the emulated chip does not reply"),
            Err(RecvTimeoutError::Disconnected) => {
                bail!("the emulated chip faulted, or QEMU failed")
            }
        }
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
