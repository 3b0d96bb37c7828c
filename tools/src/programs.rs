//! Installs the programs that the tasks need, or names them.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{lock, output, run};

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
        Ok(Command::new(self.name))
    }

    fn is_installed(&self) -> bool {
        let ask = |argument: &str| output(Command::new(self.name).arg(argument));
        match self.library {
            // Not every program knows the option, so starting is enough.
            None => Command::new(self.name).arg("--version").output().is_ok(),
            Some(library) => ask(&format!("-print-file-name={library}"))
                .is_ok_and(|path| Path::new(&path).is_absolute()),
        }
    }
}

/// Installs the missing programs with `apt-get` where that is possible, and otherwise names them.
pub fn require(programs: &[Program]) -> Result<()> {
    let missing = |field: fn(&Program) -> &'static str| {
        let missing = programs.iter().filter(|program| !program.is_installed());
        missing.map(field).collect::<Vec<_>>().join(" ")
    };
    let _installing = lock("programs")?;
    let packages = missing(|program| program.packages);
    if packages.is_empty() {
        return Ok(());
    }
    let install = format!("install --yes --no-install-recommends {packages}");
    if output(Command::new("apt-get").arg("--version")).is_ok() {
        eprintln!("Installing {packages}");
        // A stale or partly unreachable package list may still be good enough.
        _ = apt_get("update");
        if let Err(error) = apt_get(&install) {
            eprintln!("{error:#}");
        }
    }
    let names = missing(|program| program.name);
    ensure!(
        names.is_empty(),
        "please install {names}\nOn Debian or Ubuntu: sudo apt-get {install}"
    );
    Ok(())
}

fn apt_get(arguments: &str) -> Result<()> {
    let is_root = output(Command::new("id").arg("-u"))? == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    if !is_root && !io::stdin().is_terminal() {
        command.arg("--non-interactive");
    }
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    run(command.args(arguments.split(' ')))
}
