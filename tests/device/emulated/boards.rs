//! The firmware, in emulators.

use std::fs;
use std::path::Path;

use xtask::firmware::{self, Board};
use xtask::image::Image;
use xtask::line_mode::Kiosk;
use xtask::process::{output, root};

use super::{boot, expect, start};
use crate::formats::unpack;
use crate::models::{
    COMPRESSED, PASSAGES, QUIZ, RERANKING, STARTER, TOWN_HALL, empty_dir, export, host_answers,
    printed_for, questions, quiz_paragraphs, rich_questions, starter, trainer_in,
    visitors_questions,
};

/// The same bits as the host, within the RAM that `inspect` states.
fn check(board: Board, model: &Path, questions: &[Vec<u8>]) {
    check_firmware(board, &board.build().unwrap(), model, questions);
}

pub fn inspect(model: &Path) -> serde_json::Value {
    let info = output(trainer_in(root(), "inspect --json").arg(model)).unwrap();
    serde_json::from_str(&info).unwrap()
}

pub fn check_firmware(board: Board, firmware: &Path, model: &Path, questions: &[Vec<u8>]) {
    let info = inspect(model);
    let stack = info["ram_bytes"].as_u64().unwrap() - info["workspace_bytes"].as_u64().unwrap();

    let mut kiosk = Kiosk::start(board, firmware, model).unwrap();
    let mut costs = vec![kiosk.load().unwrap()];
    for (question, expected) in questions.iter().zip(host_answers(model, questions)) {
        let reply = kiosk.ask(question).unwrap();
        assert_eq!(
            reply.answer,
            expected,
            "{board:?}, {model:?}: {}",
            question.escape_ascii()
        );
        costs.push(reply.cost);
    }
    for cost in costs {
        assert!(cost.instructions > 100, "{board:?}: {cost:?}");
        assert!(
            (200..=stack).contains(&cost.stack_bytes),
            "{board:?}: {cost:?} of {stack}"
        );
    }
}

fn many_questions() -> Vec<Vec<u8>> {
    [visitors_questions(), questions()].concat()
}

#[test]
fn every_board_answers_as_the_host_does() {
    for board in Board::EMULATED {
        check(board, &starter(), &questions());
        check(board, &RERANKING, &[questions(), rich_questions()].concat());
    }
}

#[test]
fn compressed_text_reads_as_on_the_host() {
    for board in [Board::Hifive1, Board::Stm32f405] {
        check(board, &COMPRESSED, &questions());
    }
}

#[test]
fn the_usual_model_runs_its_network_in_f32_with_the_hosts_bits() {
    let model = STARTER.join("model.hcnn");
    let info = inspect(&model);
    assert!(
        info["arithmetic"] == "f32" && info["network"]["wide_filters"].as_u64() > Some(0),
        "{info}"
    );
    check(Board::Stm32f405, &model, &many_questions());
    let fixed = export(&STARTER, "--arithmetic fixed", "fixed.hcnn");
    for board in [Board::Mps2An505, Board::Hifive1] {
        check(board, &model, &questions());
        check(board, &fixed, &questions());
    }
}

#[test]
fn the_pico_and_the_cortex_m33_match_the_host_on_a_hundred_questions() {
    for board in [Board::Pico, Board::Mps2An505] {
        check(board, &starter(), &many_questions());
    }
    check(Board::Pico, &PASSAGES[1], &questions());
}

const CONVERSATION: &str = "quiroga phone\n2\nand the archive?\nwhen does it close\n\ntheir number\n\
    necesito un certificado\nel segundo\nventanilla 12\ncall the council chamber\n";

/// The ring's state lies just below the stack, and an interrupt may come at the deepest moment.
#[test]
fn a_conversation_leaves_the_small_boards_stack_to_spare() {
    const STATICS: usize = 64;
    const SPARE: usize = 128;
    let dir = empty_dir("stack");
    // Two questions in one go deepest.
    let lines = format!("{CONVERSATION}what is quiroga's phone and where is the tax ofice?\n");
    let requests = String::from_iter(lines.lines().map(|own| format!("\x01C{own}\n")));
    for (board, ram) in [
        (Board::Microbit, 0x2000_0000),
        (Board::Hifive1, 0x8000_0000),
    ] {
        let model = export(
            &TOWN_HALL,
            &format!("--board {}", board.name()),
            board.name(),
        );
        let (mut qemu, port) = boot(board, Some(&model));
        expect(&port, b"\x01I\n", "size_bytes");
        let everything = format!("{lines}{requests}\x01Z\n");
        expect(&port, everything.as_bytes(), "unknown request");
        let file = dir.join(board.name());
        let save = format!("memsave {} {SPARE} {file:?}\ninfo status\n", ram + STATICS);
        qemu.write(save.as_bytes()).unwrap();
        while !qemu.read_line().unwrap().contains("VM status") {}
        assert_eq!(fs::read(file).unwrap(), [0; SPARE], "{board:?}");
    }
}

