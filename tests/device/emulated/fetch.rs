//! `trainer fetch`, from emulated boards.

use std::fs;

use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::log::{self, Record};
use hcnn_pipeline::read::Source;
use xtask::firmware::Board;

use super::{boot, expect};
use crate::models::{empty_dir, printed_for, starter, trainer, trainer_in, try_trainer};

#[test]
fn fetch_gives_the_misses_that_ask_logs_and_then_erases_them() {
    let dir = empty_dir("misses");
    let (_qemu, port) = boot(Board::Stm32f405, Some(&starter()));
    let fetch = |flags: &str| trainer(&dir, &format!("fetch --port {port}{flags}"));
    assert!(fetch(" --start").ends_with("it now keeps them, until it restarts"));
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
fn a_firmware_without_the_feature_is_refused_with_the_remedy() {
    let (_qemu, port) = boot(Board::Microbit, Some(&starter()));
    let error = try_trainer(&empty_dir("no-misses"), &format!("fetch --port {port}")).unwrap_err();
    assert!(error.contains("feature `misses`"), "{error}");
}
