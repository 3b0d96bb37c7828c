//! Installs the programs that the tasks need, or names them.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::apt::Apt;
use crate::consent;
use crate::process::{cache_dir, command, lock_installing, output, search_path};

/// Something to install.
#[derive(Clone, Copy)]
pub struct Program {
    /// The command.
    pub name: &'static str,
    /// The Debian packages that supply it.
    packages: &'static str,
    /// A library that this compiler must be able to find.
    library: Option<&'static str>,
}

pub const QEMU_ARM: Program = Program::new("qemu-system-arm", "qemu-system-arm");
pub const QEMU_RISCV: Program = Program::new("qemu-system-riscv32", "qemu-system-misc");
pub const QEMU_USER_ARM: Program = Program::new("qemu-arm", "qemu-user");
pub const QEMU_USER_AARCH64: Program = Program::new("qemu-aarch64", "qemu-user");
pub const ARM_GCC: Program = Program {
    library: Some("libc.a"),
    ..Program::new(
        "arm-none-eabi-gcc",
        "gcc-arm-none-eabi libnewlib-arm-none-eabi",
    )
};
pub const RISCV_GCC: Program = Program::new("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf");
/// Builds libFuzzer, even to lint the fuzz targets.
pub const CXX: Program = Program::new("c++", "g++");
pub const CMAKE: Program = Program::new("cmake", "cmake");
pub const MAKE: Program = Program::new("make", "make");
pub const NODE: Program = Program::new("node", "nodejs");
pub const NPM: Program = Program::new("npm", "npm");
pub const PYTHON: Program = Program::new(
    if cfg!(windows) { "python" } else { "python3" },
    "python3 python3-venv",
);
pub const MINGW: Program = Program::new("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32");
pub const WINE: Program = Program::new("wine", "wine wine64");
pub const CHROMIUM: Program = Program::new("chromium", "chromium fonts-dejavu-core");
pub const FASTTEXT: Program = Program::new("fasttext", "fasttext");
pub const TIME: Program = Program::new("time", "time");
pub const CLANG_FORMAT: Program = Program::new("clang-format", "clang-format");
pub const CLANG_TIDY: Program = Program::new("clang-tidy", "clang-tidy");

impl Program {
    const fn new(name: &'static str, packages: &'static str) -> Self {
        Self {
            name,
            packages,
            library: None,
        }
    }

    /// A command that runs the program, which is installed first if need be.
    pub fn command(self) -> Result<Command> {
        require(&[self])?;
        Ok(command(self.name))
    }

    fn is_installed(&self) -> bool {
        let ask = |argument: &str| output(command(self.name).arg(argument));
        match self.library {
            // Not every program knows the option, so starting is enough. From 126 up, it did not.
            None => (command(self.name).arg("--version").output())
                .is_ok_and(|output| matches!(output.status.code(), Some(..126))),
            Some(library) => ask(&format!("-print-file-name={library}"))
                .is_ok_and(|path| Path::new(&path).is_absolute()),
        }
    }
}

/// Gets the missing programs with `apt-get` where that is possible, and otherwise names them.
pub fn require(programs: &[Program]) -> Result<()> {
    let missing = || -> Vec<&Program> {
        let programs = programs.iter();
        programs.filter(|program| !program.is_installed()).collect()
    };
    let list = |programs: &[&Program], field: fn(&Program) -> &'static str| {
        let fields = programs.iter().map(|program| field(program));
        fields.collect::<Vec<_>>().join(" ")
    };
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
        consent::to_install(&format!(
            "the Debian packages {}, with what they depend on",
            list(&wanted, |program| program.packages)
        ))?;
        // A stale or partly unreachable package list may still be good enough.
        _ = apt.update();
        for program in wanted {
            let packages: Vec<_> = program.packages.split(' ').collect();
            if let Err(error) = apt.supply(program.name, &packages) {
                eprintln!("{error:#}");
            }
        }
    }
    let missing = missing();
    ensure!(
        missing.is_empty(),
        "please install {}\nOn Debian or Ubuntu: sudo apt-get install --no-install-recommends {}",
        list(&missing, |program| program.name),
        list(&missing, |program| program.packages)
    );
    Ok(())
}
