//! Runs firmware in QEMU, or for the Pico in rp2040js.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::firmware::Board;
use crate::image::{self, Image};
use crate::process::{Running, cached, interact};
use crate::{cmd, web};

/// How long a silent chip gets before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// How far the board's counter advances for each instruction in its emulator.
pub fn ticks_per_instruction(board: Board) -> f64 {
    if board.is_pico() {
        // An instruction lasts a microsecond there.
        return 125.0;
    }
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

/// Refuses a board that nothing here can run.
pub fn check_emulated(board: Board) -> Result<()> {
    ensure!(
        board.is_pico() || Board::EMULATED.contains(&board),
        "{} has no emulator here; choose stm32f405, mps2-an505, microbit, hifive1, pico or pico-touch",
        board.name()
    );
    Ok(())
}

/// A QEMU command for `firmware`, with `model` in its model region and no serial line yet.
pub fn qemu(board: Board, firmware: &Path, model: Option<&Path>) -> Result<Command> {
    let (family, machine) = match board {
        Board::Stm32f405 => ("arm", "netduinoplus2"),
        Board::Mps2An505 => ("arm", "mps2-an505"),
        Board::Microbit => ("arm", "microbit"),
        Board::Hifive1 => ("riscv32", "sifive_e,revb=true"),
        _ => bail!("QEMU has no {}", board.name()),
    };
    let shift = icount_shift(board).to_string();
    let mut command = cmd!(
        "qemu-system-{family} -machine {machine} -nodefaults -display none -icount shift={shift} -kernel {firmware}"
    );
    if board == Board::Mps2An505 {
        // QEMU warns of an unplugged Ethernet chip, so it gets a network that leads nowhere.
        command.args(["-nic", "user,restrict=on"]);
    }
    if let Some(model) = model {
        let (address, blob) = placed(board, &Image::read(firmware)?, model)?;
        // An ELF file, because QEMU refuses a raw one that is larger than the board's RAM.
        let file = cached(&image::with_one_segment(address, &blob), "elf")?;
        // QEMU reads a doubled comma as part of the name.
        let file = file.display().to_string().replace(',', ",,");
        command.args(["-device", &format!("loader,file={file}")]);
    }
    Ok(command)
}

/// The address of the first slot, and the bytes of `model` if they fit there.
fn placed(board: Board, firmware: &Image, model: &Path) -> Result<(u32, Vec<u8>)> {
    let name = model.display();
    let blob = fs::read(model).with_context(|| format!("cannot read {name}"))?;
    let (size, region) = (blob.len() as u64, firmware.region("model")?);
    let (room, board) = (
        (region.end - region.start) / board.probe_slots(),
        board.name(),
    );
    ensure!(
        size <= room,
        "{name} is too large: {size} bytes, and {board} holds {room}; export it with --board {board}"
    );
    Ok((region.start as u32, blob))
}

/// rp2040js on `firmware` and `model`, with the USB serial port on its standard streams.
fn rp2040js(firmware: &Path, model: Option<&Path>) -> Result<Command> {
    let image = Image::read(firmware)?;
    let (start, mut flash) = image.flattened()?;
    if let Some(model) = model {
        let (address, blob) = placed(Board::Pico, &image, model)?;
        flash.resize((address - start) as usize, 0xFF);
        flash.extend(blob);
    }
    let script = cached(web::emulator("pico")?.as_bytes(), "mjs")?;
    let flash = cached(&flash, "bin")?;
    Ok(cmd!("node {script} {flash}"))
}

/// The board's emulator, with its serial line on the standard streams. A fault ends it.
pub fn console(board: Board, firmware: &Path, model: Option<&Path>) -> Result<Command> {
    let (mut command, options) = match board {
        Board::Pico | Board::PicoTouch => (rp2040js(firmware, model)?, "--console"),
        _ => (qemu(board, firmware, model)?, "-serial stdio -no-reboot"),
    };
    command.args(options.split(' '));
    Ok(command)
}

/// Runs the board's emulator with its serial line on a pseudo-terminal, whose name is printed.
pub fn run_on_pty(board: Board, firmware: &Path, model: Option<&Path>) -> Result<()> {
    if !board.is_pico() {
        return interact(qemu(board, firmware, model)?.args(["-serial", "pty", "-no-reboot"]));
    }
    #[cfg(not(unix))]
    bail!("this computer has no pseudo-terminals");
    #[cfg(unix)]
    {
        let (mut command, port, _open) = pico_on_pty(firmware, model)?;
        println!("the serial port is {}", port.display());
        interact(&mut command)
    }
}

/// rp2040js on a pseudo-terminal, that port's name, and a handle which keeps it open between users.
#[cfg(unix)]
pub fn pico_on_pty(
    firmware: &Path,
    model: Option<&Path>,
) -> Result<(Command, std::path::PathBuf, std::os::fd::OwnedFd)> {
    use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};
    let mut command = rp2040js(firmware, model)?;
    let ends = nix::pty::openpty(None, None)?;
    let mut settings = tcgetattr(&ends.slave)?;
    cfmakeraw(&mut settings);
    tcsetattr(&ends.slave, SetArg::TCSANOW, &settings)?;
    command.stdin(ends.master.try_clone()?).stdout(ends.master);
    Ok((command, nix::unistd::ttyname(&ends.slave)?, ends.slave))
}

/// A running emulator, spoken to through its standard streams. Dropping it stops it.
pub struct Emulator {
    _process: Running,
    input: ChildStdin,
    lines: Receiver<Vec<u8>>,
}

impl Emulator {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut process = Running::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let input = process.0.stdin.take().expect("it is piped");
        let output = BufReader::new(process.0.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = output.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Ok(Self {
            _process: process,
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
                bail!("the emulated chip faulted, or the emulator failed")
            }
        }
    }
}
