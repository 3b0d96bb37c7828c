//! Installs the programs that the tasks need, or names them.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::apt::Apt;
use crate::process::{cache_dir, lock_installing, output, search_path};
use crate::{cmd, consent};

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

/// Whether [`require`] can install it.
pub fn is_known(program: &str) -> bool {
    packages(program).is_some()
}

fn is_installed(program: &str) -> bool {
    // Not every program knows the option, so starting is enough. From 126 up, it did not.
    let starts = |program: &str| {
        let ended = cmd!("{program} --version").output();
        ended.is_ok_and(|ended| matches!(ended.status.code(), Some(..126)))
    };
    let has_libc = || {
        let libc = output(cmd!("{program} -print-file-name=libc.a"));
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
/// Running a command does this for its own program. Call it for those that the command starts.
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
