//! What a board's `memory.x` says about its model region, workspace and stack.
#![no_std]
#![deny(missing_docs)]

mod flash;
mod log;
mod ram;
#[cfg(feature = "cortex-m-reset")]
mod reset;

use core::ptr;

pub use flash::{Cause, ModelFlash, Programmer, in_blocks};
pub use log::{LogRegion, log_in_ram};
pub use ram::{Workspace, fill_input, take_input, wait_for_input};

// Only addresses: nothing is read or written through these.
unsafe extern "C" {
    static _model_start: [u8; 0];
    static _model_end: [u8; 0];
    static _input_start: [u8; 0];
    static _workspace_start: [u8; 0];
    static _workspace_end: [u8; 0];
    static _stack_end: [u8; 0];
}

const PAINT: u32 = 0xCCCC_CCCC;
const PAINTED_BYTES: usize = 16 * 1024;

/// The memory from a symbol on. A pointer made from the static itself would promise the compiler that
/// the bytes never change, and that there are no more of them than its type has.
#[inline(always)]
fn memory_at(symbol: *const [u8; 0]) -> *mut u8 {
    ptr::with_exposed_provenance_mut(core::hint::black_box(symbol.addr()))
}

/// The flash set aside for models. It may be read whenever it is not being programmed.
pub fn model_region() -> *mut [u8] {
    let (start, end) = (&raw const _model_start, &raw const _model_end);
    ptr::slice_from_raw_parts_mut(memory_at(start), end.addr() - start.addr())
}

/// The hooks that the example boards have. A product implements [`kiosk::Board`] itself.
pub struct Hooks<T, U, L> {
    /// Whether the button was held, or the jumper fitted, at start-up.
    pub is_in_maintenance: bool,
    /// Reads a counter that runs freely.
    pub ticks: T,
    /// Gives the seconds since start-up, on a board that keeps the time.
    pub uptime: U,
    /// Gives the place for the log of misses, on a board that keeps one.
    pub log: L,
}

impl<T, U, L> kiosk::Board for Hooks<T, U, L>
where
    T: FnMut() -> u32,
    U: FnMut() -> Option<kiosk::Uptime>,
    L: FnMut() -> Option<&'static dyn kiosk::LogFlash>,
{
    fn is_in_maintenance(&mut self) -> bool {
        self.is_in_maintenance
    }

    fn uptime(&mut self) -> Option<kiosk::Uptime> {
        (self.uptime)()
    }

    fn log_flash(&mut self) -> Option<&'static dyn kiosk::LogFlash> {
        (self.log)()
    }

    fn ticks(&mut self) -> u32 {
        (self.ticks)()
    }

    fn stack_used_by(&mut self, work: &mut dyn FnMut(&mut Self)) -> usize {
        stack_used_by(&mut || work(self))
    }
}

/// Runs `work` and returns the bytes of stack that it used, by how much paint it overwrote.
/// Interrupts wait meanwhile.
pub fn stack_used_by(work: &mut dyn FnMut()) -> usize {
    critical_section::with(|_| paint_and_run(work))
}

#[inline(never)]
fn paint_and_run(work: &mut dyn FnMut()) -> usize {
    let marker = 0u32;
    let top = (&raw const marker).addr();
    let bottom = memory_at(&raw const _stack_end).cast::<u32>();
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
