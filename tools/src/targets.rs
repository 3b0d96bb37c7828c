//! Installs Rust's bare-metal targets.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{lock_installing, output, run};
use crate::{cmd, consent};

pub const CORTEX_M0: &str = "thumbv6m-none-eabi";
pub const CORTEX_M3: &str = "thumbv7m-none-eabi";
pub const CORTEX_M4: &str = "thumbv7em-none-eabi";
pub const CORTEX_M4F: &str = "thumbv7em-none-eabihf";
pub const CORTEX_M33: &str = "thumbv8m.main-none-eabihf";
pub const AARCH64: &str = "aarch64-unknown-none";
pub const RV32: &str = "riscv32imac-unknown-none-elf";
pub const RV32IMC: &str = "riscv32imc-unknown-none-elf";
pub const RV32IMAFC: &str = "riscv32imafc-unknown-none-elf";

/// Every target that the project builds for.
pub const ALL: [&str; 9] = [
    CORTEX_M0, CORTEX_M3, CORTEX_M4, CORTEX_M4F, CORTEX_M33, AARCH64, RV32, RV32IMC, RV32IMAFC,
];

const LIBRARIES: [&str; 3] = ["libcore-", "liballoc-", "libcompiler_builtins-"];

/// Makes `cargo build --target` work.
pub fn require(target: &str) -> Result<()> {
    require_each(&[target])
}

/// Installs the missing targets, after one question for them all: through rustup, or else by
/// compiling their libraries.
pub fn require_each(targets: &[&str]) -> Result<()> {
    let _installing = lock_installing()?;
    let sysroot = sysroot()?;
    let is_missing = |target: &&str| libraries_in(&library_dir(&sysroot, target)).is_empty();
    let mut missing = Vec::from_iter(targets.iter().copied().filter(is_missing));
    if missing.is_empty() {
        return Ok(());
    }
    let (names, wanted) = (missing.join(" "), &missing);
    consent::to_install(&format!("the Rust targets {names}"))?;
    eprintln!("Installing the Rust targets {names}");
    _ = output(cmd!("rustup target add {wanted...}"));
    missing.retain(is_missing);
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("rustup cannot supply them; building them from Rust's source");
    build(&missing, &sysroot).with_context(|| format!("please run: rustup target add {names}"))
}

/// Makes `cargo fmt` and `cargo clippy` work.
pub fn require_linters() -> Result<()> {
    let _installing = lock_installing()?;
    for (verb, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if output(cmd!("cargo {verb} --version")).is_err() {
            consent::to_install(&format!("the Rust component {component}"))?;
            output(cmd!("rustup component add {component}"))
                .with_context(|| format!("please install {component}"))?;
        }
    }
    Ok(())
}

/// A program that comes with rustc, such as `rust-lld`, with options separated by spaces.
pub fn bundled_tool(name: &str, options: &str) -> Result<Command> {
    let (sysroot, host, options) = (sysroot()?, host()?, options.split_whitespace());
    let mut command = cmd!("{sysroot}/lib/rustlib/{host}/bin/{name} {options...}");
    // Some of them find LLVM only when rustc starts them.
    for variable in ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"] {
        command.env(variable, sysroot.join("lib"));
    }
    Ok(command)
}

fn sysroot() -> Result<PathBuf> {
    output(cmd!("rustc --print sysroot")).map(PathBuf::from)
}

fn library_dir(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

fn libraries_in(dir: &Path) -> Vec<fs::DirEntry> {
    let is_library = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        LIBRARIES.iter().any(|prefix| name.starts_with(prefix))
    };
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter(is_library).collect()
}

/// All in one command, which keeps every core busy.
fn build(targets: &[&str], sysroot: &Path) -> Result<()> {
    let work = tempfile::tempdir()?;
    let work = work.path();
    install_source(work)?;
    let manifest =
        "[package]\nname = 'empty'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[workspace]";
    fs::write(work.join("Cargo.toml"), manifest)?;
    fs::write(work.join("lib.rs"), "#![no_std]")?;
    let flags = targets.iter().map(|target| format!("--target={target}"));
    let mut cargo = cmd!(
        "cargo build --release -Zbuild-std=core,alloc -Zbuild-std-features=compiler-builtins-mem
        --manifest-path {work}/Cargo.toml --target-dir {work} {flags...}"
    );
    // Link-time optimisation needs the bitcode.
    cargo.env("RUSTFLAGS", "-Cembed-bitcode=yes");
    run(cargo.env("RUSTC_BOOTSTRAP", "1"))?;
    for target in targets {
        let destination = library_dir(sysroot, target);
        fs::create_dir_all(&destination)?;
        for library in libraries_in(&work.join(target).join("release/deps")) {
            fs::copy(library.path(), destination.join(library.file_name()))?;
        }
    }
    Ok(())
}

/// Makes `cargo -Zbuild-std` work.
pub fn require_source() -> Result<()> {
    let _installing = lock_installing()?;
    if !source_dir()?.is_dir() {
        consent::to_install("the Rust component rust-src")?;
        install_source(tempfile::tempdir()?.path())
            .context("please install Rust's source: rustup component add rust-src")?;
    }
    Ok(())
}

/// Where the source of Rust's libraries belongs.
pub fn source_dir() -> Result<PathBuf> {
    Ok(sysroot()?.join("lib/rustlib/src/rust/library"))
}

/// The compiler's version, and the kind of computer that it runs on.
pub fn compiler() -> Result<String> {
    Ok(format!(
        "{} on {}",
        output(cmd!("rustc --version"))?,
        host()?
    ))
}

/// This computer's target.
pub fn host() -> Result<String> {
    output(cmd!("rustc --print host-tuple"))
}

/// Gets the source of Rust's libraries from rustup, or else from conda-forge.
fn install_source(work: &Path) -> Result<()> {
    if source_dir()?.is_dir() || output(cmd!("rustup component add rust-src")).is_ok() {
        return Ok(());
    }
    let (compiler, sysroot) = (compiler()?, sysroot()?);
    let version = compiler
        .split(' ')
        .nth(1)
        .context("rustc gave no version")?;
    run(cmd!(
        "micromamba create --yes --quiet --channel conda-forge --no-deps --prefix {work}/source rust-src={version}"
    ))?;
    run(cmd!(
        "cp -R {work}/source/lib/rustlib/src {sysroot}/lib/rustlib"
    ))
}
