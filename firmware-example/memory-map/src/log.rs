//! Places for the log of misses: a region of flash, or else RAM.

use core::cell::RefCell;
use core::sync::atomic::{Ordering, compiler_fence};

use hcnn::update::FlashError;
use kiosk::{LOG_PAGE, LogFlash};

use crate::{Cause, Programmer, memory_at};

// A board that uses `LogRegion` names these in its `memory.x`.
unsafe extern "C" {
    static _log_start: [u8; 0];
    static _log_end: [u8; 0];
}

/// The flash from `_log_start` to `_log_end`, with every access checked against its bounds.
pub struct LogRegion<P>(P);

impl<P: Programmer + Copy> LogRegion<P> {
    /// Takes the log's region.
    ///
    /// # Safety
    ///
    /// Nothing else may use the region, and only the kiosk may use the result. It programs the flash
    /// after any question, while the model is borrowed.
    pub const unsafe fn new(programmer: P) -> Self {
        const { assert!(P::PAGE_SIZE == LOG_PAGE as usize) };
        Self(programmer)
    }

    /// The address of `length` bytes, if they are there and are whole `unit`s.
    fn locate(&self, offset: u32, length: usize, unit: usize) -> Result<*mut u8, FlashError> {
        let room = self.size().checked_sub(offset).ok_or(FlashError)? as usize;
        (length <= room && (offset as usize | length).is_multiple_of(unit))
            .then(|| memory_at(&raw const _log_start).wrapping_add(offset as usize))
            .ok_or(FlashError)
    }
}

fn finish(outcome: Result<(), Cause>) -> Result<(), FlashError> {
    // The compiler saw no store to the bytes that have changed.
    compiler_fence(Ordering::SeqCst);
    outcome.or(Err(FlashError))
}

impl<P: Programmer + Copy> LogFlash for LogRegion<P> {
    fn size(&self) -> u32 {
        ((&raw const _log_end).addr() - (&raw const _log_start).addr()) as u32
    }

    fn read(&self, offset: u32, bytes: &mut [u8]) {
        if let Ok(start) = self.locate(offset, bytes.len(), 1) {
            // SAFETY: it is inside the region, which is not being programmed.
            bytes.copy_from_slice(unsafe { core::slice::from_raw_parts(start, bytes.len()) });
        }
    }

    fn erase(&self, offset: u32) -> Result<(), FlashError> {
        let page = self.locate(offset, P::PAGE_SIZE, P::PAGE_SIZE)?;
        // SAFETY: the page was just checked, and the region is never lent.
        finish(unsafe { { self.0 }.erase(page) })
    }

    fn write(&self, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        let start = self.locate(offset, bytes.len(), 4)?;
        // SAFETY: as for `erase`.
        finish(unsafe { { self.0 }.write(start, bytes) })
    }
}

/// 16 KiB of RAM, for a board with no flash to spare.
///
/// # Safety
///
/// No interrupt or other core may call it.
pub unsafe fn log_in_ram() -> &'static dyn LogFlash {
    static mut RAM: RefCell<[u8; 16 * 1024]> = RefCell::new([0; _]);
    let ram = &raw const RAM;
    // SAFETY: there are only shared references, and by the caller's promise all in one thread.
    unsafe { &*ram }
}
