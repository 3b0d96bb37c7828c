//! The model region as an `embedded-storage` flash, given a chip's way to program it.

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::model_region;

/// A chip's flash controller. Addresses are those at which the flash is read.
pub trait Programmer {
    /// The address and the length of every write are multiples of this.
    const WRITE_SIZE: usize;
    /// The bytes in a page.
    const PAGE_SIZE: usize;

    /// Erases one page.
    ///
    /// # Safety
    ///
    /// `page` must start a page of the model region, and nothing may borrow it.
    unsafe fn erase(&mut self, page: *mut u8);

    /// Programs erased flash.
    ///
    /// # Safety
    ///
    /// The destination must be aligned and inside the model region, and nothing may borrow it.
    unsafe fn write(&mut self, start: *mut u8, bytes: &[u8]);
}

/// The model region, with every access checked against its bounds.
pub struct ModelFlash<P>(P);

impl<P> ModelFlash<P> {
    /// Takes the model region.
    ///
    /// # Safety
    ///
    /// Nothing else may read or program the region.
    pub unsafe fn new(programmer: P) -> Self {
        Self(programmer)
    }
}

fn address(offset: u32) -> *mut u8 {
    let start = model_region().cast::<u8>().cast_mut();
    start.wrapping_add(offset as usize)
}

impl<P> AsRef<[u8]> for ModelFlash<P> {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: programming takes `&mut self`, so it cannot overlap this borrow.
        unsafe { &*model_region() }
    }
}

impl<P> ErrorType for ModelFlash<P> {
    type Error = NorFlashErrorKind;
}

impl<P> ReadNorFlash for ModelFlash<P> {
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

impl<P: Programmer> NorFlash for ModelFlash<P> {
    const WRITE_SIZE: usize = P::WRITE_SIZE;
    const ERASE_SIZE: usize = P::PAGE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        for offset in (from..to).step_by(P::PAGE_SIZE) {
            // SAFETY: the pages were just checked, and `&mut self` rules out a borrow.
            unsafe { self.0.erase(address(offset)) };
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        // SAFETY: the destination was just checked, and `&mut self` rules out a borrow.
        unsafe { self.0.write(address(offset), bytes) };
        Ok(())
    }
}
