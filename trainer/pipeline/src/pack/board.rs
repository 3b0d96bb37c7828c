//! What a firmware gives a model. A test compares the example boards' figures with their firmware.

use hcnn::Model;
use serde::{Deserialize, Serialize};

use crate::blob::SIGNING_BYTES;
use crate::message::plain;
use crate::{Error, Result, Size, require};

const KIB: usize = 1024;

/// A board in `firmware-example/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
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
    /// Raspberry Pi Pico with a touch screen
    PicoTouch,
    /// Arm MPS2+ with the AN505 image, a Cortex-M33
    Mps2An505,
    /// Raspberry Pi Pico 2
    Pico2,
    /// ESP32-C3 with 4 MiB of flash
    Esp32c3,
}

/// Any board, as `[export.own-board]` in `trainer.toml` describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub struct BoardSpec {
    /// What messages call it.
    pub name: String,
    /// The flash for one model.
    pub slot: Size,
    /// The RAM that the firmware gives the engine.
    pub workspace: Size,
    /// Whether the firmware runs passage models.
    #[serde(default)]
    pub passages: bool,
    /// Whether the chip has a floating-point unit. Without one, networks run in integers.
    #[serde(default)]
    pub fpu: bool,
    /// Whether it shows the example screen, whose fonts do not have every character.
    #[serde(default)]
    pub screen: bool,
    /// Where the first slot starts. Only a UF2 file needs it.
    pub address: Option<u32>,
    /// The family that its boot loader expects in a UF2 file, if it takes one.
    pub uf2_family: Option<u32>,
}

pub(crate) const RP2040_FAMILY: u32 = 0xE48B_FF56;
/// An RP2350 writes such a file where it says, whatever its partitions.
pub(crate) const ABSOLUTE_FAMILY: u32 = 0xE48B_FF57;
pub(crate) const UF2_SECTOR: u32 = 4096;

impl Board {
    /// What its example firmware offers.
    pub fn spec(self) -> BoardSpec {
        let (name, address, slot, workspace, uf2_family) = match self {
            // Updates need a model of at most 384 KiB, which leaves room for a second.
            Self::Stm32f405 => ("stm32f405", 0x0802_0000, 896, 64, None),
            Self::Microbit => ("microbit", 0x0001_0000, 96, 11, None),
            Self::Hifive1 => ("hifive1", 0x2004_0000, 3840, 11, None),
            Self::Pico => ("pico", 0x1004_0000, 896, 64, Some(RP2040_FAMILY)),
            Self::PicoTouch => ("pico-touch", 0x1004_0000, 896, 12, Some(RP2040_FAMILY)),
            Self::Mps2An505 => ("mps2-an505", 0x1004_0000, 1920, 64, None),
            Self::Pico2 => ("pico2", 0x1004_0000, 1916, 64, Some(ABSOLUTE_FAMILY)),
            Self::Esp32c3 => ("esp32c3", 0x0010_0000, 1536, 64, None),
        };
        BoardSpec {
            name: name.into(),
            slot: Size(slot * KIB),
            workspace: Size(workspace * KIB),
            passages: !matches!(self, Self::Microbit | Self::PicoTouch),
            fpu: matches!(self, Self::Stm32f405 | Self::Mps2An505 | Self::Pico2),
            screen: self == Self::PicoTouch,
            address: Some(address),
            uf2_family,
        }
    }
}

impl BoardSpec {
    /// The largest blob that still fits once it is signed.
    pub(crate) fn budget(&self) -> usize {
        self.slot.0.saturating_sub(SIGNING_BYTES)
    }

    /// The family and the address of its UF2 files.
    #[doc(hidden)]
    pub fn uf2_place(&self) -> Result<(u32, u32)> {
        let name = plain(&self.name);
        let Some((family, address)) = self.uf2_family.zip(self.address) else {
            return Err(Error::Usage(format!(
                "{name} takes no UF2 file; add --board pico or --board pico2, or give your own \
                 board an address and a uf2-family"
            )));
        };
        require!(
            address.is_multiple_of(UF2_SECTOR) && self.slot.0 <= (u32::MAX - address) as usize,
            Usage,
            "the address of {name} must be a multiple of {UF2_SECTOR:#x}, with its slot below 4 GiB"
        );
        Ok((family, address))
    }

    /// Refuses a model that the board cannot run.
    pub(crate) fn check(&self, model: &Model<'_>) -> Result<()> {
        let name = plain(&self.name);
        require!(
            model.signal_weights().is_none() || self.passages,
            TooLarge,
            "the firmware for {name} runs no passage model; choose another board, or give your own \
             passages = true"
        );
        check_fit(model, model.size(), &name, self.slot.0, self.workspace.0)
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
    let is_signed = file_bytes > model.size();
    let most = slot_bytes.saturating_sub(usize::from(is_signed) * SIGNING_BYTES);
    require!(
        file_bytes <= slot_bytes,
        TooLarge,
        "the model is {file_bytes} bytes and {device} holds {slot_bytes}; export it with --max-size {most}"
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
