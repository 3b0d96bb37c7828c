//! The C library, built, linked and run as its users would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use xtask::c_library::{self, ARCHIVE, Kinds};
use xtask::cmd;
use xtask::emulator::{Emulator, console};
use xtask::firmware::Board;
use xtask::line_mode::Answer;
use xtask::process::output;
use xtask::programs::{self, ARM_GCC};

use crate::models::{
    COMPRESSED, PASSAGES, STARTER, VERSIONS, answers_from, empty_dir, export, host_answers,
    questions, starter, trainer,
};
use crate::update::{KEY, PUBLIC_KEY, altered};

pub fn library() -> PathBuf {
    c_library::build(None, Kinds::AnswersAndPassages, Path::new("ar")).unwrap()
}

/// The town hall, with settings for its screen and an answer that has ten buttons.
pub static WITH_BUTTONS: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = empty_dir("with-buttons");
    trainer(&dir, "init --conversations");
    let menu = "menu,Show me everything,Pick one.,,,birth; marriage; residence; bins; bins-holiday; \
        permit; permit-cost; toilets; emergency; wifi,,\n";
    let screen = "[screen]\ntitle = { en = 'Town Hall', es = 'Ayuntamiento' }\ncolour = '#7a1f3d'\n\
        idle-seconds = 45\ntiles = ['bins', 'certificate', 'where is the tax office']\n";
    for (name, added) in [("questions.csv", menu), ("trainer.toml", screen)] {
        let text = fs::read_to_string(dir.join(name)).unwrap();
        fs::write(dir.join(name), text + added).unwrap();
    }
    trainer(&dir, "fit --base none");
    export(&dir, "", "model.hcnn")
});

/// Compiles with nothing but the archive and the header.
fn compile_for_host(name: &str, library: &Path, sources: &[&str]) -> PathBuf {
    let program = empty_dir(name).join(name);
    let cc = cmd!(
        "cc -std=c11 -Wall -Wextra -Wpedantic -Werror -I{library} {sources...} {library}/{ARCHIVE} -o {program}"
    );
    output(cc).unwrap();
    program
}

fn host_example(name: &str, library: &Path) -> PathBuf {
    let sources = ["core/c/examples/host.c", "core/c/examples/ask.c"];
    compile_for_host(name, library, &sources)
}

#[test]
fn the_host_example_answers_as_the_trainer_does() {
    let example = host_example("host", &library());
    for model in [&starter(), &PASSAGES[1]] {
        let answers = answers_from(Command::new(&example).arg(model), &questions());
        assert_eq!(answers, host_answers(model, &questions()));
    }
}

#[test]
fn a_library_without_passages_answers_alike_and_says_why_it_refuses_them() {
    let library = c_library::build(None, Kinds::Answers, Path::new("ar")).unwrap();
    let example = host_example("host-no-passages", &library);
    let answers = answers_from(Command::new(&example).arg(starter()), &questions());
    assert_eq!(answers, host_answers(&starter(), &questions()));
    let refusal = output(Command::new(example).arg(&PASSAGES[1])).unwrap_err();
    assert!(
        refusal.to_string().contains("built with passages"),
        "{refusal}"
    );
}

#[test]
fn only_a_passage_has_a_best_sentence() {
    let program = compile_for_host("sentence", &library(), &["tests/c/sentence.c"]);
    let sentence = |model: &Path| {
        let mut command = Command::new(&program);
        command.arg("Why is the range worse when it is cold?");
        output(command.stdin(fs::File::open(model).unwrap())).unwrap()
    };
    let found = sentence(&PASSAGES[1]);
    assert!(
        found.starts_with("[In cold weather") && found.ends_with("slows down.]"),
        "{found}"
    );
    assert_eq!(sentence(&starter()), "[]");
}

#[test]
fn compressed_text_comes_only_through_a_conversation() {
    let program = compile_for_host("compressed", &library(), &["tests/c/compressed.c"]);
    let (mut command, question) = (Command::new(program), "when do you open");
    command
        .arg(question)
        .stdin(std::fs::File::open(&*COMPRESSED).unwrap());
    let plain = host_answers(&starter(), &[question.into()]).remove(0);
    assert_eq!(output(command).unwrap(), plain.text);
}

#[test]
fn the_api_refuses_misuse_and_updates_through_callbacks() {
    let model = export(&STARTER, "--board microbit --format c", "embedded.c");
    let program = compile_for_host(
        "api",
        &library(),
        &["tests/c/api.c", model.to_str().unwrap()],
    );
    assert_eq!(output(Command::new(program)).unwrap(), "ok");
}

fn assert_passes_with_buttons(name: &str, sources: &[&str]) {
    let mut program = Command::new(compile_for_host(name, &library(), sources));
    let model = fs::File::open(&*WITH_BUTTONS).unwrap();
    assert_eq!(output(program.stdin(model)).unwrap(), "ok");
}

#[test]
fn a_screen_can_pick_give_complete_list_and_mask() {
    assert_passes_with_buttons("buttons", &["tests/c/buttons.c"]);
}

#[test]
fn the_lvgl_example_takes_a_visit_on_a_stand_in() {
    let sources = [
        "-Icore/c/examples",
        "-Itests/c/lvgl",
        "core/c/examples/touch_screen.c",
        "tests/c/lvgl/stand_in.c",
        "tests/c/lvgl/visit.c",
    ];
    assert_passes_with_buttons("lvgl", &sources);
}

#[test]
fn signed_updates_reach_mixed_pages_and_an_open_engine_notices() {
    let program = compile_for_host("updates", &library(), &["tests/c/updates.c"]);
    let [old, new] = [0, 1].map(|version| KEY.sign(&VERSIONS[version], version as u64).unwrap());
    let mut command = Command::new(&program);
    for (number, file) in [&PUBLIC_KEY[..], &old, &new, &VERSIONS[1], &altered(&new)]
        .iter()
        .enumerate()
    {
        let path = program.with_extension(number.to_string());
        fs::write(&path, file).unwrap();
        command.arg(path);
    }
    assert_eq!(output(&mut command).unwrap(), "ok");
}

#[test]
fn the_firmware_example_builds_with_cmake_and_answers_as_the_trainer_does() {
    let build = empty_dir("c-firmware");
    export(&STARTER, "--format c", "../c-firmware/model.c");
    programs::require(&[ARM_GCC, "make"]).unwrap();
    output(cmd!("cmake -S core/c/examples/stm32f405 -B {build}")).unwrap();
    output(cmd!("cmake --build {build}")).unwrap();

    // The others hold keys that edit or end a line.
    let mut typed = questions();
    typed.retain(|own| str::from_utf8(own).is_ok_and(|own| !own.contains(char::is_control)));
    let expected = host_answers(&STARTER.join("model.hcnn"), &typed);
    let mut command = console(Board::Stm32f405, &build.join("firmware"), None).unwrap();
    let mut chip = Emulator::start(&mut command).unwrap();
    assert_eq!(chip.read_line().unwrap(), "Ready.");
    let endings = ["\r", "\r\n", "\n"].into_iter().cycle();
    for (question, ending) in typed.iter().zip(endings) {
        chip.write(&["\u{e9}\x7f".as_bytes(), question, ending.as_bytes()].concat())
            .unwrap();
    }
    for (question, expected) in typed.iter().zip(expected) {
        let echo = ["\u{e9}\x08 \x08".as_bytes(), question].concat();
        assert_eq!(chip.read_line().unwrap().as_bytes(), echo);
        let answer: Answer = serde_json::from_str(&chip.read_line().unwrap()).unwrap();
        assert_eq!(answer, expected);
    }
}
