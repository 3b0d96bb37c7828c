//! The questions that the kiosk could not answer, and `trainer fetch`.

use std::fs;

use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::log::{self, Record};
use hcnn_pipeline::read::Source;
use serde_json::{Value, json};
use xtask::firmware::Board;
use xtask::process::output;

use crate::console::session;
use crate::mock_flash::WORKSPACE_WORDS;
use crate::models::{EDITIONS, empty_dir, starter, trainer_in};
use crate::push::{boot, expect};

/// The replies to `requests`, each of which gets its SOH and its line end.
fn replies(requests: &[&str]) -> Vec<Value> {
    let keys: String = requests.iter().map(|own| format!("\x01{own}\n")).collect();
    let (screen, _) = session(&EDITIONS[0], WORKSPACE_WORDS, keys.as_bytes());
    let lines = screen.lines().filter(|line| line.starts_with('{'));
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn nothing_is_kept_until_it_is_turned_on_and_the_console_then_says_so() {
    let kept = |requests: &[&str]| replies(requests).pop().unwrap()["next"].clone();
    assert_eq!(kept(&["Qzzz", "K"]), 0);
    assert_eq!(kept(&["K1", "Qzzz", "K0", "Qzzz", "K"]), 1);
    // An answer, a blank, a measured question and the first piece of a long one are no misses.
    assert_eq!(
        kept(&[
            "K1",
            "Qwhere is the cafe",
            "C",
            "Mzzz",
            "Qzzz",
            "+ cafe",
            "K"
        ]),
        0
    );
    let says = |keys: &str| {
        session(&EDITIONS[0], WORKSPACE_WORDS, keys.as_bytes())
            .0
            .contains("are saved")
    };
    assert!(!says("zzz\r\r") && says("\x01K1\nzzz\r") && says("\x01K1\n\r"));
}

#[test]
fn the_oldest_make_room_and_erasing_spares_what_came_since() {
    let questions: Vec<_> = (0..400).map(|number| format!("Qzzz {number}")).collect();
    let mut requests = vec!["K1"];
    requests.extend(questions.iter().map(String::as_str));
    requests.extend(["K", "R0", "R400", "Rx", "E399", "R399", "E9999"]);
    let [full, old, new, bad, erased, last, empty] = &replies(&requests)[401..] else {
        panic!("a request got no reply");
    };
    assert!(
        (250..300).contains(&full["first"].as_u64().unwrap()),
        "{full}"
    );
    assert_eq!(
        [old, new],
        [
            &json!({"number": 0, "miss": null}),
            &json!({"number": 400, "miss": null})
        ]
    );
    assert_eq!(bad["error"], "bad number");
    assert_eq!(erased, &json!({"keeping": true, "first": 399, "next": 400}));
    assert_eq!(last["miss"]["question"], "zzz 399");
    assert_eq!(empty["first"], 400);
}

#[test]
fn fetch_gives_the_misses_that_ask_logs_and_then_erases_them() {
    let dir = empty_dir("misses");
    let (_qemu, port) = boot(Board::Stm32f405, Some(&starter()));
    let fetch = |flags: &str| {
        output(&mut trainer_in(
            &dir,
            &format!("fetch --port {port}{flags}"),
        ))
        .unwrap()
    };
    assert!(fetch(" --start").ends_with("it now keeps them, until it restarts"));
    let questions = "zzz \"5551234\" z@example.org\ntoilets cafe shop\n2\nwhen do you open\n";
    let mut line = serial2::SerialPort::open(&port, 115_200).unwrap();
    expect(&port, b"\x01K\n", r#""next":0"#);
    std::io::Write::write_all(&mut line, questions.as_bytes()).unwrap();
    expect(&port, b"\x01K\n", r#""next":2"#);
    drop(line);
    assert_eq!(fetch(""), "added 2 questions to log.jsonl");
    assert_eq!(fetch(""), "the device has no misses");

    fs::write(dir.join("questions.txt"), questions).unwrap();
    let mut ask = trainer_in(&dir, "ask --conversation --log asked.jsonl");
    output(
        ask.arg(starter())
            .stdin(fs::File::open(dir.join("questions.txt")).unwrap()),
    )
    .unwrap();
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
    let mut fetch = trainer_in(&empty_dir("no-misses"), "fetch --port");
    let error = output(fetch.arg(port)).unwrap_err().to_string();
    assert!(error.contains("feature `misses`"), "{error}");
}
