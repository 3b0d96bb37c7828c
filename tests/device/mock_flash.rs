//! NOR flash that can lose power in the middle of any write or erase.

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use hcnn::Model;
use hcnn::update::{Flash, Slot, active_slot};
use kiosk::TwoSlots;

pub const SLOT_SIZE: usize = 16 * 1024;
pub const WORKSPACE_WORDS: usize = 1024;

/// How much of the interrupted operation reaches the flash.
#[derive(Clone, Copy, Debug)]
pub enum Tear {
    Nothing,
    FirstHalf,
    SecondHalf,
    SomeBits,
    Everything,
}

#[derive(Clone)]
pub struct MockFlash {
    bytes: Vec<u8>,
    /// Writes and erases so far.
    pub operations: usize,
    /// The operation at which the power fails.
    pub cut: Option<(usize, Tear)>,
}

/// A device with `model` in `slot`, and zeros, which must be erased first, everywhere else.
pub fn flash_with(model: &[u8], slot: Slot) -> TwoSlots<MockFlash> {
    let mut bytes = vec![0; 2 * SLOT_SIZE];
    bytes[slot as usize * SLOT_SIZE..][..model.len()].copy_from_slice(model);
    TwoSlots(MockFlash {
        bytes,
        operations: 0,
        cut: None,
    })
}

/// The blob that the device would run after a reset.
pub fn running(flash: &TwoSlots<MockFlash>) -> Option<&[u8]> {
    let slot = flash
        .read(active_slot(flash, WORKSPACE_WORDS).ok()?)
        .unwrap();
    Some(&slot[..Model::from_bytes(slot).unwrap().size()])
}

impl MockFlash {
    fn change(&mut self, offset: u32, wanted: &[u8]) -> Result<(), NorFlashErrorKind> {
        let number = self.operations;
        self.operations += 1;
        let (tear, result) = match self.cut {
            Some((at, tear)) if number == at => (tear, Err(NorFlashErrorKind::Other)),
            Some((at, _)) if number > at => return Err(NorFlashErrorKind::Other),
            _ => (Tear::Everything, Ok(())),
        };
        for (i, (byte, new)) in self.bytes[offset as usize..]
            .iter_mut()
            .zip(wanted)
            .enumerate()
        {
            let changed = match (tear, i < wanted.len() / 2) {
                (Tear::Everything, _) | (Tear::FirstHalf, true) | (Tear::SecondHalf, false) => 0xFF,
                (Tear::SomeBits, _) => 0x55,
                _ => 0,
            };
            *byte = *byte & !changed | new & changed;
        }
        result
    }
}

impl AsRef<[u8]> for MockFlash {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl ErrorType for MockFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for MockFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, _: u32, _: &mut [u8]) -> Result<(), Self::Error> {
        unreachable!("models are read in place")
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl NorFlash for MockFlash {
    const WRITE_SIZE: usize = 16;
    const ERASE_SIZE: usize = 512;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to).unwrap();
        self.change(from, &vec![0xFF; (to - from) as usize])
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len()).unwrap();
        let place = &self.bytes[offset as usize..][..bytes.len()];
        assert!(
            place.iter().all(|&byte| byte == 0xFF),
            "{offset} is not erased"
        );
        self.change(offset, bytes)
    }
}
