//! What a board's `memory.x` says about its model region, workspace and stack.
#![no_std]
#![deny(missing_docs)]

mod flash;

use core::{ptr, slice};

pub use flash::{ModelFlash, Programmer};

unsafe extern "C" {
    static _model_start: u8;
    static _model_end: u8;
    static mut _workspace_start: u32;
    static _workspace_end: u32;
    static mut _stack_end: u32;
}

const PAINT: u32 = 0xCCCC_CCCC;
const PAINTED_BYTES: usize = 16 * 1024;

/// The flash set aside for models. It may be read whenever it is not being programmed.
pub fn model_region() -> *const [u8] {
    let (start, end) = (&raw const _model_start, &raw const _model_end);
    ptr::slice_from_raw_parts(start, end.addr() - start.addr())
}

/// The RAM set aside for the engine.
///
/// # Safety
///
/// Call it only once.
pub unsafe fn take_workspace() -> &'static mut [u32] {
    let (start, end) = (&raw mut _workspace_start, &raw const _workspace_end);
    let words = (end.addr() - start.addr()) / 4;
    // SAFETY: the linker puts nothing else in the region, and the caller takes it only once.
    unsafe {
        start.write_bytes(0, words);
        slice::from_raw_parts_mut(start, words)
    }
}

/// Runs `work` and returns the bytes of stack that it used, by how much paint it overwrote.
///
/// # Safety
///
/// No interrupt may run meanwhile.
#[inline(never)]
pub unsafe fn stack_used_by(work: &mut dyn FnMut()) -> usize {
    let marker = 0u32;
    let top = (&raw const marker).addr();
    let bottom = &raw mut _stack_end;
    let bottom = bottom.with_addr(bottom.addr().max(top - PAINTED_BYTES));
    let mut word = bottom;
    // The margin spares the rest of this function's frame.
    while word.addr() < top - 64 {
        // SAFETY: nothing lives between the stack's end and the current frame.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
    work();
    word = bottom;
    // SAFETY: the address is inside the stack, and was painted or written since.
    while word.addr() < top && unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    top - word.addr()
}
