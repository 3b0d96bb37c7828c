//! The Pico's firmware as a UF2 file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::firmware::Board;
use crate::image::Image;

// Compiled here too, because depending on the trainer would make every task wait for its build.
#[path = "../../trainer/pipeline/src/deliver/uf2.rs"]
mod uf2;

/// Where desktops mount a Pico that was plugged in with BOOTSEL held.
fn mounted_pico() -> Option<PathBuf> {
    let user = std::env::var("USER").unwrap_or_default();
    let folders = [
        format!("/media/{user}"),
        format!("/run/media/{user}"),
        "/Volumes".to_owned(),
    ];
    let drives = ('D'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
    let mut places = folders
        .iter()
        .map(|folder| Path::new(folder).join("RPI-RP2"))
        .chain(drives);
    places.find(|place| {
        let info = fs::read_to_string(place.join("INFO_UF2.TXT"));
        info.is_ok_and(|info| info.contains("RPI-RP2"))
    })
}

/// Converts `firmware`, or a fresh build of the kiosk, and returns the UF2 file beside it.
pub fn write_uf2(firmware: Option<PathBuf>) -> Result<PathBuf> {
    let firmware = firmware.map_or_else(|| Board::Pico.build(), Ok)?;
    let image = Image::read(&firmware)?;
    let segments = image.segments()?;
    let start = segments.iter().map(|&(address, _)| address).min();
    let start = start.context("the firmware is empty")?;
    let mut flash = Vec::new();
    for (address, bytes) in segments {
        let offset = (address - start) as usize;
        flash.resize(flash.len().max(offset + bytes.len()), 0xFF);
        flash[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    let path = firmware.with_extension("uf2");
    fs::write(&path, uf2::encode(start, &flash))?;
    Ok(path)
}

/// Copies a UF2 file to a waiting Pico, or says how to.
pub fn flash(uf2: &Path) -> Result<()> {
    match mounted_pico() {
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
