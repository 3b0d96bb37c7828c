//! Builds the boards' firmware.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

use crate::process::{cargo, root, run};
use crate::targets;

/// A crate in `firmware-example/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Board {
    Stm32f405,
    Mps2An505,
    Microbit,
    Hifive1,
    /// Built, but QEMU cannot run it.
    #[value(hide = true)]
    Pico,
}

impl Board {
    pub const ALL: [Self; 5] = [
        Self::Stm32f405,
        Self::Mps2An505,
        Self::Microbit,
        Self::Hifive1,
        Self::Pico,
    ];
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
        }
    }

    pub fn target(self) -> &'static str {
        match self {
            Self::Stm32f405 => targets::CORTEX_M4F,
            Self::Mps2An505 => targets::CORTEX_M33,
            Self::Microbit | Self::Pico => targets::CORTEX_M0,
            Self::Hifive1 => targets::RV32,
        }
    }

    /// Builds the kiosk, and returns its ELF file.
    pub fn build(self) -> Result<PathBuf> {
        let (name, target) = (self.name(), self.target());
        run(&mut firmware_cargo("build", name, target)?)?;
        Ok(binary(name, target))
    }

    /// Builds the kiosk with only these `parts` of the engine, and returns its ELF file.
    pub fn build_lean(self, parts: &str) -> Result<PathBuf> {
        build_lean(self.name(), self.name(), self.target(), parts)
    }
}

/// Builds a program with only these `parts` of the engine. The next lean build replaces it.
pub fn build_lean(package: &str, program: &str, target: &str, parts: &str) -> Result<PathBuf> {
    let dir = folder().join("target/lean");
    let mut command = firmware_cargo("build", package, target)?;
    command
        .env("CARGO_TARGET_DIR", &dir)
        .env("HCNN_PARTS", parts);
    run(command.args(["--bin", program]))?;
    Ok(dir.join(target).join("release").join(program))
}

/// Builds the STM32F405 firmware that runs the reference pass, and returns its ELF file.
pub fn build_reference() -> Result<PathBuf> {
    let (name, target) = (Board::Stm32f405.name(), Board::Stm32f405.target());
    run(firmware_cargo("build", name, target)?.args(["--bin=reference", "--features=reference"]))?;
    Ok(binary("reference", target))
}

/// The firmware's workspace.
pub fn folder() -> PathBuf {
    root().join("firmware-example")
}

/// `cargo VERB --release` on one firmware package, in its own folder, whose configuration may
/// name the core.
pub fn firmware_cargo(verb: &str, package: &str, target: &str) -> Result<Command> {
    targets::require(target)?;
    let mut command = cargo(&format!(
        "{verb} --locked --release --package {package} --target {target}"
    ));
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
