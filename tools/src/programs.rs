//! Installs the programs that the tasks need, or names them.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
pub use xshell;

use crate::apt::Apt;
use crate::consent;
use crate::process::{cache_dir, lock_installing, output, prepare, root, run, search_path};

/// A `Command` that starts in the root, written as for [`xshell::cmd`]: `{name}` is one argument
/// whatever it holds, and `{names...}` is any number. Its program is installed if it is missing.
#[macro_export]
macro_rules! cmd {
    ($line:tt) => {{
        let shell = $crate::programs::xshell::Shell::new().expect("the current folder exists");
        $crate::programs::supplied($crate::programs::xshell::cmd!(shell, $line).into())
    }};
}

pub const ARM_GCC: &str = "arm-none-eabi-gcc";
pub const RISCV_GCC: &str = "riscv64-unknown-elf-gcc";
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Each program, and the Debian packages that supply it.
const PACKAGES: [(&str, &str); 20] = [
    (ARM_GCC, "gcc-arm-none-eabi libnewlib-arm-none-eabi"),
    (RISCV_GCC, "gcc-riscv64-unknown-elf"),
    (PYTHON, "python3 python3-venv"),
    ("c++", "g++"),
    ("chromium", "chromium fonts-dejavu-core"),
    ("clang-format", "clang-format"),
    ("clang-tidy", "clang-tidy"),
    ("cmake", "cmake"),
    ("fasttext", "fasttext"),
    ("firefox-esr", "firefox-esr"),
    ("make", "make"),
    ("node", "nodejs"),
    ("npm", "npm"),
    ("qemu-aarch64", "qemu-user"),
    ("qemu-arm", "qemu-user"),
    ("qemu-system-arm", "qemu-system-arm"),
    ("qemu-system-riscv32", "qemu-system-misc"),
    ("time", "time"),
    ("wine", "wine wine64"),
    ("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32"),
];

fn packages(program: &str) -> Option<&'static str> {
    let found = PACKAGES.iter().find(|(name, _)| *name == program);
    found.map(|&(_, packages)| packages)
}

#[doc(hidden)]
pub fn supplied(command: Command) -> Command {
    let name = command.get_program().display().to_string();
    let is_found = env::split_paths(&search_path()).any(|own| own.join(&name).exists());
    if !is_found
        && packages(&name).is_some()
        && let Err(error) = require(&[&name])
    {
        eprintln!("{error:#}");
    }
    prepare(command)
}

fn is_installed(program: &str) -> bool {
    // Not every program knows the option, so starting is enough. From 126 up, it did not.
    let starts = |program: &str| {
        let ended = prepare(Command::new(program)).arg("--version").output();
        ended.is_ok_and(|ended| matches!(ended.status.code(), Some(..126)))
    };
    let has_libc = || {
        let libc = output(prepare(Command::new(program)).arg("-print-file-name=libc.a"));
        libc.is_ok_and(|path| Path::new(&path).is_absolute())
    };
    match program {
        ARM_GCC => starts(program) && has_libc(),
        "firefox-esr" => starts(program) || starts("firefox"),
        _ => starts(program),
    }
}

/// Gets the missing programs with `apt-get` where that is possible, and otherwise names them.
///
/// [`cmd`] does this for its own program. Call it for those that the command starts.
pub fn require(programs: &[&str]) -> Result<()> {
    let missing = || Vec::from_iter(programs.iter().copied().filter(|name| !is_installed(name)));
    let listed =
        |names: &[&str]| Vec::from_iter(names.iter().filter_map(|name| packages(name))).join(" ");
    if missing().is_empty() {
        return Ok(());
    }
    let _installing = lock_installing()?;
    let apt = Apt {
        search_path: search_path(),
        folder: cache_dir(),
    };
    // Whoever held the lock may have installed them.
    let wanted = missing();
    if !wanted.is_empty() && apt.is_present() {
        let all = listed(&wanted);
        consent::to_install(&format!(
            "the Debian packages {all}, with what they depend on"
        ))?;
        // A stale or partly unreachable package list may still be good enough.
        _ = apt.update();
        for program in wanted {
            let packages = listed(&[program]);
            if let Err(error) = apt.supply(program, &Vec::from_iter(packages.split(' '))) {
                eprintln!("{error:#}");
            }
        }
    }
    let missing = missing();
    ensure!(
        missing.is_empty(),
        "please install {}\nOn Debian or Ubuntu: sudo apt-get install --no-install-recommends {}",
        missing.join(" "),
        listed(&missing)
    );
    Ok(())
}

/// Builds a program of the root workspace with optimisation, and returns it.
pub fn release_binary(package: &str, name: &str) -> Result<PathBuf> {
    run(cmd!(
        "cargo build --release --package {package} --bin {name} --target-dir target"
    ))?;
    Ok(root().join(format!("target/release/{name}{EXE_SUFFIX}")))
}
