//! Writes a new model to the spare slot and makes it the active one.
//!
//! The blob's header waits in RAM until the rest has been written, validated and accepted. Until
//! then the slot holds no model at all, so writing the header is the one step that commits.

use super::flash::{WIDE_UNIT, check_workspace, padding, room};
#[cfg(feature = "signatures")]
use super::signature::Verifier;
use super::{Flash, Slot, UpdateError, WRITE_UNIT, active_slot, read_model};
use crate::format::Header;
use crate::model::Model;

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
    #[cfg(feature = "signatures")]
    verifier: Option<Verifier>,
}

impl Installer {
    /// An installer for firmware that gives the engine `workspace_words` of workspace.
    pub const fn new(workspace_words: usize) -> Self {
        Self {
            workspace_words,
            transfer: None,
            #[cfg(feature = "signatures")]
            verifier: None,
        }
    }

    /// From now on, takes only a model that the owner of this Ed25519 public key has signed, and
    /// whose sequence number is at least the running model's.
    #[cfg(feature = "signatures")]
    pub const fn require_signature(&mut self, public_key: &'static [u8; 32]) {
        self.verifier = Some(Verifier::new(public_key));
    }

    /// The key that it requires.
    pub(super) fn public_key(&self) -> Option<&'static [u8; 32]> {
        #[cfg(feature = "signatures")]
        return self.verifier.map(|verifier| verifier.key);
        #[cfg(not(feature = "signatures"))]
        None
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
        if length > room(flash) {
            return Err(UpdateError::TooLarge);
        }
        let slot = self.spare_slot(flash)?;
        check_layout(flash, slot).ok_or(UpdateError::Flash)?;
        flash.erase(slot, 0)?;
        self.transfer = Some(Transfer {
            slot,
            length,
            received: 0,
            erased: flash.page_size_at(slot, 0),
            header: [0xFF; Header::SIZE],
            unit: [0xFF; WIDE_UNIT],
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
        let old = transfer.slot.other();
        // First, so that nothing parses a stranger's file.
        #[cfg(feature = "signatures")]
        if let Some(verifier) = self.verifier {
            let rest = transfer
                .file(flash)?
                .get(Header::SIZE..)
                .unwrap_or_default();
            verifier.check(&transfer.header, rest, read_model(flash, old)?)?;
        }
        transfer.validate(flash, self.workspace_words, accept)?;

        let padded = [[0xFF; WRITE_UNIT], transfer.header];
        let first_unit = match padding(flash) {
            0 => &transfer.header[..],
            _ => padded.as_flattened(),
        };
        flash.write(transfer.slot, 0, first_unit)?;
        if !flash.read(transfer.slot)?.starts_with(first_unit) {
            return Err(UpdateError::Flash);
        }
        flash.erase(old, 0)?;
        match Header::parse(read_model(flash, old)?) {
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

/// The bytes that are written at once.
#[inline(always)]
fn unit_size(flash: &impl Flash) -> u32 {
    WRITE_UNIT as u32 + padding(flash)
}

/// Refuses pages that do not end where the slot does, as an erase would then reach beyond it.
fn check_layout(flash: &impl Flash, slot: Slot) -> Option<()> {
    let (unit, mut offset) = (unit_size(flash), 0);
    while offset < flash.slot_size() {
        let page = flash.page_size_at(slot, offset);
        (page > 0 && page & (unit - 1) == 0).then_some(())?;
        offset = offset.checked_add(page)?;
    }
    (offset == flash.slot_size() && unit.is_multiple_of(flash.write_size())).then_some(())
}

struct Transfer {
    slot: Slot,
    length: u32,
    received: u32,
    /// The slot is erased up to here. Erasing as the data arrives keeps every step short.
    erased: u32,
    header: [u8; Header::SIZE],
    /// The bytes received after the last whole unit.
    unit: [u8; WIDE_UNIT],
}

impl Transfer {
    fn write(&mut self, flash: &mut impl Flash, mut bytes: &[u8]) -> Result<(), UpdateError> {
        if bytes.len() > self.length.saturating_sub(self.received) as usize {
            return Err(UpdateError::OutOfOrder);
        }
        let mask = unit_size(flash) - 1;
        while let Some((&byte, rest)) = bytes.split_first() {
            let offset = padding(flash) + self.received;
            let whole = bytes.len() & !(mask as usize);
            let direct = bytes.split_at_checked(whole);
            if let Some(place) = self.header.get_mut(self.received as usize) {
                (*place, bytes) = (byte, rest);
                self.received += 1;
            } else if let Some((units, rest)) = direct.filter(|_| offset & mask == 0 && whole > 0) {
                self.program(flash, offset, units)?;
                self.received += whole as u32;
                bytes = rest;
            } else {
                if let Some(place) = self.unit.get_mut((offset & mask) as usize) {
                    *place = byte;
                }
                self.received += 1;
                bytes = rest;
                if offset & mask == mask {
                    self.flush_unit(flash, offset - mask)?;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, flash: &mut impl Flash) -> Result<(), UpdateError> {
        if self.received != self.length {
            return Err(UpdateError::OutOfOrder);
        }
        let end = padding(flash) + self.received;
        match end & !(unit_size(flash) - 1) {
            start if start == 0 || start == end => Ok(()),
            start => self.flush_unit(flash, start),
        }
    }

    fn flush_unit(&mut self, flash: &mut impl Flash, offset: u32) -> Result<(), UpdateError> {
        let unit = core::mem::replace(&mut self.unit, [0xFF; WIDE_UNIT]);
        let unit = unit.get(..unit_size(flash) as usize).unwrap_or_default();
        self.program(flash, offset, unit)
    }

    fn program(
        &mut self,
        flash: &mut impl Flash,
        offset: u32,
        units: &[u8],
    ) -> Result<(), UpdateError> {
        while self.erased < offset.saturating_add(units.len() as u32) {
            flash.erase(self.slot, self.erased)?;
            self.erased = (self.erased).saturating_add(flash.page_size_at(self.slot, self.erased));
        }
        Ok(flash.write(self.slot, offset, units)?)
    }

    /// The file in flash, with a gap where its header belongs.
    fn file<'f>(&self, flash: &'f impl Flash) -> Result<&'f [u8], UpdateError> {
        let slot = flash.read(self.slot)?.get(padding(flash) as usize..);
        (slot.and_then(|slot| slot.get(..self.length as usize))).ok_or(UpdateError::Flash)
    }

    #[inline(never)]
    fn validate(
        &self,
        flash: &impl Flash,
        workspace_words: usize,
        accept: impl FnOnce(&Candidate<'_>) -> bool,
    ) -> Result<(), UpdateError> {
        let file = self.file(flash)?;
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
