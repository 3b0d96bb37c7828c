//! Programs flash through the RP2040's boot ROM.

use rp2040_flash::flash::{flash_range_erase, flash_range_program};

/// Where the flash is mapped. The ROM counts from here.
const FLASH_START: usize = 0x1000_0000;
const PROGRAM_SIZE: usize = 256;

pub struct BootRom;

impl memory_map::Programmer for BootRom {
    const WRITE_SIZE: usize = 1;
    const PAGE_SIZE: usize = 4096;

    unsafe fn erase(&mut self, page: *mut u8) {
        let offset = page.addr() - FLASH_START;
        // SAFETY: the caller gives a page of the model region. Interrupts are off, and neither DMA
        // nor the second core is running.
        unsafe { flash_range_erase(offset as u32, Self::PAGE_SIZE as u32, true) };
    }

    /// The ROM programs whole blocks. Padding with 0xFF leaves a block's other bytes as they are.
    unsafe fn write(&mut self, start: *mut u8, mut bytes: &[u8]) {
        let mut offset = start.addr() - FLASH_START;
        while !bytes.is_empty() {
            let skip = offset % PROGRAM_SIZE;
            let (now, later) = bytes.split_at(bytes.len().min(PROGRAM_SIZE - skip));
            let mut block = [0xFF; PROGRAM_SIZE];
            block[skip..][..now.len()].copy_from_slice(now);
            // SAFETY: as for `erase`.
            unsafe { flash_range_program((offset - skip) as u32, &block, true) };
            (offset, bytes) = (offset + now.len(), later);
        }
    }
}
