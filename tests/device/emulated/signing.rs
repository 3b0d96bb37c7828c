//! Signed updates, from the trainer's commands to an emulated board that has a key.

use std::fs;
use std::path::Path;

use hcnn::update::UpdateError::{Older, Unsigned, WrongSignature};
use hcnn::update::frame::Decoder;
use hcnn::update::message::{MAX_DATA, Reply, Request};
use xtask::firmware::Board;

use super::{boot_firmware, expect};
use crate::models::{LOBBY, VERSIONS, empty_dir, try_trainer};
use crate::update::{PUBLIC_KEY, altered};

/// Sends `file` with none of the checks that `trainer push` makes first. Gives the commit's status.
fn force(port: &str, file: &[u8]) -> u8 {
    let mut port = serial2::SerialPort::open(port, 115_200).unwrap();
    port.set_read_timeout(hcnn_pipeline::deliver::REPLY_TIME)
        .unwrap();
    let exchange = |request: Request<'_>| {
        let (mut frame, mut decoder, mut byte) = (Vec::new(), Decoder::new(), [0]);
        request.encode(&mut |byte| frame.push(byte));
        for _ in 0..120 {
            port.write_all(&frame).unwrap();
            while port.read(&mut byte).is_ok() {
                let reply = decoder.push(byte[0]).then(|| decoder.payload()).flatten();
                if let Some(reply) = reply
                    .and_then(Reply::parse)
                    .filter(|own| own.tag == request.tag())
                {
                    return reply.status;
                }
            }
        }
        panic!("no reply to {request:?}");
    };
    let length = file.len() as u32;
    assert_eq!(exchange(Request::Begin { length }), 0);
    for (offset, bytes) in (0..).step_by(MAX_DATA).zip(file.chunks(MAX_DATA)) {
        assert_eq!(exchange(Request::Data { offset, bytes }), 0);
    }
    exchange(Request::Commit)
}

fn links_cryptography(firmware: &Path) -> bool {
    let elf = fs::read(firmware).unwrap();
    elf.windows(7).any(|name| name == b"ed25519")
}

#[test]
fn a_board_with_a_key_takes_only_its_owners_models_and_none_that_is_older() {
    let dir = empty_dir("signing");
    let run = |command: &str| try_trainer(&dir, command);
    fs::write(dir.join("old"), &VERSIONS[0]).unwrap();
    fs::write(dir.join("new"), &VERSIONS[1]).unwrap();
    let public_key = run("keygen").unwrap();
    run("keygen other.pem").unwrap();
    for options in [
        "old --key signing-key.pem --sequence 7 -o running",
        "new --key signing-key.pem --sequence 6 -o older",
        "new --key signing-key.pem --sequence 8 -o newer",
        "new --key other.pem --sequence 8 -o stranger",
    ] {
        run(&format!("sign {options}")).unwrap();
    }
    let read = |name: &str| fs::read(dir.join(name)).unwrap();
    fs::write(dir.join("altered"), altered(&read("newer"))).unwrap();

    let board = Board::Mps2An505;
    let firmware = board.build_with_key(&public_key).unwrap();
    assert!(links_cryptography(&firmware) && !links_cryptography(&board.build().unwrap()));
    let (_qemu, port) = boot_firmware(board, &firmware, Some(&dir.join("running")));
    let push = |options: &str| run(&format!("push {options} --port {port}"));
    let runs = |version: &str| expect(&port, b"\x01I\n", &format!(r#"version":"{version}""#));
    for (name, refusal, words) in [
        ("new", Unsigned, "takes only signed models: no signing key"),
        ("stranger", WrongSignature, &public_key[..]),
        ("altered", WrongSignature, "altered since"),
        ("older", Older, "older than the running one"),
    ] {
        assert_eq!(force(&port, &read(name)), refusal.code(), "{name}");
        let error = push(name).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    runs("old");

    push("newer").unwrap();
    runs("new");
    assert_eq!(force(&port, &read("running")), Older.code());
    // Signing it again is how its owner goes back to an earlier model.
    push("old --key signing-key.pem").unwrap();
    runs("old");
    fs::write(dir.join("trainer.toml"), "signing-key = 'signing-key.pem'").unwrap();
    push("new").unwrap();
    runs("new");

    let fetch = |options: &str| run(&format!("fetch --port {port} {options}"));
    let error = fetch("--key other.pem").unwrap_err();
    assert!(error.contains("another key"), "{error}");
    // A slow board may still be refusing repeats of that signature.
    runs("new");
    fetch("--start").unwrap();
    expect(&port, b"\x01Qzzz\n\x01R0\n", "locked");
    // A slow board is sent that question more than once.
    let fetched = fetch("--stop").unwrap();
    assert!(
        fetched.ends_with("to log.jsonl\nit keeps no more"),
        "{fetched}"
    );
    expect(&port, b"\x01K\n", "locked");

    // The key sets the time too, and leaves no leave behind.
    fs::copy(LOBBY.join("model.hcnn"), dir.join("lobby")).unwrap();
    push("lobby").unwrap();
    expect(&port, b"\x01T2027-03-12T15:00\n", "locked");
    expect(&port, b"\x01Qwhen are you open\n", " now");
}

#[test]
fn the_boards_with_least_room_still_hold_a_key() {
    let key = String::from_iter(PUBLIC_KEY.map(|byte| format!("{byte:02x}")));
    for board in [Board::Stm32f405, Board::PicoTouch] {
        let built = board.build_with_key(&key);
        assert!(built.is_ok(), "{board:?}: {built:?}");
    }
}
