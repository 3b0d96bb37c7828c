//! Opening hours, dated answers and small talk, on emulated boards.

use serde_json::Value;
use xtask::firmware::Board;
use xtask::line_mode::Kiosk;

use super::boards::check_firmware;
use super::{boot, expect, run_push};
use crate::models::{LOBBY, printed_for, trainer_in};

const LINES: &str = "hello\nare you open now\nand on sunday?\nopen at the weekend\n\
    are you open on christmas day at 9:30 am\nwhen is the craft fair\n\
    where are the toilets and when are you open tomorrow\n1\nthanks\n";

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn boards_that_count_time_tell_the_hours_as_the_host_does_and_their_time_runs_on() {
    let model = LOBBY.join("model.hcnn");
    for board in [Board::Stm32f405, Board::Mps2An505, Board::Pico] {
        let firmware = board.build_open().unwrap();
        let mut kiosk = Kiosk::start(board, &firmware, &model).unwrap();
        for now in ["2027-03-12T15:00", "2027-03-14T01:00", "2020-01-01T12:00"] {
            let mut ask = trainer_in(&LOBBY, "ask model.hcnn --json --conversation --now");
            let expected = printed_for(ask.arg(now), LINES.as_bytes());
            kiosk.converse("").unwrap();
            for (line, expected) in LINES.lines().zip(expected.lines()) {
                kiosk.set_time(now).unwrap();
                let reply = parse(&kiosk.converse(line).unwrap());
                assert_eq!(reply, parse(expected), "{board:?} at {now}: {line}");
            }
        }

        // The emulators' time passes with their instructions, so asking brings closing time.
        kiosk.set_time("2027-03-12T19:59:59").unwrap();
        let is_closed = |_| parse(&kiosk.converse("are you open now").unwrap())["open"] == false;
        assert!((0..10_000).any(is_closed), "{board:?}");
    }
}

#[test]
fn small_talk_and_two_questions_stay_within_the_stated_ram() {
    let asked = Vec::from_iter(LINES.lines().map(Vec::from));
    for board in [Board::Stm32f405, Board::Hifive1] {
        check_firmware(
            board,
            &board.build().unwrap(),
            &LOBBY.join("model.hcnn"),
            &asked,
        );
    }
}

#[test]
fn a_push_sets_the_time_where_the_board_counts_it() {
    for (board, open) in [
        (Board::Mps2An505, " now"),
        (Board::Microbit, r#""open":null"#),
    ] {
        let (_qemu, port) = boot(board, None);
        run_push(&LOBBY.join("model.hcnn"), &port).unwrap();
        expect(&port, b"\x01Qwhen are you open\n", open);
    }
}
