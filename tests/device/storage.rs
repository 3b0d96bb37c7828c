//! An `embedded-storage` driver as the updater's slots.

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use hcnn::update::{Flash, Installer, Slot, UpdateError, active_slot, read_model};
use kiosk::TwoSlots;

const STORED: &[u8] = include_bytes!("../../trainer/tests/stored/index.hcnn");
const WORDS: usize = 1024;
const SLOT_SIZE: usize = 16 * 1024;

/// It claims room for two slots, whatever it has.
struct Driver(Vec<u8>);

impl Driver {
    fn change(&mut self, offset: u32, bytes: &[u8]) -> Result<(), NorFlashErrorKind> {
        let place = self
            .0
            .get_mut(offset as usize..offset as usize + bytes.len());
        place
            .ok_or(NorFlashErrorKind::OutOfBounds)?
            .copy_from_slice(bytes);
        Ok(())
    }
}

impl AsRef<[u8]> for Driver {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl ErrorType for Driver {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver {
    const READ_SIZE: usize = 1;

    fn read(&mut self, _: u32, _: &mut [u8]) -> Result<(), Self::Error> {
        unreachable!("models are read in place")
    }

    fn capacity(&self) -> usize {
        2 * SLOT_SIZE
    }
}

impl NorFlash for Driver {
    const WRITE_SIZE: usize = 32;
    const ERASE_SIZE: usize = 512;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        self.change(from, &vec![0xFF; (to - from) as usize])
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        self.change(offset, bytes)
    }
}

#[test]
fn updates_take_each_half_in_turn() -> Result<(), UpdateError> {
    let mut flash = TwoSlots::new(Driver(vec![0; 2 * SLOT_SIZE]));
    let mut installer = Installer::new(WORDS);
    for slot in [Slot::First, Slot::Second, Slot::First] {
        installer.begin(&mut flash, STORED.len() as u32)?;
        installer.write(&mut flash, STORED)?;
        installer.commit(&mut flash, |_| true)?;
        assert_eq!(active_slot(&flash, WORDS)?, slot);
        assert!(read_model(&flash, slot)?.starts_with(STORED));
    }
    Ok(())
}

#[test]
fn the_drivers_error_is_kept() {
    let mut flash = TwoSlots::new(Driver(vec![0; SLOT_SIZE]));
    flash.erase(Slot::Second, 0).unwrap_err();
    assert_eq!(flash.error, Some(NorFlashErrorKind::OutOfBounds));
    assert!(flash.cause().contains("beyond the flash"));
    flash.erase(Slot::First, 0).unwrap();
    assert_eq!(flash.cause(), "");
}
