//! The firmware of a Pico or a Pico 2 as a UF2 file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::firmware::{Board, binary};
use crate::image::Image;

// Compiled here too, because depending on the trainer would make every task wait for its build.
#[path = "../../trainer/pipeline/src/deliver/uf2.rs"]
mod uf2;

/// The family of the board's programs, and the name of its drive.
fn identity(board: Board) -> Result<(u32, &'static str)> {
    match board {
        Board::Pico | Board::PicoTouch => Ok((0xE48B_FF56, "RPI-RP2")),
        Board::Pico2 => Ok((0xE48B_FF59, "RP2350")),
        _ => bail!(
            "{} takes no UF2 file; choose pico, pico-touch or pico2",
            board.name()
        ),
    }
}

/// Names a Pico's drive, and so keeps every other from being written.
pub const DRIVE: &str = "HCNN_PICO_DRIVE";

/// Where desktops mount a Pico that was plugged in with BOOTSEL held.
fn mounted_pico(drive: &str) -> Option<PathBuf> {
    let is_pico = |place: &PathBuf| {
        let info = fs::read_to_string(place.join("INFO_UF2.TXT"));
        info.is_ok_and(|info| info.contains(drive))
    };
    if let Some(named) = std::env::var_os(DRIVE) {
        return Some(named.into()).filter(is_pico);
    }
    let user = std::env::var("USER").unwrap_or_default();
    let folders = [
        format!("/media/{user}"),
        format!("/run/media/{user}"),
        "/Volumes".to_owned(),
    ];
    let drives = ('D'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
    let mut places = folders
        .iter()
        .map(|folder| Path::new(folder).join(drive))
        .chain(drives);
    places.find(is_pico)
}

/// Converts `firmware`, or a fresh build of the kiosk, and returns the UF2 file beside it.
pub fn write_uf2(board: Board, firmware: Option<PathBuf>) -> Result<PathBuf> {
    let (family, _) = identity(board)?;
    let (firmware, path) = match firmware {
        Some(given) => (given.clone(), given),
        None => (board.build()?, binary(board.name(), board.target())),
    };
    let (start, flash) = Image::read(&firmware)?.flattened()?;
    let path = path.with_extension("uf2");
    fs::write(&path, uf2::encode(family, start, &flash))?;
    Ok(path)
}

/// Copies a UF2 file to a waiting Pico, or says how to.
pub fn flash(board: Board, uf2: &Path) -> Result<()> {
    match mounted_pico(identity(board)?.1) {
        Some(drive) => {
            fs::write(drive.join("pico.uf2"), fs::read(uf2)?)?;
            eprintln!("Copied to {}", drive.display());
        }
        None => {
            eprintln!("No Pico is waiting. Plug it in with BOOTSEL held and drag the file onto it.")
        }
    }
    Ok(())
}
