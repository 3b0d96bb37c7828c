//! What `cargo run` does with a Pico's firmware, with a folder for its drive.

use std::fs;

use xtask::firmware::{self, Board};
use xtask::process::output;
use xtask::{cmd, pico};

use crate::models::empty_dir;

#[test]
fn each_picos_runner_starts_in_its_own_folder_and_copies_the_firmware_to_the_drive() {
    let work = empty_dir("flashing");
    let program = work.join("firmware");
    // The others take minutes to build, and convert alike.
    fs::copy(Board::Pico.build().unwrap(), &program).unwrap();
    for (board, name, family) in [
        ("pico", "RPI-RP2", 0xE48B_FF56_u32),
        ("pico-touch", "RPI-RP2", 0xE48B_FF56),
        ("pico2", "RP2350", 0xE48B_FF59),
    ] {
        let (folder, drive) = (firmware::folder().join(board), work.join(board));
        fs::create_dir(&drive).unwrap();
        fs::write(drive.join("INFO_UF2.TXT"), format!("Board-ID: {name}")).unwrap();
        let config = fs::read_to_string(folder.join(".cargo/config.toml")).unwrap();
        let runner = config.split_once("runner = \"cargo ").unwrap().1;
        let arguments = runner.split_once('"').unwrap().0.split(' ');
        let mut cargo = cmd!("cargo {arguments...} {program}");
        output(cargo.current_dir(folder).env(pico::DRIVE, &drive)).unwrap();
        let copied = fs::read(drive.join("pico.uf2")).unwrap();
        assert_eq!(copied[28..32], family.to_le_bytes());
    }
}
