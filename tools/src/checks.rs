//! `cargo xtask test`: every check, the quick ones first.

use std::path::Path;
use std::thread;

use anyhow::Result;

use crate::firmware::{self, Board, firmware_cargo};
use crate::package::{python, workflow};
use crate::process::{cargo, output, root, run};
use crate::programs::{
    self, ARM_GCC, CHROMIUM, CLANG_FORMAT, CLANG_TIDY, CMAKE, CXX, MAKE, QEMU_ARM, QEMU_RISCV,
    QEMU_USER_ARM, RISCV_GCC,
};
use crate::{costs, fuzz, kernels, no_panic, pico, targets, trainer, web};

const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];

const HOST_C: [&str; 6] = [
    "core/c/examples/ask.c",
    "core/c/examples/host.c",
    "tests/c/api.c",
    "tests/c/link.c",
    "tests/c/sentence.c",
    "tests/c/updates.c",
];
const FIRMWARE_C: [&str; 2] = [
    "core/c/examples/stm32f405/main.c",
    "core/c/examples/stm32f405/board.c",
];

/// The packages' examples, which include a model's header.
const PACKAGE_C: [&str; 2] = ["packages/console/console.c", "packages/c/example/main.c"];
const PACKAGE_CXX: [&str; 2] = [
    "packages/arduino/src/HcnnKiosk.cpp",
    "tests/c/arduino/main.cpp",
];
/// Headers, and sources whose headers come with Zephyr or ESP-IDF.
const ONLY_FORMATTED: [&str; 6] = [
    "packages/arduino/examples/Kiosk/Kiosk.ino",
    "packages/arduino/src/HcnnKiosk.h",
    "packages/console/console.h",
    "packages/esp-idf/examples/kiosk/main/main.c",
    "packages/zephyr/samples/kiosk/src/main.c",
    "tests/c/arduino/Arduino.h",
];

const MODEL_HEADER: &str = "#define MODEL_SIZE 1024u
#define MODEL_MEMORY_SIZE 4096u
extern const unsigned char model[MODEL_SIZE];
";

pub fn run_all() -> Result<()> {
    set_up()?;
    // Each of the two often leaves a core idle.
    let trainer = thread::scope(|scope| {
        let building = scope.spawn(trainer::checked);
        check_without_a_trainer()?;
        building.join().expect("the build does not panic")
    })?;
    run(cargo("test --locked --package kiosk").current_dir(firmware::folder()))?;
    python::test(&trainer)?;
    costs::check(&trainer, false)?;
    web::test()?;
    let tests = "test --workspace --all-features --profile checked --no-fail-fast";
    run(cargo(tests).env("TRAINER", &trainer))?;
    eprintln!("All checks passed.");
    Ok(())
}

fn check_without_a_trainer() -> Result<()> {
    lint()?;
    web::check(false)?;
    no_panic::check()?;
    kernels::check()?;
    pico::write_uf2(Board::Pico, None).map(drop)
}

/// Installs what the checks need.
pub fn set_up() -> Result<()> {
    programs::require(&[
        QEMU_ARM,
        QEMU_RISCV,
        QEMU_USER_ARM,
        ARM_GCC,
        RISCV_GCC,
        CXX,
        CMAKE,
        MAKE,
        CLANG_FORMAT,
        CLANG_TIDY,
        CHROMIUM,
    ])?;
    web::set_up()?;
    python::set_up()?;
    workflow::set_up()?;
    targets::require_each(&targets::ALL)?;
    targets::require_component("fmt", "rustfmt")?;
    targets::require_component("clippy", "clippy")
}

