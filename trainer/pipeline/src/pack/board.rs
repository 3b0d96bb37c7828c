//! What the example firmware gives a model on each board. A test compares this with the firmware.

use hcnn::Model;
use serde::{Deserialize, Serialize};

use crate::{Result, Size, require};

const KIB: usize = 1024;

/// A board in `firmware-example/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Board {
    /// STM32F405
    Stm32f405,
    /// BBC micro:bit v1
    Microbit,
    /// SiFive HiFive1 Rev B
    Hifive1,
    /// Raspberry Pi Pico
    Pico,
    /// Arm MPS2+ with the AN505 image, a Cortex-M33
    Mps2An505,
}

impl Board {
    /// The name that `--board` takes.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Stm32f405 => "stm32f405",
            Self::Microbit => "microbit",
            Self::Hifive1 => "hifive1",
            Self::Pico => "pico",
            Self::Mps2An505 => "mps2-an505",
        }
    }

    /// Where the first slot starts.
    #[doc(hidden)]
    pub const fn model_address(self) -> u32 {
        match self {
            Self::Stm32f405 => 0x0802_0000,
            Self::Microbit => 0x0001_0000,
            Self::Hifive1 => 0x2004_0000,
            Self::Pico | Self::Mps2An505 => 0x1004_0000,
        }
    }

    /// The largest blob.
    #[doc(hidden)]
    pub const fn slot_bytes(self) -> usize {
        match self {
            Self::Stm32f405 | Self::Pico => 896 * KIB,
            Self::Microbit => 96 * KIB,
            Self::Hifive1 | Self::Mps2An505 => 3840 * KIB,
        }
    }

    /// The largest workspace.
    #[doc(hidden)]
    pub const fn workspace_bytes(self) -> usize {
        match self {
            Self::Stm32f405 | Self::Pico | Self::Mps2An505 => 64 * KIB,
            Self::Microbit | Self::Hifive1 => 11 * KIB,
        }
    }

    /// Refuses a model that the board cannot run.
    pub(crate) fn check(self, model: &Model<'_>) -> Result<()> {
        require!(
            model.signal_weights().is_none() || self != Self::Microbit,
            TooLarge,
            "the firmware for {} runs no passage model; choose another board",
            self.name()
        );
        check_fit(
            model,
            model.size(),
            self.name(),
            self.slot_bytes(),
            self.workspace_bytes(),
        )
    }
}

/// Refuses a model, in a file of `file_bytes`, that is too large for `device`.
pub(crate) fn check_fit(
    model: &Model<'_>,
    file_bytes: usize,
    device: &str,
    slot_bytes: usize,
    workspace_bytes: usize,
) -> Result<()> {
    require!(
        file_bytes <= slot_bytes,
        TooLarge,
        "the model is {file_bytes} bytes and {device} holds {slot_bytes}; export it with --max-size {slot_bytes}"
    );
    let needed = 4 * model.workspace_words();
    let remedy = match model.signal_weights() {
        Some(_) => "fewer --dimensions or --best-sentences 0",
        None => "fewer answers or --dimensions",
    };
    require!(
        needed <= workspace_bytes,
        TooLarge,
        "the model needs {} of workspace and {device} has {}; fit it with {remedy}, or \
         choose a board with more RAM",
        Size(needed),
        Size(workspace_bytes)
    );
    Ok(())
}
