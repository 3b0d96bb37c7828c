//! A board's model region as the updater's slots.

use embedded_storage::nor_flash::{NorFlash, NorFlashError, NorFlashErrorKind};
use hcnn::update::{Flash, FlashError, Slot};

/// A region that only a debug probe can write. The kiosk refuses updates to it.
pub struct OneSlot<'a>(pub &'a [u8]);

impl Flash for OneSlot<'_> {
    fn has_second_slot(&self) -> bool {
        false
    }

    fn slot_size(&self) -> u32 {
        self.0.len() as u32
    }

    fn page_size(&self) -> u32 {
        self.slot_size()
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        (slot == Slot::First).then_some(self.0).ok_or(FlashError)
    }

    fn erase(&mut self, _: Slot, _: u32) -> Result<(), FlashError> {
        Err(FlashError)
    }

    fn write(&mut self, _: Slot, _: u32, _: &[u8]) -> Result<(), FlashError> {
        Err(FlashError)
    }
}

/// A writable region, split in half. Models run in place, so besides [`NorFlash`] the driver gives
/// the memory-mapped bytes through [`AsRef`].
pub struct TwoSlots<F: NorFlash> {
    /// The flash.
    pub driver: F,
    /// Why its latest erase or write failed, if that did.
    pub error: Option<F::Error>,
}

impl<F: NorFlash + AsRef<[u8]>> TwoSlots<F> {
    /// Takes all of `driver`'s capacity.
    pub fn new(driver: F) -> Self {
        const {
            assert!(
                F::WRITE_SIZE <= 32,
                "the driver must take writes of 32 bytes"
            )
        };
        Self {
            driver,
            error: None,
        }
    }

    fn finish(&mut self, outcome: Result<(), F::Error>) -> Result<(), FlashError> {
        self.error = outcome.err();
        self.error.as_ref().map_or(Ok(()), |_| Err(FlashError))
    }

    fn start(&self, slot: Slot) -> u32 {
        slot as u32 * self.slot_size()
    }
}

impl<F: NorFlash + AsRef<[u8]>> Flash for TwoSlots<F> {
    fn has_second_slot(&self) -> bool {
        true
    }

    fn slot_size(&self) -> u32 {
        (self.driver.capacity() / F::ERASE_SIZE / 2 * F::ERASE_SIZE) as u32
    }

    fn page_size(&self) -> u32 {
        F::ERASE_SIZE as u32
    }

    fn write_size(&self) -> u32 {
        F::WRITE_SIZE as u32
    }

    fn cause(&self) -> &str {
        match self.error.as_ref().map(NorFlashError::kind) {
            None => "",
            Some(NorFlashErrorKind::NotAligned) => "the driver says that an address is not aligned",
            Some(NorFlashErrorKind::OutOfBounds) => {
                "the driver says that the slot is beyond the flash"
            }
            Some(_) => "the driver reports a fault",
        }
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        let start = self.start(slot) as usize;
        let end = start + self.slot_size() as usize;
        self.driver.as_ref().get(start..end).ok_or(FlashError)
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        let from = self.start(slot) + offset;
        let to = from + self.page_size();
        let outcome = self.driver.erase(from, to);
        self.finish(outcome)
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        let outcome = self.driver.write(self.start(slot) + offset, bytes);
        self.finish(outcome)
    }
}