/// Runs the formatters and linters.
pub fn lint() -> Result<()> {
    set_up()?;
    run(&mut cargo("fmt --all --check"))?;
    run(cargo("fmt --all --check").current_dir(firmware::folder()))?;
    run(cargo("fmt --check").current_dir(fuzz::folder()))?;
    for board in Board::SLOW_TO_BUILD {
        run(cargo("fmt --check").current_dir(firmware::folder().join(board.name())))?;
    }
    lint_c()?;
    lint_firmware()?;
    web::lint()?;
    python::lint()?;
    workflow::lint()?;
    run(
        cargo("clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target")
            .args(DENY_WARNINGS),
    )?;
    run(cargo("clippy --locked --workspace --all-targets --all-features").args(DENY_WARNINGS))?;
    run(cargo("clippy --package hcnn-trainer --no-default-features").args(DENY_WARNINGS))?;
    let doc = "doc --no-deps --lib --package hcnn --package hcnn-read --package hcnn-pipeline --package hcnn-trainer --no-default-features";
    run(cargo(doc).env("RUSTDOCFLAGS", "-D warnings"))
}

/// Builds and lints the firmware that [`run_all`] leaves out.
pub fn slow_boards() -> Result<()> {
    for board in Board::SLOW_TO_BUILD {
        run(firmware_cargo("clippy", board.name(), board.target())?.args(DENY_WARNINGS))?;
        println!("{}", board.build()?.display());
    }
    Ok(())
}

/// Clippy on the code that is compiled only for bare metal.
pub fn lint_firmware() -> Result<()> {
    let boards = Board::ALL
        .into_iter()
        .filter(|own| !Board::SLOW_TO_BUILD.contains(own));
    for (package, target) in boards.map(|board| (board.name(), board.target())).chain([
        ("link-check", targets::CORTEX_M0),
        ("kernel-check", targets::CORTEX_M4F),
        ("kernel-check", targets::AARCH64),
    ]) {
        run(firmware_cargo("clippy", package, target)?
            .arg("--all-features")
            .args(DENY_WARNINGS))?;
    }
    for target in [targets::CORTEX_M4F, targets::AARCH64] {
        run(cargo("clippy --package hcnn-c --target")
            .arg(target)
            .args(DENY_WARNINGS))?;
    }
    Ok(())
}

pub fn lint_c() -> Result<()> {
    let mut format = CLANG_FORMAT.command()?;
    format
        .current_dir(root())
        .args(["--dry-run", "--Werror", "--style=file:core/c/.clang-format"]);
    run(format
        .args(HOST_C)
        .args(FIRMWARE_C)
        .args(PACKAGE_C)
        .args(PACKAGE_CXX)
        .args(ONLY_FORMATTED)
        .arg("core/c/examples/ask.h"))?;

    let tidy = |files: &[&str], flags: &[&str]| {
        let mut command = CLANG_TIDY.command()?;
        command
            .current_dir(root())
            .args(["--quiet", "--config-file=core/c/.clang-tidy"]);
        command
            .args(files)
            .args(["--", "-std=c11", "-Wall", "-Wextra", "-Wpedantic"]);
        run(command
            .args(["-Icore/c/include", "-Icore/c/examples"])
            .args(flags))
    };
    tidy(&HOST_C, &[])?;
    let libc = output(ARM_GCC.command()?.arg("-print-file-name=libc.a"))?;
    let newlib = Path::new(&libc).with_file_name("../include");
    let newlib = format!("-isystem{}", newlib.display());
    // The example includes the header that `trainer export --format c` writes.
    let exported = tempfile::tempdir()?;
    std::fs::write(exported.path().join("model.h"), MODEL_HEADER)?;
    let exported = format!("-I{}", exported.path().display());
    tidy(&PACKAGE_C, &[&exported, "-Ipackages/console"])?;
    let arduino =
        "-std=c++11 -Itests/c/arduino -Ipackages/arduino/src -Ipackages/arduino/examples/Kiosk";
    tidy(
        &PACKAGE_CXX,
        &Vec::from_iter(arduino.split(' ').chain([&*exported])),
    )?;
    tidy(
        &FIRMWARE_C,
        &["--target=thumbv7em-none-eabihf", &newlib, &exported],
    )
}
