//! Where a board keeps its log of misses.

use core::cell::RefCell;

use hcnn::update::FlashError;

/// The bytes that one [`LogFlash::erase`] clears.
pub const LOG_PAGE: u32 = 4096;

/// Two or more pages of NOR flash, for [`Board::log_flash`](crate::Board::log_flash). Offsets count
/// from the first, and the kiosk stays inside them. They may hold anything at first.
pub trait LogFlash {
    /// A multiple of [`LOG_PAGE`].
    fn size(&self) -> u32;

    /// Fills `bytes`.
    fn read(&self, offset: u32, bytes: &mut [u8]);

    /// Sets the page that starts at `offset` to `FF`.
    fn erase(&self, offset: u32) -> Result<(), FlashError>;

    /// Programs whole words of four bytes. A word may be programmed again with zeros, which flash with
    /// ECC does not always allow.
    fn write(&self, offset: u32, bytes: &[u8]) -> Result<(), FlashError>;
}

/// RAM, for a board with no flash to spare. A restart loses the log, and the keeper's choice.
impl<const SIZE: usize> LogFlash for RefCell<[u8; SIZE]> {
    fn size(&self) -> u32 {
        SIZE as u32 / LOG_PAGE * LOG_PAGE
    }

    fn read(&self, offset: u32, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.borrow()[offset as usize..][..bytes.len()]);
    }

    fn erase(&self, offset: u32) -> Result<(), FlashError> {
        self.borrow_mut()[offset as usize..][..LOG_PAGE as usize].fill(0xFF);
        Ok(())
    }

    fn write(&self, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        self.borrow_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}
