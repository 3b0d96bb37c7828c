//! `trainer push`, to emulated boards.

use std::fs;

use hcnn::format::{Header, Padding};
use hcnn::update::message::Request;
use hcnn_pipeline::blob::Sections;
use xtask::emulator::pico_on_pty;
use xtask::firmware::Board;
use xtask::process::Running;

use super::{boot, boot_firmware, expect, run_push};
use crate::models::{PASSAGES, VERSIONS, empty_dir, starter, try_trainer, version_file};

#[test]
fn the_microbit_takes_updates_and_keeps_them_over_a_reset() {
    let [old, new] = ["old", "new"].map(version_file);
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
    expect(&port, b"\x01I\n", r#""answers":43"#);

    // A sender that dies in the middle of a frame.
    let mut torn = Vec::new();
    Request::Begin { length: 5000 }.encode(&mut |byte| torn.push(byte));
    expect(
        &port,
        &[&torn[..], b"\x02D\x01I\n"].concat(),
        r#""answers":43"#,
    );

    let error = run_push(&PASSAGES[1], &port).unwrap_err();
    assert!(error.contains("runs no passage model"), "{error}");

    run_push(&new, &port).unwrap();
    qemu.write(b"system_reset\n").unwrap();
    expect(&port, b"\r", "version new");
}

#[test]
fn the_pico_takes_updates_over_usb() {
    let new = version_file("new");
    let (mut command, port, _open) = pico_on_pty(&Board::Pico.build().unwrap(), None).unwrap();
    command.arg("--jumper");
    let (_chip, port) = (Running::start(command).unwrap(), port.to_str().unwrap());
    for (model, sign) in [
        (&*new, "new"),
        (&PASSAGES[1], r#""answers""#),
        (&new, "new"),
    ] {
        run_push(model, port).unwrap();
        expect(port, b"\x01I\n", sign);
    }
}

#[test]
fn so_does_the_pico_that_serves_a_screen() {
    let firmware = Board::PicoTouch.build().unwrap();
    let (mut command, port, _open) = pico_on_pty(&firmware, None).unwrap();
    command.arg("--jumper");
    let (_chip, port) = (Running::start(command).unwrap(), port.to_str().unwrap());
    run_push(&version_file("new"), port).unwrap();
    expect(port, b"\x01I\n", "new");
}

/// QEMU has no flash controller for this chip, so an update gets only as far as the first erase.
#[test]
fn the_stm32f405_has_two_slots_unless_its_model_needs_more_than_one() {
    let large = empty_dir("push-large").join("large");
    let mut sections = Sections(VERSIONS[0][Header::SIZE..].to_vec());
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
    fs::write(dir.join("new"), &VERSIONS[1]).unwrap();
    for (board, commands) in [
        (Board::Stm32f405, &["push new", "fetch --start"][..]),
        (Board::Microbit, &["push new"]),
        (Board::Mps2An505, &["push new"]),
    ] {
        let (_qemu, port) = boot_firmware(board, &board.build().unwrap(), Some(&starter()));
        for command in commands {
            let error = try_trainer(&dir, &format!("{command} --port {port}")).unwrap_err();
            assert!(error.contains("maintenance button"), "{board:?}: {error}");
        }
    }
}
