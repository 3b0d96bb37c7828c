//! The model region as the updater's two slots, given a chip's way to program it.

use core::sync::atomic::{Ordering, compiler_fence};

use hcnn::Model;
use hcnn::update::{Flash, FlashError, Slot};

use crate::model_region;

/// Why a flash controller failed, in words for the person who sent the model.
pub type Cause = &'static str;

/// A chip's flash controller. Addresses are those at which the flash is read.
pub trait Programmer {
    /// The bytes in a page.
    const PAGE_SIZE: usize;

    /// Erases one page.
    ///
    /// # Safety
    ///
    /// `page` must start a page of the model's or the log's region, and nothing may borrow it.
    unsafe fn erase(&mut self, page: *mut u8) -> Result<(), Cause>;

    /// Programs erased flash.
    ///
    /// # Safety
    ///
    /// The destination must be whole words inside one of those regions, and nothing may borrow it.
    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]) -> Result<(), Cause>;
}

/// The model region, split in half, with every access checked against its bounds.
pub struct ModelFlash<P> {
    programmer: P,
    is_split: bool,
    cause: Cause,
}

impl<P: Programmer> ModelFlash<P> {
    /// Takes the model region.
    ///
    /// # Safety
    ///
    /// Nothing else may read or program the region.
    pub unsafe fn new(programmer: P) -> Self {
        Self {
            programmer,
            is_split: true,
            cause: "",
        }
    }

    /// Makes the region one slot, which takes no updates, if a probe has put a model there that is
    /// too large for half of it.
    pub fn or_one_slot(mut self) -> Self {
        // SAFETY: `self` has the region to itself.
        let model = Model::from_bytes(unsafe { &*model_region() });
        self.is_split = !model.is_ok_and(|model| model.size() > self.slot_size() as usize);
        self
    }

    /// The address of `length` bytes of `slot`, if they are there and are whole `unit`s.
    #[inline(always)]
    fn locate(&self, slot: Slot, offset: u32, length: usize, unit: usize) -> Option<*mut u8> {
        let (offset, size) = (offset as usize, self.slot_size() as usize);
        let is_inside =
            length <= size.checked_sub(offset)? && (self.is_split || slot == Slot::First);
        let start = model_region().cast::<u8>();
        (is_inside && offset.is_multiple_of(unit) && length.is_multiple_of(unit))
            .then(|| start.wrapping_add(slot as usize * size + offset))
    }

    fn finish(&mut self, outcome: Result<(), Cause>) -> Result<(), FlashError> {
        // The compiler saw no store to the bytes that have changed.
        compiler_fence(Ordering::SeqCst);
        self.cause = outcome.err().unwrap_or_default();
        outcome.or(Err(FlashError))
    }
}

impl<P: Programmer> Flash for ModelFlash<P> {
    fn has_second_slot(&self) -> bool {
        self.is_split
    }

    fn slot_size(&self) -> u32 {
        let pages = model_region().len() / P::PAGE_SIZE;
        ((pages >> u32::from(self.is_split)) * P::PAGE_SIZE) as u32
    }

    fn page_size(&self) -> u32 {
        P::PAGE_SIZE as u32
    }

    fn cause(&self) -> &str {
        self.cause
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        let size = self.slot_size() as usize;
        let start = self.locate(slot, 0, size, 1).ok_or(FlashError)?;
        // SAFETY: it is inside the region, and programming takes `&mut self`.
        Ok(unsafe { core::slice::from_raw_parts(start, size) })
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        let page = (self.locate(slot, offset, P::PAGE_SIZE, P::PAGE_SIZE)).ok_or(FlashError)?;
        // SAFETY: the page was just checked, and `&mut self` rules out a borrow.
        let outcome = unsafe { self.programmer.erase(page) };
        self.finish(outcome)
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        let start = self
            .locate(slot, offset, bytes.len(), 4)
            .ok_or(FlashError)?;
        // SAFETY: the destination was just checked, and `&mut self` rules out a borrow.
        let outcome = unsafe { self.programmer.write(start, bytes) };
        self.finish(outcome)
    }
}

/// Calls `program` with each 256-byte block that `bytes` touch, for a flash that takes nothing
/// smaller. The padding of `FF` leaves a block's other bytes as they are.
pub fn in_blocks(mut offset: usize, mut bytes: &[u8], mut program: impl FnMut(u32, &[u8; 256])) {
    while !bytes.is_empty() {
        let mut block = [0xFF; 256];
        let skip = offset % block.len();
        let (now, later) = bytes.split_at(bytes.len().min(block.len() - skip));
        block[skip..][..now.len()].copy_from_slice(now);
        program((offset - skip) as u32, &block);
        (offset, bytes) = (offset + now.len(), later);
    }
}
