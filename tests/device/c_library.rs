//! The C library, built, linked and run as its users would.

use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::c_library::{self, ARCHIVE, Kinds};
use xtask::emulator::{Emulator, qemu, with_console};
use xtask::firmware::Board;
use xtask::line_mode::Answer;
use xtask::process::{output, root};
use xtask::programs::{self, ARM_GCC, CMAKE, MAKE};

use crate::models::{
    PASSAGES, STARTER, answers_from, empty_dir, export, host_answers, questions, starter,
};

fn library(target: Option<&str>) -> PathBuf {
    c_library::build(target, Kinds::AnswersAndPassages, Path::new("ar")).unwrap()
}

/// Compiles with nothing but the archive and the header.
fn compile_for_host(name: &str, library: &Path, sources: &[&Path]) -> PathBuf {
    let program = empty_dir(name).join(name);
    let mut cc = Command::new("cc");
    cc.current_dir(root())
        .args(["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]);
    cc.arg("-I")
        .arg(library)
        .args(sources)
        .arg(library.join(ARCHIVE));
    output(cc.arg("-o").arg(&program)).unwrap();
    program
}

fn host_example(name: &str, library: &Path) -> PathBuf {
    let sources = ["core/c/examples/host.c", "core/c/examples/ask.c"].map(Path::new);
    compile_for_host(name, library, &sources)
}

#[test]
fn the_host_example_answers_as_the_trainer_does() {
    let example = host_example("host", &library(None));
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
fn the_api_refuses_misuse_and_updates_through_callbacks() {
    let model = export(&STARTER, "--board microbit --format c", "embedded.c");
    let program = compile_for_host("api", &library(None), &[Path::new("tests/c/api.c"), &model]);
    assert_eq!(output(&mut Command::new(program)).unwrap(), "ok");
}

#[test]
fn the_firmware_example_builds_with_cmake_and_answers_as_the_trainer_does() {
    let build = empty_dir("c-firmware");
    export(
        &STARTER,
        "--max-size 96KiB --format c",
        "../c-firmware/model.c",
    );
    programs::require(&[ARM_GCC, MAKE]).unwrap();
    let cmake = || CMAKE.command().unwrap();
    let source = root().join("core/c/examples/stm32f405");
    output(cmake().arg("-S").arg(source).arg("-B").arg(&build)).unwrap();
    output(cmake().arg("--build").arg(&build)).unwrap();

    let expected = host_answers(&starter(), &questions());
    let mut command = qemu(Board::Stm32f405, &build.join("firmware"), None).unwrap();
    let mut chip = Emulator::start(with_console(&mut command)).unwrap();
    assert_eq!(chip.read_line().unwrap(), "Ready.");
    for (question, expected) in questions().iter().zip(expected) {
        chip.write(&[question, &b"\n"[..]].concat()).unwrap();
        let answer: Answer = serde_json::from_str(&chip.read_line().unwrap()).unwrap();
        assert_eq!(answer, expected);
    }
}
