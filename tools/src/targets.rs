//! Installs Rust's bare-metal targets.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::consent;
use crate::process::{cargo, lock_installing, output, root, run};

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

/// Installs the missing targets, after one question for them all.
pub fn require_each(targets: &[&str]) -> Result<()> {
    let _installing = lock_installing()?;
    let mut missing = Vec::new();
    for &target in targets {
        if libraries_in(&library_dir(target)?).is_empty() {
            missing.push(target);
        }
    }
    if !missing.is_empty() {
        consent::to_install(&format!("the Rust targets {}", missing.join(" ")))?;
    }
    missing.into_iter().try_for_each(install)
}

/// Makes `cargo VERB` work, which rustup's `component` supplies.
pub fn require_component(verb: &str, component: &str) -> Result<()> {
    if output(cargo(verb).arg("--version")).is_err() {
        consent::to_install(&format!("the Rust component {component}"))?;
        rustup(&["component", "add", component])
            .with_context(|| format!("please install {component}"))?;
    }
    Ok(())
}

fn library_dir(target: &str) -> Result<PathBuf> {
    rustc_path(&["--print", "target-libdir", "--target", target])
}

/// Through rustup, or else by compiling the target's libraries.
fn install(target: &str) -> Result<()> {
    let destination = library_dir(target)?;
    eprintln!("Installing the Rust target {target}");
    if rustup(&["target", "add", target]).is_ok() && !libraries_in(&destination).is_empty() {
        return Ok(());
    }
    eprintln!("rustup cannot supply it; building it from Rust's source");
    build(target, &destination)
        .with_context(|| format!("please install the target: rustup target add {target}"))
}

/// A program that comes with rustc, such as `rust-lld`.
pub fn bundled_tool(name: &str) -> Result<Command> {
    let libraries = rustc_path(&["--print", "target-libdir"])?;
    let mut command = Command::new(libraries.with_file_name("bin").join(name));
    // Some of them find LLVM only when rustc starts them.
    let llvm = rustc_path(&["--print", "sysroot"])?.join("lib");
    command
        .env("LD_LIBRARY_PATH", &llvm)
        .env("DYLD_FALLBACK_LIBRARY_PATH", &llvm);
    Ok(command)
}

fn rustup(arguments: &[&str]) -> Result<String> {
    output(Command::new("rustup").current_dir(root()).args(arguments))
}

fn rustc(arguments: &[&str]) -> Result<String> {
    output(Command::new("rustc").current_dir(root()).args(arguments))
}

fn rustc_path(arguments: &[&str]) -> Result<PathBuf> {
    rustc(arguments).map(PathBuf::from)
}

fn libraries_in(dir: &Path) -> Vec<fs::DirEntry> {
    let is_library = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        LIBRARIES.iter().any(|prefix| name.starts_with(prefix))
    };
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter(is_library).collect()
}

fn build(target: &str, destination: &Path) -> Result<()> {
    let work = tempfile::tempdir()?;
    let work = work.path();
    install_source(work)?;
    let manifest =
        "[package]\nname = 'empty'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[workspace]";
    fs::write(work.join("Cargo.toml"), manifest)?;
    fs::write(work.join("lib.rs"), "#![no_std]")?;
    run(cargo(
        "build --release -Zbuild-std=core,alloc -Zbuild-std-features=compiler-builtins-mem",
    )
    .args(["--target", target, "--manifest-path"])
    .arg(work.join("Cargo.toml"))
    .env("CARGO_TARGET_DIR", work)
    .env("RUSTC_BOOTSTRAP", "1")
    // Link-time optimisation needs the bitcode.
    .env("RUSTFLAGS", "-Cembed-bitcode=yes"))?;
    fs::create_dir_all(destination)?;
    for library in libraries_in(&work.join(target).join("release/deps")) {
        fs::copy(library.path(), destination.join(library.file_name()))?;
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
    Ok(rustc_path(&["--print", "sysroot"])?.join("lib/rustlib/src/rust/library"))
}

/// The compiler's version, and the kind of computer that it runs on.
pub fn compiler() -> Result<String> {
    Ok(format!("{} on {}", rustc(&["--version"])?, host()?))
}

/// This computer's target.
pub fn host() -> Result<String> {
    rustc(&["--print", "host-tuple"])
}

/// Gets the source of Rust's libraries from rustup, or else from conda-forge.
fn install_source(work: &Path) -> Result<()> {
    let rustlib = rustc_path(&["--print", "sysroot"])?.join("lib/rustlib");
    if source_dir()?.is_dir() || rustup(&["component", "add", "rust-src"]).is_ok() {
        return Ok(());
    }
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).context("rustc gave no version")?;
    let prefix = work.join("source");
    run(Command::new("micromamba")
        .args("create --yes --quiet --channel conda-forge --no-deps --prefix".split(' '))
        .arg(&prefix)
        .arg(format!("rust-src={version}")))?;
    let source = prefix.join("lib/rustlib/src");
    run(Command::new("cp").arg("-R").args([source, rustlib]))
}
