//! Builds the boards' firmware.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use clap::ValueEnum;

use crate::process::{cached, cargo, lock, root, run};
use crate::targets;

const PUBLIC_KEY: &str = "HCNN_PUBLIC_KEY";
const SIGNATURES: &str = "--features=kiosk/signatures";

/// A crate in `firmware-example/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Board {
    Stm32f405,
    Mps2An505,
    Microbit,
    Hifive1,
    Pico,
    Pico2,
    Esp32c3,
}

impl Board {
    pub const ALL: [Self; 7] = [
        Self::Stm32f405,
        Self::Mps2An505,
        Self::Microbit,
        Self::Hifive1,
        Self::Pico,
        Self::Pico2,
        Self::Esp32c3,
    ];
    /// Their HALs take minutes to compile. Each is a workspace of its own.
    pub const SLOW_TO_BUILD: [Self; 2] = [Self::Pico2, Self::Esp32c3];
    /// Those that QEMU runs. The Pico has an emulator of its own, which is slower.
    pub const EMULATED: [Self; 4] = [
        Self::Stm32f405,
        Self::Mps2An505,
        Self::Microbit,
        Self::Hifive1,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stm32f405 => "stm32f405",
            Self::Mps2An505 => "mps2-an505",
            Self::Microbit => "microbit",
            Self::Hifive1 => "hifive1",
            Self::Pico => "pico",
            Self::Pico2 => "pico2",
            Self::Esp32c3 => "esp32c3",
        }
    }

    pub fn target(self) -> &'static str {
        match self {
            Self::Stm32f405 => targets::CORTEX_M4F,
            Self::Mps2An505 | Self::Pico2 => targets::CORTEX_M33,
            Self::Microbit | Self::Pico => targets::CORTEX_M0,
            Self::Hifive1 => targets::RV32,
            Self::Esp32c3 => targets::RV32IMC,
        }
    }

    /// How many of the largest model that a probe may write fit its model region.
    pub fn probe_slots(self) -> u64 {
        match self {
            Self::Stm32f405 | Self::Hifive1 => 1,
            _ => 2,
        }
    }

    /// Builds the kiosk, and returns its ELF file. It has a key if `HCNN_PUBLIC_KEY` is set.
    pub fn build(self) -> Result<PathBuf> {
        let (name, target) = (self.name(), self.target());
        let signatures = env::var_os(PUBLIC_KEY).map(|_| SIGNATURES);
        run(firmware_cargo("build", name, target)?.args(signatures))?;
        Ok(binary(name, target))
    }

    /// Builds a kiosk whose port is open to anyone, as QEMU has no button to hold.
    pub fn build_open(self) -> Result<PathBuf> {
        let mut command = firmware_cargo("build", self.name(), self.target())?;
        build_aside(
            command.arg("--features=kiosk/open-port"),
            self.name(),
            self.target(),
        )
    }

    /// Builds a kiosk that takes only models signed for `public_key`, and returns its ELF file.
    pub fn build_with_key(self, public_key: &str) -> Result<PathBuf> {
        let mut command = firmware_cargo("build", self.name(), self.target())?;
        command.env(PUBLIC_KEY, public_key).arg(SIGNATURES);
        build_aside(&mut command, self.name(), self.target())
    }

    /// Builds the kiosk with only these `parts` of the engine, and returns its ELF file.
    pub fn build_lean(self, parts: &str) -> Result<PathBuf> {
        build_lean(self.name(), self.name(), self.target(), parts)
    }
}

/// Builds a program with only these `parts` of the engine.
pub fn build_lean(package: &str, program: &str, target: &str, parts: &str) -> Result<PathBuf> {
    let mut command = firmware_cargo("build", package, target)?;
    build_aside(command.args(only_parts(parts)), program, target)
}

/// Cargo's arguments for an engine with only these `parts`, between commas.
pub fn only_parts(parts: &str) -> [String; 2] {
    let features = format!("--features=hcnn/{}", parts.replace(',', ",hcnn/"));
    ["--no-default-features".into(), features]
}

/// Builds a variant of `program`, and returns a copy that no other variant replaces.
fn build_aside(command: &mut Command, program: &str, target: &str) -> Result<PathBuf> {
    let (dir, _building) = (folder().join("target/variant"), lock("variant")?);
    run(command
        .env("CARGO_TARGET_DIR", &dir)
        .args(["--bin", program]))?;
    cached(
        &fs::read(dir.join(target).join("release").join(program))?,
        "elf",
    )
}

/// The firmware's workspace.
pub fn folder() -> PathBuf {
    root().join("firmware-example")
}

/// `cargo VERB --release` on one firmware package, in its own folder, whose configuration may
/// name the core.
pub fn firmware_cargo(verb: &str, package: &str, target: &str) -> Result<Command> {
    targets::require(target)?;
    // The folder picks the package, as a dependency may have a board's name too.
    let mut command = cargo(&format!("{verb} --locked --release --target {target}"));
    command
        .current_dir(folder().join(package))
        .env("CARGO_TARGET_DIR", folder().join("target"));
    Ok(command)
}

/// Where [`firmware_cargo`] leaves a program.
pub fn binary(name: &str, target: &str) -> PathBuf {
    folder()
        .join("target")
        .join(target)
        .join("release")
        .join(name)
}
