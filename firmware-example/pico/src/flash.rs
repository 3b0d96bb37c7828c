//! Programs flash through the RP2040's boot ROM, which reports no errors.

use memory_map::Cause;
use rp2040_flash::flash::{flash_range_erase, flash_range_program};

/// Where the flash is mapped. The ROM counts from here.
const FLASH_START: usize = 0x1000_0000;

#[derive(Clone, Copy)]
pub struct BootRom;

impl memory_map::Programmer for BootRom {
    const PAGE_SIZE: usize = 4096;

    unsafe fn erase(&mut self, page: *mut u8) -> Result<(), Cause> {
        let offset = page.addr() - FLASH_START;
        // SAFETY: the caller gives a page of its own region. Interrupts are off, and neither DMA
        // nor the second core is running.
        unsafe { flash_range_erase(offset as u32, Self::PAGE_SIZE as u32, true) };
        Ok(())
    }

    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]) -> Result<(), Cause> {
        // SAFETY: as for `erase`.
        memory_map::in_blocks(start.addr() - FLASH_START, bytes, |offset, block| unsafe {
            flash_range_program(offset, block, true);
        });
        Ok(())
    }
}
