//! Espressif's toolchain, which alone builds for the ESP32 and the ESP32-S3.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::cmd;
use crate::process::output;

pub const ESP32: &str = "xtensa-esp32-none-elf";
pub const ESP32_S3: &str = "xtensa-esp32s3-none-elf";
pub const TARGETS: [&str; 2] = [ESP32, ESP32_S3];

pub fn has(target: &str) -> bool {
    target.starts_with("xtensa-")
}

/// Fails, with the remedy, unless `espup` has installed all that `target` needs.
pub fn require(target: &str) -> Result<()> {
    ensure!(
        output(cmd!("rustup run esp rustc --version")).is_ok(),
        "{target} needs Espressif's Rust; install it with espup, as docs/packages.md shows"
    );
    ensure!(
        output(binutil(target, "ld").arg("--version")).is_ok(),
        "{target} needs Espressif's linker on PATH; run `. ~/export-esp.sh`"
    );
    Ok(())
}

/// `cargo build` with that Rust, which has no prebuilt libraries for these chips.
pub fn cargo_build() -> Command {
    cmd!("rustup run esp cargo build -Zbuild-std=core -Zbuild-std-features=compiler-builtins-mem")
}

/// One of the chip's own binutils, such as `ld`. Rust's linker does not know Xtensa.
pub fn binutil(target: &str, name: &str) -> Command {
    let program = format!("{}-{name}", target.replace("-none", ""));
    cmd!("{program}")
}
