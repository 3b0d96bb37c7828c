//! The section for a screen on the chip. It is left out for the micro:bit, and from a tight budget.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};

/// The keeper's settings for the screen. Nothing is checked on loading.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScreenSettings<'a> {
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Zero is never.
    pub idle_seconds: u32,
    /// Whether questions are suggested during typing.
    pub suggests: bool,
    /// Each tile's answer and row, as u16. A row of 65,535 is none.
    pub tiles: &'a [u8],
    /// For each language: each of [`Self::WORDS`], the keys, and the keeper's words for each tile, if any.
    pub strings: &'a str,
    /// Where each of those ends, as u32.
    pub ends: &'a [u8],
}

impl ScreenSettings<'_> {
    /// What holds where the keeper, or the model, says nothing.
    pub const USUAL: Self = Self {
        colour: [0x14, 0x53, 0x6b],
        idle_seconds: 90,
        suggests: true,
        tiles: &[],
        strings: "",
        ends: &[],
    };

    /// The names of the screen's words that travel in the blob.
    pub const WORDS: [&'static str; 7] =
        ["title", "welcome", "field", "ask", "help", "idle", "notice"];
}

impl<'a> Body<'a> for ScreenSettings<'a> {
    const TAG: Tag = Tag(*b"SCRN");
    const REQUIRED: bool = false;
}
