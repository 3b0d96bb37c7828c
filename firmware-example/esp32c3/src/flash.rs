//! The model's partition, mapped into memory so that models run in place. The flash must not be
//! encrypted.

use core::{ptr, slice};

use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use esp_hal::peripherals::{FLASH, MMU_TABLE};
use esp_storage::{FlashStorage, FlashStorageError};

/// As in `partitions.csv`.
const START: u32 = 0x10_0000;
const SIZE: u32 = 0x30_0000;

/// The MMU has 128 entries, each for 64 KiB from this address on.
const DATA_BUS: u32 = 0x3C00_0000;
const MMU_PAGE: u32 = 64 * 1024;
/// esp-hal links a program within the first 64, and the boot loader keeps the last.
const FIRST_ENTRY: u32 = 64;
const MAPPED: u32 = DATA_BUS + FIRST_ENTRY * MMU_PAGE;

unsafe extern "C" {
    fn Cache_Invalidate_Addr(address: u32, size: u32) -> i32;
}

pub struct Partition(FlashStorage<'static>);

impl Partition {
    pub fn new(flash: FLASH<'static>) -> Self {
        for page in 0..SIZE / MMU_PAGE {
            let entry = MMU_TABLE::regs().entry((FIRST_ENTRY + page) as usize);
            let number = (START / MMU_PAGE + page) as u8;
            // SAFETY: nothing else uses these entries.
            entry.write(|w| unsafe { w.paddr().bits(number).invalid().clear_bit() });
        }
        forget_cached(0, SIZE);
        Self(FlashStorage::new(flash))
    }
}

/// The flash is programmed behind the cache's back.
fn forget_cached(offset: u32, size: u32) {
    // SAFETY: the callers pass mapped bytes, and the cache holds no writes to lose.
    unsafe { Cache_Invalidate_Addr(MAPPED + offset, size) };
}

/// Where `size` bytes of the partition start in the flash.
fn locate(offset: u32, size: usize) -> Result<u32, FlashStorageError> {
    let room = SIZE
        .checked_sub(offset)
        .filter(|&room| size <= room as usize);
    room.map(|_| START + offset)
        .ok_or(FlashStorageError::OutOfBounds)
}

impl AsRef<[u8]> for Partition {
    fn as_ref(&self) -> &[u8] {
        let start = ptr::with_exposed_provenance(MAPPED as usize);
        // SAFETY: `new` mapped it, and programming takes `&mut self`.
        unsafe { slice::from_raw_parts(start, SIZE as usize) }
    }
}

impl ErrorType for Partition {
    type Error = FlashStorageError;
}

impl ReadNorFlash for Partition {
    const READ_SIZE: usize = FlashStorage::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read_nor(locate(offset, bytes.len())?, bytes)
    }

    fn capacity(&self) -> usize {
        SIZE as usize
    }
}

impl NorFlash for Partition {
    const WRITE_SIZE: usize = FlashStorage::WRITE_SIZE;
    const ERASE_SIZE: usize = FlashStorage::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        let size = to.saturating_sub(from);
        let start = locate(from, size as usize)?;
        let outcome = self.0.erase(start, start + size);
        forget_cached(from, size);
        outcome
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let outcome = self.0.write_nor(locate(offset, bytes.len())?, bytes);
        forget_cached(offset, bytes.len() as u32);
        outcome
    }
}
