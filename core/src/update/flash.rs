//! The flash that holds the models, and the rule that picks the one to run.

use core::fmt;

use super::UpdateError;
use crate::format::Error;
use crate::model::Model;

/// Every write starts at a multiple of this many bytes and is a multiple of it long.
pub const WRITE_UNIT: usize = 16;

/// The most that [`Flash::write_size`] can be.
pub(super) const WIDE_UNIT: usize = 32;

/// One of the two places for a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Where a debug probe or a UF2 file puts the model. It wins when both slots are valid.
    First = 0,
    /// The slot that only updates use.
    Second = 1,
}

impl Slot {
    pub(super) fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// A flash operation failed. [`Flash::cause`] can say why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlashError;

impl fmt::Display for FlashError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(UpdateError::Flash.message())
    }
}

impl core::error::Error for FlashError {}

/// Memory-mapped flash with one or two slots. Offsets count from the start of a slot.
pub trait Flash {
    /// Whether [`Slot::Second`] exists. Without it, updates are refused.
    fn has_second_slot(&self) -> bool;

    /// Bytes in one slot: a whole number of pages.
    fn slot_size(&self) -> u32;

    /// Bytes that one [`Flash::erase`] clears: a multiple of [`WRITE_UNIT`].
    fn page_size(&self) -> u32;

    /// The size of the page that starts at `offset`. Only flash whose pages differ needs this, and
    /// [`Flash::page_size`] is then not used.
    fn page_size_at(&self, _slot: Slot, _offset: u32) -> u32 {
        self.page_size()
    }

    /// The least that the flash can write at once: a power of two up to 32. With 32, as on the
    /// STM32H7, load the model from [`read_model`].
    fn write_size(&self) -> u32 {
        WRITE_UNIT as u32
    }

    /// The driver's words for its latest failure, which `trainer push` then shows.
    fn cause(&self) -> &str {
        ""
    }

    /// The whole slot, in place.
    fn read(&self, slot: Slot) -> Result<&[u8], FlashError>;

    /// Erases the page that starts at `offset`.
    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError>;

    /// Programs erased bytes, which may span pages. No byte is written twice between erases.
    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError>;
}

/// The bytes of `slot` from where its model starts.
///
/// That is the slot's start, except after an update to flash that writes 32 bytes at once. There the
/// header follows 16 bytes of `FF`, so that it can still be written alone and last.
pub fn read_model(flash: &impl Flash, slot: Slot) -> Result<&[u8], FlashError> {
    let bytes = flash.read(slot)?;
    Ok(match bytes.split_at_checked(padding(flash) as usize) {
        Some((padding, rest)) if padding.iter().all(|&byte| byte == 0xFF) => rest,
        _ => bytes,
    })
}

/// The bytes that an update leaves in front of the model.
#[inline(always)]
pub(super) fn padding(flash: &impl Flash) -> u32 {
    match flash.write_size() as usize {
        WIDE_UNIT => (WIDE_UNIT - WRITE_UNIT) as u32,
        _ => 0,
    }
}

/// The largest file that an update can install.
#[inline(always)]
pub(super) fn room(flash: &impl Flash) -> u32 {
    flash.slot_size().saturating_sub(padding(flash))
}

/// The slot to run: the first whose model is valid and fits a workspace of `workspace_words`.
///
/// When there is none, the error describes a slot that holds something rather than an erased one.
pub fn active_slot(flash: &impl Flash, workspace_words: usize) -> Result<Slot, UpdateError> {
    let first = match check(flash, Slot::First, workspace_words) {
        Err(error) if flash.has_second_slot() => error,
        result => return result,
    };
    check(flash, Slot::Second, workspace_words).map_err(|second| match first {
        UpdateError::Model(Error::Erased) => second,
        _ => first,
    })
}

// Not inlined, so that its model leaves the stack before the caller loads one.
#[inline(never)]
fn check(flash: &impl Flash, slot: Slot, workspace_words: usize) -> Result<Slot, UpdateError> {
    let model = Model::from_bytes(read_model(flash, slot)?);
    check_workspace(model.as_ref().map_err(|&error| error)?, workspace_words)?;
    Ok(slot)
}

pub(super) fn check_workspace(model: &Model<'_>, given: usize) -> Result<(), Error> {
    let needed = model.workspace_words();
    if needed > given {
        return Err(Error::WorkspaceTooSmall { needed, given });
    }
    Ok(())
}
