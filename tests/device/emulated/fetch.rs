//! `trainer fetch`, from emulated boards.

use std::fs;

use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::log::{self, Record};
use hcnn_pipeline::read::Source;
use xtask::emulator::{Emulator, console};
use xtask::firmware::Board;

use super::{boot, expect};
use crate::models::{empty_dir, printed_for, starter, trainer, trainer_in, try_trainer};

#[test]
fn fetch_gives_the_misses_that_ask_logs_and_then_erases_them() {
    let dir = empty_dir("misses");
    let (_qemu, port) = boot(Board::Stm32f405, Some(&starter()));
    let fetch = |flags: &str| trainer(&dir, &format!("fetch --port {port}{flags}"));
    assert!(fetch(" --start").ends_with("it now keeps them"));
    let questions = "zzz \"5551234\" z@example.org\ntoilets cafe shop\n2\nwhen do you open\n";
    let mut line = serial2::SerialPort::open(&port, 115_200).unwrap();
    expect(&port, b"\x01K\n", r#""next":0"#);
    std::io::Write::write_all(&mut line, questions.as_bytes()).unwrap();
    expect(&port, b"\x01K\n", r#""next":2"#);
    drop(line);
    assert_eq!(fetch(""), "added 2 questions to log.jsonl");
    assert_eq!(fetch(""), "the device has no misses");

    let mut ask = trainer_in(&dir, "ask --conversation --log asked.jsonl");
    printed_for(ask.arg(starter()), questions.as_bytes());
    let records = |name: &str| {
        let source = Source::new(name, fs::File::open(dir.join(name)).unwrap());
        log::read(&source.unwrap(), &Silent).unwrap()
    };
    let misses = records("asked.jsonl").into_iter().filter(Record::is_miss);
    let misses: Vec<_> = misses.map(|own| Record { day: None, ..own }).collect();
    assert_eq!(records("log.jsonl"), misses);
    assert!(misses[1].picked.is_some());
}

#[test]
fn the_pico_has_its_misses_after_a_restart() {
    let flash = empty_dir("pico-log").join("flash.bin");
    let firmware = Board::Pico.build().unwrap();
    let replies = |requests: &[&str]| {
        let mut command = console(Board::Pico, &firmware, Some(&starter())).unwrap();
        let mut chip =
            Emulator::start(command.args(["--jumper", "--keep-flash"]).arg(&flash)).unwrap();
        let reply = |request: &&str| {
            chip.write(format!("\x01{request}\n").as_bytes()).unwrap();
            let mut lines = std::iter::repeat_with(|| chip.read_line().unwrap());
            lines.find(|line| line.starts_with('{')).unwrap()
        };
        Vec::from_iter(requests.iter().map(reply))
    };
    let has_words = || {
        let log = &fs::read(&flash).unwrap()[0x3_7000..0x3_F000];
        String::from_utf8_lossy(log).contains("zzz qqq")
    };
    replies(&["K1", "Qzzz qqq", "K"]);
    assert!(has_words());
    let second = replies(&["K", "R0", "E1"]);
    assert_eq!(second[0], r#"{"keeping":true,"first":0,"next":1}"#);
    assert!(second[1].contains("zzz qqq") && !has_words());
    assert_eq!(replies(&["K"]), [r#"{"keeping":true,"first":1,"next":1}"#]);
}

#[test]
fn a_firmware_without_the_feature_is_refused_with_the_remedy() {
    let (_qemu, port) = boot(Board::Microbit, Some(&starter()));
    let error = try_trainer(&empty_dir("no-misses"), &format!("fetch --port {port}")).unwrap_err();
    assert!(error.contains("feature `misses`"), "{error}");
}
