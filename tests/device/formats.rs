//! `export --board` and `--format uf2`.

use std::fs;

use crate::models::{STARTER, export, trainer_in};

/// Checks every block as the RP2040's boot ROM does, and returns what would be written at `start`.
pub fn unpack(file: &[u8], start: u32) -> Vec<u8> {
    let (blocks, []) = file.as_chunks::<512>() else {
        panic!("a partial block");
    };
    let mut flash = Vec::new();
    for (number, block) in (0..).zip(blocks) {
        let words = Vec::from_iter(
            block
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word)),
        );
        assert_eq!(&block[..8], b"UF2\nWQ]\x9E");
        let (address, count) = (start + 256 * number, blocks.len() as u32);
        assert_eq!(
            words[2..8],
            [0x2000, address, 256, number, count, 0xE48B_FF56]
        );
        assert_eq!(words[127], 0x0AB1_6F30);
        flash.extend(&block[32..288]);
    }
    flash
}

#[test]
fn a_uf2_file_holds_the_blob_at_the_picos_first_slot() {
    let blob = fs::read(export(&STARTER, "--board pico", "pico.hcnn")).unwrap();
    let uf2 = fs::read(export(&STARTER, "--format uf2", "pico.uf2")).unwrap();
    assert!(unpack(&uf2, 0x1004_0000).starts_with(&blob));
}

#[test]
fn a_board_caps_the_size() {
    let model = export(
        &STARTER,
        "--board microbit --max-size 1MiB --weights int8",
        "capped.hcnn",
    );
    assert!(fs::metadata(model).unwrap().len() <= 96 * 1024);
}

#[test]
fn impossible_outputs_are_bad_usage() {
    for options in ["--board microbit --format uf2", "--format c -o 2025.c"] {
        let result = trainer_in(&STARTER, &format!("export {options}"))
            .output()
            .unwrap();
        assert_eq!(result.status.code(), Some(2), "{options}");
    }
}
