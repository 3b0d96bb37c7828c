//! `cargo xtask test`: the usual checks, all of them, or the quick ones.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::Result;

use crate::firmware::{self, Board, firmware_cargo};
use crate::package::{python, workflow};
use crate::process::{DENY_WARNINGS, output, root, run};
use crate::programs::{self, ARM_GCC, RISCV_GCC};
use crate::targets::{self, AARCH64, CORTEX_M0, CORTEX_M4F};
use crate::{cmd, costs, kernels, no_panic, web};

/// What every command on the root workspace selects. Any other selection would give the
/// dependencies other features, and so compile them again.
const WORKSPACE: [&str; 4] = [
    "--locked",
    "--workspace",
    "--all-features",
    "--profile=checked",
];

/// Parts of the names of the tests that need an emulator, a C compiler or a download.
const SLOW_TESTS: [&str; 3] = ["emulated::", "from_c::", "the_real_teacher"];

const MODEL_HEADER: &str = "#define MODEL_SIZE 1024u
#define MODEL_MEMORY_SIZE 4096u
extern const unsigned char model[MODEL_SIZE];
";

/// Without `is_all`, it leaves out what only a release needs.
pub fn run_all(is_all: bool) -> Result<()> {
    if io::stdin().is_terminal() {
        // Its questions would be lost among the compiler's lines.
        set_up()?;
    }
    side_by_side(
        || {
            build_tests()?;
            lint_workspace()?;
            lint_docs()
        },
        || {
            set_up()?;
            lint_others()?;
            web::check(false)?;
            no_panic::check()?;
            kernels::check()
        },
    )?;
    let trainer = build_tests()?;
    side_by_side(
        || {
            web::test(&trainer, is_all)?;
            python::test(&trainer)?;
            costs::check(&trainer, false)
        },
        || {
            // A thread more than a small machine has cores, as some tests wait for a build.
            let threads = format!(
                "--test-threads={}",
                thread::available_parallelism()?.get() + 1
            );
            let skipped = (!is_all).then_some("--skip=from_c::packages::");
            let mut tests =
                cmd!("cargo test {WORKSPACE...} --no-fail-fast -- {threads} {skipped...}");
            run(tests.env("TRAINER", &trainer))
        },
    )?;
    let rest = "; `--all` adds the embedded packages, and more tests in Firefox";
    eprintln!("The checks passed{}.", if is_all { "" } else { rest });
    Ok(())
}

/// Rust's formatting and lints, and the tests that need nothing but this computer.
pub fn run_quick() -> Result<()> {
    lint_workspace()?;
    let skipped = SLOW_TESTS.map(|name| format!("--skip={name}"));
    let mut tests = cmd!("cargo test {WORKSPACE...} --no-fail-fast -- --quiet {skipped...}");
    run(tests.env("TRAINER", build_tests()?))?;
    eprintln!("The quick checks passed.");
    Ok(())
}

/// Runs both to their ends, as each often leaves a core idle.
fn side_by_side(
    first: impl FnOnce() -> Result<()> + Send,
    second: impl FnOnce() -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second().inspect_err(|error| eprintln!("error: {error:#}"));
        first.join().expect("a check does not panic").and(second)
    })
}

/// Builds the root workspace's tests, and returns the trainer that they use.
fn build_tests() -> Result<PathBuf> {
    run(cmd!("cargo test {WORKSPACE...} --no-run"))?;
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    let trainer = root().join(target).join("checked/trainer");
    Ok(trainer.with_extension(env::consts::EXE_EXTENSION))
}

/// Installs what the checks need.
pub fn set_up() -> Result<()> {
    let emulators = ["qemu-system-arm", "qemu-system-riscv32", "qemu-arm"];
    let builders = [ARM_GCC, RISCV_GCC, "c++", "cmake", "make"];
    let linters = ["clang-format", "clang-tidy"];
    programs::require(&[&emulators[..], &builders, &linters, &web::BROWSERS].concat())?;
    web::set_up()?;
    python::set_up()?;
    workflow::set_up()?;
    targets::require_each(&targets::ALL)?;
    targets::require_linters()
}

/// Runs the formatters and linters.
pub fn lint() -> Result<()> {
    set_up()?;
    lint_others()?;
    lint_workspace()?;
    lint_docs()
}