#[test]
fn every_board_holds_a_conversation_as_the_host_does() {
    let (model, lines) = (TOWN_HALL.join("small.hcnn"), CONVERSATION);
    let mut ask = trainer_in(&TOWN_HALL, "ask small.hcnn --json --conversation");
    let expected = printed_for(&mut ask, lines.as_bytes());
    let parse = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
    let expected = Vec::from_iter(expected.lines().map(parse));
    assert_eq!(expected[1]["row"], "martin-quiroga");
    for board in Board::EMULATED {
        let mut kiosk = Kiosk::start(board, &board.build().unwrap(), &model).unwrap();
        let replies = lines
            .lines()
            .map(|line| parse(&kiosk.converse(line).unwrap()));
        assert_eq!(Vec::from_iter(replies), expected, "{board:?}");
    }
}

#[test]
fn every_board_runs_the_papers_network_at_every_precision() {
    for board in Board::EMULATED {
        // The micro:bit's firmware has no f32.
        for model in &QUIZ[usize::from(board == Board::Microbit)..] {
            check(board, model, &quiz_paragraphs());
        }
    }
}

#[test]
fn the_larger_boards_rank_passages_and_firmware_without_them_says_why_not() {
    let mut asked = questions();
    asked.push(b"It is muddy. How do I wash the battery?".into());
    let released = root().join("trainer/tests/stored/passages.hcnn");
    for board in [Board::Stm32f405, Board::Hifive1, Board::Mps2An505] {
        for model in PASSAGES.iter().chain([&released]) {
            check(board, model, &asked);
        }
    }
    let greeting = start(Board::Microbit, Some(&PASSAGES[1]))
        .read_line()
        .unwrap();
    assert!(greeting.contains("turn on its feature"), "{greeting}");
}

#[test]
fn instruction_counts_are_repeatable() {
    for board in Board::EMULATED {
        let mut kiosk = Kiosk::start(board, &board.build().unwrap(), &starter()).unwrap();
        let mut count = || kiosk.ask(b"when do you open").unwrap().cost.instructions;
        let (first, second) = (count(), count());
        // Some boards' counters do not tick in step with their instructions.
        assert!(first.abs_diff(second) <= 4, "{board:?}: {first}, {second}");
    }
}

#[test]
fn a_missing_or_damaged_model_gets_a_message_and_a_live_console() {
    let damaged = empty_dir("damaged").join("a,b.hcnn");
    let mut blob = fs::read(starter()).unwrap();
    blob[1000] ^= 1;
    fs::write(&damaged, blob).unwrap();
    for board in Board::EMULATED {
        for (model, cause) in [(None, "erased"), (Some(&*damaged), "damaged")] {
            let mut chip = start(board, model);
            let greeting = chip.read_line().unwrap();
            assert!(greeting.contains(cause), "{board:?}: {greeting}");
            chip.write(b"hello\r").unwrap();
            assert_eq!(chip.read_line().unwrap(), "> hello");
            assert_eq!(chip.read_line().unwrap(), greeting);
        }
    }
}

#[test]
fn the_trainers_budgets_are_the_firmwares() {
    for (board, budget) in [
        (Board::Stm32f405, hcnn_trainer::Board::Stm32f405),
        (Board::Mps2An505, hcnn_trainer::Board::Mps2An505),
        (Board::Microbit, hcnn_trainer::Board::Microbit),
        (Board::Hifive1, hcnn_trainer::Board::Hifive1),
        (Board::Pico, hcnn_trainer::Board::Pico),
        (Board::PicoTouch, hcnn_trainer::Board::PicoTouch),
    ] {
        let (image, spec) = (Image::read(&board.build().unwrap()).unwrap(), budget.spec());
        let start = u64::from(spec.address.unwrap());
        assert_eq!(
            image.region("model").unwrap(),
            start..start + board.probe_slots() * spec.slot.0 as u64
        );
        assert_eq!(image.region("workspace").unwrap().count(), spec.workspace.0);
    }
}

/// These two take too long to build for a test.
#[test]
fn so_are_those_of_the_boards_that_no_test_builds() {
    let read = |path: &str| fs::read_to_string(firmware::folder().join(path)).unwrap();
    let spec = hcnn_trainer::Board::Pico2.spec();
    let (start, slot) = (spec.address.unwrap(), spec.slot.0 / 1024);
    assert!(read("pico2/memory.x").contains(&format!("{start:#x}, LENGTH = 2 * {slot}K")));
    let spec = hcnn_trainer::Board::Esp32c3.spec();
    let (start, size) = (spec.address.unwrap(), 2 * spec.slot.0);
    assert!(read("esp32c3/partitions.csv").contains(&format!("{start:#x}, {size:#x}")));
    let source = read("esp32c3/src/flash.rs").replace('_', "");
    assert!(source.contains(&format!(
        "START: u32 = {start:#x};\nconst SIZE: u32 = {size:#x};"
    )));
}

#[test]
fn the_picos_firmware_starts_with_its_boot_loader_and_vector_table() {
    let uf2 = xtask::pico::write_uf2(Board::Pico, None).unwrap();
    let flash = unpack(&fs::read(uf2).unwrap(), 0x1000_0000);
    let word = |offset: usize| u32::from_le_bytes(flash[offset..][..4].try_into().unwrap());
    // The ROM runs the loader only if its CRC-32/MPEG-2 is right.
    let checksum = flash[..252].iter().fold(u32::MAX, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte) << 24, |crc, _| {
            (crc << 1) ^ ((crc >> 31) * 0x04C1_1DB7)
        })
    });
    assert_eq!(word(252), checksum);
    assert_eq!(word(256), 0x2001_0000);
    assert!((0x1000_0100..0x1004_0000).contains(&word(260)));
}
