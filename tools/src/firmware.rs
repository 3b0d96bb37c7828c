//! Builds the boards' firmware.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use clap::ValueEnum;

use crate::process::{cached, lock, root, run};
use crate::{cmd, targets};

const PUBLIC_KEY: &str = "HCNN_PUBLIC_KEY";
const OPEN_PORT: &str = "--features=kiosk/open-port";
const SIGNATURES: &str = "--features=kiosk/signatures";

/// A crate in `firmware-example/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Board {
    Stm32f405,
    Mps2An505,
    Microbit,
    Hifive1,
    Pico,
    PicoTouch,
    Pico2,
    Esp32c3,
}

impl Board {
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
            Self::PicoTouch => "pico-touch",
            Self::Pico2 => "pico2",
            Self::Esp32c3 => "esp32c3",
        }
    }

    pub fn target(self) -> &'static str {
        match self {
            Self::Stm32f405 => targets::CORTEX_M4F,
            Self::Mps2An505 | Self::Pico2 => targets::CORTEX_M33,
            Self::Microbit | Self::Pico | Self::PicoTouch => targets::CORTEX_M0,
            Self::Hifive1 => targets::RV32,
            Self::Esp32c3 => targets::RV32IMC,
        }
    }

    /// Whether rp2040js runs it.
    pub fn is_pico(self) -> bool {
        matches!(self, Self::Pico | Self::PicoTouch)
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
        match env::var(PUBLIC_KEY) {
            Ok(public_key) => self.build_with_key(&public_key),
            Err(_) => self.build_with(|cargo| cargo),
        }
    }

    /// Builds a kiosk whose port is open to anyone, as QEMU has no button to hold.
    pub fn build_open(self) -> Result<PathBuf> {
        self.build_with(|cargo| cargo.arg(OPEN_PORT))
    }

    /// Builds a kiosk that takes only models signed for `public_key`.
    pub fn build_with_key(self, public_key: &str) -> Result<PathBuf> {
        let makes_room = (self == Self::Stm32f405).then_some("--no-default-features");
        self.build_with(|cargo| {
            cargo
                .env(PUBLIC_KEY, public_key)
                .arg(SIGNATURES)
                .args(makes_room)
        })
    }

    /// Builds a kiosk with only these `parts` of the engine, and an open port.
    pub fn build_lean(self, parts: &str) -> Result<PathBuf> {
        self.build_with(|cargo| cargo.args(only_parts(parts)).arg(OPEN_PORT))
    }

    /// The variants share one folder and their dependencies, so each gets a copy of its program.
    fn build_with(self, choose: impl FnOnce(&mut Command) -> &mut Command) -> Result<PathBuf> {
        let _building = lock(self.name())?;
        let mut cargo = firmware_cargo("build", self.name(), self.target())?;
        run(choose(&mut cargo))?;
        cached(&fs::read(binary(self.name(), self.target()))?, "elf")
    }
}

/// Cargo's arguments for an engine with only these `parts`, between commas.
pub fn only_parts(parts: &str) -> Vec<String> {
    let features = format!("--features=hcnn/{}", parts.replace(',', ",hcnn/"));
    vec!["--no-default-features".into(), features]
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
    let mut command = cmd!("cargo {verb} --locked --release --target {target}");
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