/// rustfmt on all Rust, and Clippy on the root workspace.
fn lint_workspace() -> Result<()> {
    targets::require_linters()?;
    // It builds libFuzzer, even to lint the fuzz targets.
    programs::require(&["c++"])?;
    let apart = Board::SLOW_TO_BUILD.map(|board| firmware::folder().join(board.name()));
    for workspace in [root().to_owned(), firmware::folder()].iter().chain(&apart) {
        run(cmd!("cargo fmt --all --check").current_dir(workspace))?;
    }
    run(cmd!(
        "cargo clippy {WORKSPACE...} --all-targets {DENY_WARNINGS...}"
    ))
}

fn lint_docs() -> Result<()> {
    // `--examples` brings in the tests' features, so that Clippy's work on the dependencies serves.
    let mut doc = cmd!("cargo doc {WORKSPACE...} --no-deps --lib --examples");
    run(doc.env("RUSTDOCFLAGS", "-D warnings"))
}

/// Lints all that is not Rust for this computer.
fn lint_others() -> Result<()> {
    lint_c()?;
    web::lint()?;
    python::lint()?;
    workflow::lint()?;
    lint_firmware()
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
fn lint_firmware() -> Result<()> {
    let boards = Board::EMULATED
        .into_iter()
        .chain([Board::Pico, Board::PicoTouch]);
    for (package, target) in boards.map(|board| (board.name(), board.target())).chain([
        ("link-check", CORTEX_M0),
        ("kernel-check", CORTEX_M4F),
        ("kernel-check", AARCH64),
    ]) {
        let mut clippy = firmware_cargo("clippy", package, target)?;
        // A board's own flags and optimisation would have the dependencies checked again.
        clippy.envs([("RUSTFLAGS", ""), ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "s")]);
        run(clippy.arg("--all-features").args(DENY_WARNINGS))?;
    }
    // Core's kernels, which are only a dependency above.
    run(cmd!(
        "cargo clippy -p hcnn-c --target {CORTEX_M4F} --target {AARCH64} {DENY_WARNINGS...}"
    ))
}

/// The files of the checkout that match these patterns, which are separated by spaces.
fn files(patterns: &str) -> Result<Vec<PathBuf>> {
    let (root, mut found) = (glob::Pattern::escape(&root().to_string_lossy()), Vec::new());
    for pattern in patterns.split(' ') {
        found.extend(glob::glob(&format!("{root}/{pattern}"))?.flatten());
    }
    Ok(found)
}

fn lint_c() -> Result<()> {
    let written =
        files("core/c/examples/**/*.[ch] packages/**/*.[ch] tests/c/**/*.[ch] packages/**/*.ino")?;
    let cxx = &files("packages/**/*.cpp tests/c/**/*.cpp")?;
    run(cmd!(
        "clang-format --dry-run --Werror --style=file:core/c/.clang-format {written...} {cxx...}"
    ))?;

    // The examples include the header that `trainer export --format c` writes.
    let exported = tempfile::tempdir()?;
    let exported = exported.path();
    fs::write(exported.join("model.h"), MODEL_HEADER)?;
    let tidy = |files: &[PathBuf], flags: &[&str]| {
        run(cmd!(
            "clang-tidy --quiet --config-file=core/c/.clang-tidy {files...} --
            -Wall -Wextra -Wpedantic -Icore/c/include -Icore/c/examples -I{exported} {flags...}"
        ))
    };
    // Zephyr's and ESP-IDF's examples need headers that come with those.
    let for_host =
        files("core/c/examples/*.c tests/c/**/*.c packages/console/*.c packages/c/**/*.c")?;
    tidy(
        &for_host,
        &["-std=c11", "-Ipackages/console", "-Itests/c/lvgl"],
    )?;
    let libc = output(cmd!("{ARM_GCC} -print-file-name=libc.a"))?;
    let newlib = Path::new(&libc).with_file_name("../include");
    let newlib = format!("-isystem{}", newlib.display());
    let firmware = files("core/c/examples/stm32f405/*.c")?;
    tidy(
        &firmware,
        &["-std=c11", "--target=thumbv7em-none-eabihf", &newlib],
    )?;
    let arduino = "-std=c++11 -DARDUINO_ARCH_RENESAS -Dsbrk=heap_end -Itests/c/arduino -Ipackages/arduino/src -Ipackages/arduino/examples/Kiosk";
    tidy(cxx, &Vec::from_iter(arduino.split(' ')))
}
