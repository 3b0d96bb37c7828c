//! Firmware and model in one UF2 file, from `export` and from the workbench.

use std::collections::BTreeMap;

use hcnn_pipeline::deliver::uf2::encode;
use serde_json::json;

use crate::folder::Folder;
use crate::server::Server;

const RP2040: u32 = 0xE48B_FF56;
const ABSOLUTE: u32 = 0xE48B_FF57;
const RP2350_ARM: u32 = 0xE48B_FF59;
const FLASH: u32 = 0x1000_0000;
const SLOT: u32 = 0x1004_0000;

/// It ends in the middle of a sector.
const PROGRAM: [u8; 5000] = [7; _];

fn put(folder: &Folder, name: &str, bytes: &[u8]) {
    std::fs::write(folder.0.path().join(name), bytes).unwrap();
}

/// Checks that `file` is one transfer of whole sectors, which writes the program and `blob`, blanks the
/// start of the second slot, and touches nothing else.
fn check(file: &[u8], family: u32, blob: &[u8], slot_kib: u32) {
    let (blocks, mut sectors) = (file.as_chunks::<512>().0, BTreeMap::<_, Vec<u8>>::new());
    for (number, block) in (0..).zip(blocks) {
        let word = |place: usize| u32::from_le_bytes(block.as_chunks().0[place]);
        let count = blocks.len() as u32;
        assert_eq!(
            [2, 4, 5, 6, 7].map(word),
            [0x2000, 256, number, count, family]
        );
        // Erratum E14.
        assert_eq!(word(3) % 4096 / 256, number % 16);
        let sector = sectors.entry(word(3) / 4096 * 4096).or_default();
        sector.extend(&block[32..288]);
    }
    let mut wanted = BTreeMap::new();
    for (start, bytes) in [
        (FLASH, &PROGRAM[..]),
        (SLOT, blob),
        (SLOT + slot_kib * 1024, &[0xFF]),
    ] {
        for (address, sector) in (start..).step_by(4096).zip(bytes.chunks(4096)) {
            wanted.insert(address, [sector, &[0xFF; 4096][sector.len()..]].concat());
        }
    }
    assert!(sectors == wanted);
}

#[test]
fn export_joins_a_firmware_and_the_model() {
    let folder = Folder::with_model();
    // As picotool starts a file, for erratum E10.
    let e10 = &encode(ABSOLUTE, 0x10FF_FF00, &[0xEF; 512])[..512];
    let pico2 = [e10, &encode(RP2350_ARM, FLASH, &PROGRAM)].concat();
    put(
        &folder,
        "both.uf2",
        &[encode(RP2040, FLASH, &PROGRAM), pico2].concat(),
    );
    for (board, family, slot) in [("pico", RP2040, 896), ("pico2", ABSOLUTE, 1916)] {
        folder.output(&format!("export --board {board}"));
        folder.output(&format!("export --board {board} --firmware both.uf2"));
        check(
            &folder.bytes("model.uf2"),
            family,
            &folder.bytes("model.hcnn"),
            slot,
        );
    }
    assert!(folder.run("export --firmware both.uf2 -o both.uf2", 2)[1].contains("is an input"));
    assert!(folder.run("export --firmware both.uf2 --format c", 2)[1].contains("only in a UF2"));
}

#[test]
fn a_wrong_or_damaged_firmware_is_refused_with_the_remedy() {
    let (folder, good) = (Folder::new(), encode(RP2040, FLASH, &PROGRAM));
    let doubled = [&good[..512], &good[..good.len() - 512]].concat();
    for (bytes, cause) in [
        (vec![], "is damaged"),
        (vec![0; 1024], "is damaged"),
        (good[..1000].into(), "is damaged"),
        (good[..1024].into(), "is damaged"),
        (doubled, "is damaged"),
        (encode(RP2350_ARM, FLASH, &PROGRAM), "another kind of board"),
        (encode(RP2040, 0x2000_0000, &PROGRAM), "no program"),
        (encode(RP2040, SLOT, b"HCNN"), "has a model in it"),
        (encode(RP2040, FLASH, &[7; 0x4_0001]), "keeps its model"),
    ] {
        put(&folder, "f.uf2", &bytes);
        let [_, error] = folder.run("export --firmware f.uf2", 1);
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn the_workbench_offers_one_file_once_the_firmware_is_at_hand() {
    let (folder, good) = (Folder::new(), encode(RP2040, FLASH, &PROGRAM));
    let server = Server::of_project(&folder, "");
    let says = |cause: &str, reply: serde_json::Value| {
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    };
    assert_eq!(server.get("firmware"), json!(null));
    says("in Settings", server.upload("file?name=f.uf2", &good, 422));
    server.set("export", "board", json!("pico"), 200);
    folder.output("publish");
    folder.output("export --format uf2");
    assert_eq!(server.get("firmware"), json!({"file": null}));
    says(
        "is damaged",
        server.upload("file?name=f.uf2", &good[..512], 422),
    );
    says(
        "is for pico2",
        server.upload("file?name=pico2.uf2", &good, 422),
    );

    put(&folder, "a.uf2", &good[..512]);
    says("a.uf2 is damaged", server.get("firmware"));
    put(&folder, "b.uf2", &good);
    assert_eq!(server.get("firmware"), json!({"file": "b.uf2"}));
    put(&folder, "c.uf2", &good);
    says("rename the right one to pico.uf2", server.get("firmware"));
    server.upload("file?name=f.uf2", &good, 200);
    assert_eq!(server.get("firmware"), json!({"file": "pico.uf2"}));
    let (status, file) = server.exchange("GET /download/1/kiosk.uf2", "", b"");
    assert_eq!(status, 200);
    check(&file, RP2040, &folder.bytes("model.hcnn"), 896);
}
