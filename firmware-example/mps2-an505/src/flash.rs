//! The board has no flash, so its models are in RAM that behaves like some.

use memory_map::Cause;

pub struct Ram;

impl memory_map::Programmer for Ram {
    const PAGE_SIZE: usize = 4096;

    unsafe fn erase(&mut self, page: *mut u8) -> Result<(), Cause> {
        // SAFETY: the caller gives a page of the model region.
        unsafe { page.write_bytes(0xFF, Self::PAGE_SIZE) };
        Ok(())
    }

    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]) -> Result<(), Cause> {
        // SAFETY: the caller gives bytes of the model region.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }
}
