//! Writes a new model to the spare slot and makes it the active one.
//!
//! The blob's header waits in RAM until the rest has been written, validated and accepted. Until
//! then the slot holds no model at all, so writing the header is the one step that commits.

use super::flash::check_workspace;
use super::{Flash, Slot, UpdateError, WRITE_UNIT, active_slot};
use crate::format::Header;
use crate::model::Model;

const UNIT: u32 = WRITE_UNIT as u32;
const _: () = assert!(Header::SIZE == WRITE_UNIT);

/// A valid model that awaits the firmware's verdict. The file that was sent is `header`, `body`
/// and `trailer` in that order.
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The model, loaded from the spare slot.
    pub model: &'a Model<'a>,
    /// The blob's first bytes, which are not in flash yet.
    pub header: &'a [u8],
    /// The rest of the blob.
    pub body: &'a [u8],
    /// Whatever followed the blob in the file: the place for a signature.
    pub trailer: &'a [u8],
}

/// Installs a model that arrives by any transport: [`begin`](Self::begin),
/// [`write`](Self::write) in pieces of any size, then [`commit`](Self::commit).
pub struct Installer {
    workspace_words: usize,
    transfer: Option<Transfer>,
}

impl Installer {
    /// An installer for firmware that gives the engine `workspace_words` of workspace.
    pub const fn new(workspace_words: usize) -> Self {
        Self {
            workspace_words,
            transfer: None,
        }
    }

    /// The workspace that a model must fit.
    pub const fn workspace_words(&self) -> usize {
        self.workspace_words
    }

    /// Bytes taken since [`begin`](Self::begin), or `None` when no transfer is under way.
    pub fn received(&self) -> Option<u32> {
        self.transfer.as_ref().map(|transfer| transfer.received)
    }

    /// Starts to receive a file of `length` bytes, and drops any unfinished transfer.
    pub fn begin(&mut self, flash: &mut impl Flash, length: u32) -> Result<(), UpdateError> {
        self.transfer = None;
        if !flash.has_second_slot() {
            return Err(UpdateError::NoSpareSlot);
        }
        if length > flash.slot_size() {
            return Err(UpdateError::TooLarge);
        }
        let page = flash.page_size();
        if !page.is_multiple_of(UNIT) || flash.slot_size().checked_rem(page) != Some(0) {
            return Err(UpdateError::Flash);
        }
        let slot = self.spare_slot(flash)?;
        flash.erase(slot, 0)?;
        self.transfer = Some(Transfer {
            slot,
            length,
            received: 0,
            erased: page,
            header: [0xFF; WRITE_UNIT],
            unit: [0xFF; WRITE_UNIT],
        });
        Ok(())
    }

    /// Takes the file's next bytes. An error ends the transfer.
    pub fn write(&mut self, flash: &mut impl Flash, bytes: &[u8]) -> Result<(), UpdateError> {
        let mut transfer = self.transfer.take().ok_or(UpdateError::OutOfOrder)?;
        transfer.write(flash, bytes)?;
        self.transfer = Some(transfer);
        Ok(())
    }

    /// Validates the model, asks `accept`, and switches to it. The old model is erased, so
    /// nothing may still be using it.
    pub fn commit(
        &mut self,
        flash: &mut impl Flash,
        accept: impl FnOnce(&Candidate<'_>) -> bool,
    ) -> Result<(), UpdateError> {
        let mut transfer = self.transfer.take().ok_or(UpdateError::OutOfOrder)?;
        transfer.finish(flash)?;
        transfer.validate(flash, self.workspace_words, accept)?;

        flash.write(transfer.slot, 0, &transfer.header)?;
        if !flash.read(transfer.slot)?.starts_with(&transfer.header) {
            return Err(UpdateError::Flash);
        }
        let old = transfer.slot.other();
        flash.erase(old, 0)?;
        match Header::parse(flash.read(old)?) {
            Ok(_) => Err(UpdateError::Flash),
            Err(_) => Ok(()),
        }
    }

    fn spare_slot(&self, flash: &impl Flash) -> Result<Slot, UpdateError> {
        // A slot that cannot be read just now may hold the only good model.
        flash.read(Slot::First)?;
        flash.read(Slot::Second)?;
        let active = active_slot(flash, self.workspace_words);
        Ok(active.map_or(Slot::First, Slot::other))
    }
}

struct Transfer {
    slot: Slot,
    length: u32,
    received: u32,
    /// The slot is erased up to here. Erasing as the data arrives keeps every step short.
    erased: u32,
    header: [u8; WRITE_UNIT],
    /// The bytes received after the last whole unit.
    unit: [u8; WRITE_UNIT],
}

impl Transfer {
    fn write(&mut self, flash: &mut impl Flash, mut bytes: &[u8]) -> Result<(), UpdateError> {
        if bytes.len() > self.length.saturating_sub(self.received) as usize {
            return Err(UpdateError::OutOfOrder);
        }
        while let Some((&byte, rest)) = bytes.split_first() {
            let offset = self.received;
            let whole = bytes.len() - bytes.len() % WRITE_UNIT;
            let aligned = offset >= UNIT && offset.is_multiple_of(UNIT) && whole > 0;
            if let Some((units, rest)) = bytes.split_at_checked(whole).filter(|_| aligned) {
                self.program(flash, offset, units)?;
                self.received += whole as u32;
                bytes = rest;
            } else {
                if let Some(place) = self.unit.get_mut((offset % UNIT) as usize) {
                    *place = byte;
                }
                self.received += 1;
                bytes = rest;
                if self.received.is_multiple_of(UNIT) {
                    self.flush_unit(flash, offset - offset % UNIT)?;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, flash: &mut impl Flash) -> Result<(), UpdateError> {
        if self.received != self.length {
            return Err(UpdateError::OutOfOrder);
        }
        match self.received % UNIT {
            0 => Ok(()),
            partial => self.flush_unit(flash, self.received - partial),
        }
    }

    fn flush_unit(&mut self, flash: &mut impl Flash, offset: u32) -> Result<(), UpdateError> {
        let unit = core::mem::replace(&mut self.unit, [0xFF; WRITE_UNIT]);
        if offset == 0 {
            self.header = unit;
            return Ok(());
        }
        self.program(flash, offset, &unit)
    }

    fn program(
        &mut self,
        flash: &mut impl Flash,
        offset: u32,
        units: &[u8],
    ) -> Result<(), UpdateError> {
        while self.erased < offset.saturating_add(units.len() as u32) {
            flash.erase(self.slot, self.erased)?;
            self.erased = self.erased.saturating_add(flash.page_size());
        }
        Ok(flash.write(self.slot, offset, units)?)
    }

    #[inline(never)]
    fn validate(
        &self,
        flash: &impl Flash,
        workspace_words: usize,
        accept: impl FnOnce(&Candidate<'_>) -> bool,
    ) -> Result<(), UpdateError> {
        let file = flash.read(self.slot)?.get(..self.length as usize);
        let file = file.ok_or(UpdateError::Flash)?;
        let model = Model::with_header(Header::parse(&self.header)?, file);
        let model = model.as_ref().map_err(|&error| error)?;
        check_workspace(model, workspace_words)?;
        let candidate = Candidate {
            model,
            header: &self.header,
            body: file.get(Header::SIZE..model.size()).unwrap_or_default(),
            trailer: file.get(model.size()..).unwrap_or_default(),
        };
        accept(&candidate)
            .then_some(())
            .ok_or(UpdateError::Rejected)
    }
}
