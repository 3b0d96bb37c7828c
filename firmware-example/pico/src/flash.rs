//! The model region, programmed through the RP2040's boot ROM.

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use memory_map::model_region;
use rp2040_flash::flash::{flash_range_erase, flash_range_program};

/// Where the flash is mapped. The ROM counts from here.
const FLASH_START: usize = 0x1000_0000;
const PROGRAM_SIZE: usize = 256;

pub struct ModelFlash;

fn rom_address(offset: u32) -> u32 {
    (model_region().addr() - FLASH_START) as u32 + offset
}

impl AsRef<[u8]> for ModelFlash {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: programming takes `&mut self`, so it cannot overlap this borrow.
        unsafe { &*model_region() }
    }
}

impl ErrorType for ModelFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for ModelFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        nor_flash::check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.as_ref()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        model_region().len()
    }
}

impl NorFlash for ModelFlash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        // SAFETY: the sectors lie in the model region. Interrupts are off, and neither DMA nor the
        // second core is running.
        unsafe { flash_range_erase(rom_address(from), to - from, true) };
        Ok(())
    }

    /// The ROM programs whole pages. Padding with 0xFF leaves a page's other bytes as they are.
    fn write(&mut self, mut offset: u32, mut bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        while !bytes.is_empty() {
            let skip = offset as usize % PROGRAM_SIZE;
            let (now, later) = bytes.split_at(bytes.len().min(PROGRAM_SIZE - skip));
            let mut page = [0xFF; PROGRAM_SIZE];
            page[skip..][..now.len()].copy_from_slice(now);
            // SAFETY: as for `erase`.
            unsafe { flash_range_program(rom_address(offset - skip as u32), &page, true) };
            (offset, bytes) = (offset + now.len() as u32, later);
        }
        Ok(())
    }
}
