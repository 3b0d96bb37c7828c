//! The updater, over a flash driver that may return anything.
#![no_std]
#![no_main]

use core::hint::black_box;

use hcnn::update::{Flash, FlashError, Slot, Updater, active_slot};
use link_check as _;

struct AnyFlash;

impl Flash for AnyFlash {
    fn has_second_slot(&self) -> bool {
        black_box(true)
    }

    fn slot_size(&self) -> u32 {
        black_box(0)
    }

    fn page_size(&self) -> u32 {
        black_box(0)
    }

    fn page_size_at(&self, _: Slot, _: u32) -> u32 {
        black_box(0)
    }

    fn write_size(&self) -> u32 {
        black_box(0)
    }

    fn cause(&self) -> &str {
        black_box("")
    }

    fn read(&self, _: Slot) -> Result<&[u8], FlashError> {
        black_box(Ok(&[]))
    }

    fn erase(&mut self, _: Slot, _: u32) -> Result<(), FlashError> {
        black_box(Ok(()))
    }

    fn write(&mut self, _: Slot, _: u32, _: &[u8]) -> Result<(), FlashError> {
        black_box(Ok(()))
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    _ = black_box(active_slot(&AnyFlash, black_box(0)));
    black_box(&mut Updater::new(0)).receive(
        black_box(0),
        &mut AnyFlash,
        |candidate| black_box((candidate, true)).1,
        |byte| _ = black_box(byte),
    );
}
