//! Firmware that is built with only the parts that its model needs.

use std::path::{Path, PathBuf};

use xtask::firmware::Board;
use xtask::line_mode::Kiosk;
use xtask::process::root;

use super::boards::{check_firmware, inspect};
use super::{boot_firmware, run_push};
use crate::models::{COMPRESSED, QUIZ, RERANKING, export, fitted, questions, rich_questions};

const BOARD: Board = Board::Microbit;

fn faq(name: &str, more_rows: &str) -> PathBuf {
    let rows = "question,answer,always\nWhen do you close?,At five.,\n\
        Where is the caf\u{e9}?,Upstairs.,\nDon\u{2019}t you have a lift?,We do.,\n";
    let dir = fitted(name, &[rows, more_rows].concat(), "");
    export(&dir, "--board microbit --only index", "model.hcnn")
}

fn parts(model: &Path) -> String {
    let parts: Vec<String> = serde_json::from_value(inspect(model)["parts"].take()).unwrap();
    parts.join(",")
}

fn assert_refused(firmware: &Path, model: &Path, part: &str) {
    let refusal = Kiosk::start(BOARD, firmware, model)
        .err()
        .unwrap()
        .to_string();
    assert!(
        refusal.ends_with(&format!("its feature ({part})")),
        "{refusal}"
    );
}

#[test]
fn it_answers_as_the_host_does_and_names_the_part_that_another_model_needs() {
    let plain = faq("lean", "");
    assert_eq!(parts(&plain), "index,key-words");
    let firmware = BOARD.build_lean(&parts(&plain)).unwrap();
    let mut asked = questions();
    asked.push("DON\u{2019}T you have a CAF\u{c9}\u{2026} in \u{141}\u{f3}d\u{17a}".into());
    check_firmware(BOARD, &firmware, &plain, &asked);
    for (model, part) in [
        (root().join("trainer/tests/stored/index.hcnn"), "format-1"),
        (
            faq("lean-greek", "Πού είναι το μουσείο;,Here.,\n"),
            "all-scripts",
        ),
        (
            faq("lean-trigger", "I need help,Call 112.,chest pain\n"),
            "triggers",
        ),
        (COMPRESSED.clone(), "compressed-text"),
        (QUIZ[0].clone(), "f32"),
        (RERANKING.clone(), "int4"),
    ] {
        assert_refused(&firmware, &model, part);
    }

    let (_qemu, port) = boot_firmware(BOARD, &firmware, None);
    let error = run_push(&RERANKING, &port).unwrap_err();
    assert!(
        error.contains("int4") && error.contains("those features of hcnn"),
        "{error}"
    );

    let firmware = BOARD.build_lean(&parts(&RERANKING)).unwrap();
    check_firmware(BOARD, &firmware, &RERANKING, &rich_questions());
    assert_refused(&firmware, &QUIZ[3], "int2");
}
