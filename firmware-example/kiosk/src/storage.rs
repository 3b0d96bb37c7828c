//! A board's model region as the updater's slots.

use embedded_storage::nor_flash::NorFlash;
use hcnn::update::{Flash, FlashError, Slot, WRITE_UNIT};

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
pub struct TwoSlots<F>(pub F);

impl<F: NorFlash + AsRef<[u8]>> TwoSlots<F> {
    fn start(&self, slot: Slot) -> u32 {
        slot as u32 * self.slot_size()
    }
}

impl<F: NorFlash + AsRef<[u8]>> Flash for TwoSlots<F> {
    fn has_second_slot(&self) -> bool {
        true
    }

    fn slot_size(&self) -> u32 {
        (self.0.capacity() / F::ERASE_SIZE / 2 * F::ERASE_SIZE) as u32
    }

    fn page_size(&self) -> u32 {
        F::ERASE_SIZE as u32
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        let start = self.start(slot) as usize;
        let end = start + self.slot_size() as usize;
        self.0.as_ref().get(start..end).ok_or(FlashError)
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        let from = self.start(slot) + offset;
        let to = from + self.page_size();
        self.0.erase(from, to).map_err(|_| FlashError)
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        const {
            assert!(
                WRITE_UNIT.is_multiple_of(F::WRITE_SIZE),
                "the driver must take writes of 16 bytes"
            );
        }
        let offset = self.start(slot) + offset;
        self.0.write(offset, bytes).map_err(|_| FlashError)
    }
}
