//! NOR flash that can lose power in the middle of any write or erase.

use hcnn::Model;
use hcnn::update::{Flash, FlashError, Slot, active_slot, read_model};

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

impl Tear {
    /// Changes `bytes` to `wanted` in the operation with this `number`, as far as the `cut` allows.
    pub fn apply(
        cut: Option<(usize, Self)>,
        number: usize,
        bytes: &mut [u8],
        wanted: &[u8],
    ) -> Result<(), FlashError> {
        let (tear, result) = match cut {
            Some((at, tear)) if number == at => (tear, Err(FlashError)),
            Some((at, _)) if number > at => return Err(FlashError),
            _ => (Tear::Everything, Ok(())),
        };
        for (i, (byte, new)) in bytes.iter_mut().zip(wanted).enumerate() {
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

/// Each slot's pages, of which the last repeats, and the bytes that are written at once.
#[derive(Clone, Copy, Debug)]
pub struct Layout(pub [&'static [u32]; 2], pub u32);

pub const EVEN: Layout = Layout([&[512], &[512]], 16);
/// As on an STM32F4, the first slot starts with small pages. The second is a single large one.
pub const MIXED: Layout = Layout([&[256, 256, 256, 256, 1024, 2048], &[SLOT_SIZE as u32]], 4);
/// With the writes of an STM32H7.
pub const WIDE: Layout = Layout(MIXED.0, 32);

#[derive(Clone)]
pub struct MockFlash {
    bytes: Vec<u8>,
    /// With ECC, even an `FF` may be written only once.
    is_written: Vec<bool>,
    layout: Layout,
    /// Writes and erases so far.
    pub operations: usize,
    /// The operation at which the power fails.
    pub cut: Option<(usize, Tear)>,
}

/// A device with `model` in `slot`, and zeros, which must be erased first, everywhere else.
pub fn flash_with(model: &[u8], slot: Slot, layout: Layout) -> MockFlash {
    let mut bytes = vec![0; 2 * SLOT_SIZE];
    bytes[slot as usize * SLOT_SIZE..][..model.len()].copy_from_slice(model);
    MockFlash {
        is_written: vec![true; bytes.len()],
        bytes,
        layout,
        operations: 0,
        cut: None,
    }
}

/// The blob that the device would run after a reset.
pub fn running(flash: &impl Flash) -> Option<&[u8]> {
    let slot = read_model(flash, active_slot(flash, WORKSPACE_WORDS).ok()?).unwrap();
    Some(&slot[..Model::from_bytes(slot).unwrap().size()])
}

impl MockFlash {
    fn change(&mut self, offset: usize, wanted: &[u8]) -> Result<(), FlashError> {
        let number = self.operations;
        self.operations += 1;
        Tear::apply(self.cut, number, &mut self.bytes[offset..], wanted)
    }
}

impl Flash for MockFlash {
    fn has_second_slot(&self) -> bool {
        true
    }

    fn slot_size(&self) -> u32 {
        SLOT_SIZE as u32
    }

    fn page_size(&self) -> u32 {
        unreachable!("each page has its own")
    }

    fn page_size_at(&self, slot: Slot, offset: u32) -> u32 {
        let pages = self.layout.0[slot as usize];
        let mut start = 0;
        for &size in pages.iter().chain(pages.last().into_iter().cycle()) {
            if start == offset {
                return size;
            }
            start += size;
            assert!(start <= offset, "no page starts at {offset}");
        }
        unreachable!("a slot has a page")
    }

    fn write_size(&self) -> u32 {
        self.layout.1
    }

    fn cause(&self) -> &str {
        self.cut.map_or("", |_| "the supply is too low")
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        Ok(&self.bytes[slot as usize * SLOT_SIZE..][..SLOT_SIZE])
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        let size = self.page_size_at(slot, offset) as usize;
        assert!(offset as usize + size <= SLOT_SIZE);
        let start = slot as usize * SLOT_SIZE + offset as usize;
        self.change(start, &vec![0xFF; size])?;
        self.is_written[start..][..size].fill(false);
        Ok(())
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        let unit = self.layout.1.max(16) as usize;
        assert_eq!([offset as usize % unit, bytes.len() % unit], [0, 0]);
        assert!(offset as usize + bytes.len() <= SLOT_SIZE);
        let start = slot as usize * SLOT_SIZE + offset as usize;
        let is_written = &mut self.is_written[start..][..bytes.len()];
        assert!(!is_written.contains(&true), "{offset} is not erased");
        is_written.fill(true);
        self.change(start, bytes)
    }
}
