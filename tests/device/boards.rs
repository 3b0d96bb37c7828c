//! The firmware, in emulators.

use std::fs;
use std::path::{Path, PathBuf};

use xtask::emulator::{Emulator, qemu, with_console};
use xtask::firmware::{self, Board};
use xtask::image::Image;
use xtask::line_mode::Kiosk;
use xtask::process::{output, root};

use crate::models::{
    PASSAGES, QUIZ, RERANKING, STARTER, empty_dir, export, host_answers, questions,
    quiz_paragraphs, rich_questions, starter, trainer_in, visitors_questions,
};
use crate::push::{boot, expect};

/// The same bits as the host, within the RAM that `inspect` states.
fn check(board: Board, model: &Path, questions: &[Vec<u8>]) {
    check_firmware(board, &board.build().unwrap(), model, questions);
}

pub fn inspect(model: &Path) -> serde_json::Value {
    let facts = output(trainer_in(root(), "inspect --json").arg(model)).unwrap();
    serde_json::from_str(&facts).unwrap()
}

pub fn check_firmware(board: Board, firmware: &Path, model: &Path, questions: &[Vec<u8>]) {
    let facts = inspect(model);
    let stack = facts["ram_bytes"].as_u64().unwrap() - facts["workspace_bytes"].as_u64().unwrap();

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

#[test]
fn every_board_answers_as_the_host_does() {
    for board in Board::EMULATED {
        check(board, &starter(), &questions());
        check(board, &RERANKING, &[questions(), rich_questions()].concat());
    }
}

#[test]
fn the_usual_model_runs_its_network_in_f32_with_the_hosts_bits() {
    let model = STARTER.join("model.hcnn");
    let facts = inspect(&model);
    assert!(
        facts["arithmetic"] == "f32" && facts["network"]["wide_filters"].as_u64() > Some(0),
        "{facts}"
    );
    check(
        Board::Stm32f405,
        &model,
        &[visitors_questions(), questions()].concat(),
    );
    let fixed = export(&STARTER, "--arithmetic fixed", "fixed.hcnn");
    for board in [Board::Mps2An505, Board::Hifive1] {
        [&model, &fixed]
            .into_iter()
            .for_each(|own| check(board, own, &questions()));
    }
}

#[test]
fn the_pico_and_the_cortex_m33_match_the_host_on_a_hundred_questions() {
    for board in [Board::Pico, Board::Mps2An505] {
        check(
            board,
            &starter(),
            &[visitors_questions(), questions()].concat(),
        );
    }
    check(Board::Pico, &PASSAGES[1], &questions());
}

const CONVERSATION: &str = "quiroga phone\n2\nand the archive?\nwhen does it close\n\ntheir number\n\
    necesito un certificado\nel segundo\nventanilla 12\ncall the council chamber\n";

fn conversation_model(dir: &Path) -> PathBuf {
    for command in ["init --conversations", "fit"] {
        output(&mut trainer_in(dir, command)).unwrap();
    }
    export(dir, "--board microbit", "model.hcnn")
}

/// The ring's state lies just below the stack, and an interrupt may come at the deepest moment.
#[test]
fn a_conversation_leaves_the_small_boards_stack_to_spare() {
    const STATICS: usize = 64;
    const SPARE: usize = 128;
    let dir = empty_dir("stack");
    let model = conversation_model(&dir);
    let requests = String::from_iter(CONVERSATION.lines().map(|own| format!("\x01C{own}\n")));
    for (board, ram) in [
        (Board::Microbit, 0x2000_0000),
        (Board::Hifive1, 0x8000_0000),
    ] {
        let (mut qemu, port) = boot(board, Some(&model));
        expect(&port, b"\x01I\n", "size_bytes");
        let everything = format!("{CONVERSATION}{requests}\x01Z\n");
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
    let dir = empty_dir("conversation");
    let (model, lines) = (conversation_model(&dir), CONVERSATION);
    fs::write(dir.join("lines"), lines).unwrap();
    let mut ask = trainer_in(&dir, "ask model.hcnn --json --conversation");
    let expected = output(ask.stdin(fs::File::open(dir.join("lines")).unwrap())).unwrap();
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
    let board = Board::Microbit;
    let mut command = qemu(board, &board.build().unwrap(), Some(&PASSAGES[1])).unwrap();
    let greeting = Emulator::start(with_console(&mut command))
        .unwrap()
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
            let mut command = qemu(board, &board.build().unwrap(), model).unwrap();
            let mut chip = Emulator::start(with_console(&mut command)).unwrap();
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
