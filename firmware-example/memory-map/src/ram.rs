//! The RAM that the engine and the UART's input share. Input gets whatever the running model does
//! not need, so even a chip with 16 KiB can hold a pasted page.

use core::cell::UnsafeCell;
use core::slice;

use critical_section::Mutex;
use kiosk::{Overrun, Ring};

use crate::{_input_start, _workspace_end, _workspace_start, memory_at};

struct Input {
    ring: Ring,
    /// The bytes of the workspace region that are not lent to the engine.
    spare: usize,
}

static INPUT: Mutex<UnsafeCell<Input>> = Mutex::new(UnsafeCell::new(Input {
    ring: Ring::new(),
    spare: 0,
}));

/// # Safety
///
/// `work` must not lead here again.
#[inline(always)]
unsafe fn with_input<T>(work: impl FnOnce(&mut Input, &mut [u8]) -> T) -> T {
    critical_section::with(|section| {
        let start = memory_at(&raw const _input_start);
        let own = (&raw const _workspace_start).addr() - start.addr();
        // SAFETY: interrupts are off, so this is the only borrow, and the engine has none of `spare`.
        unsafe {
            let input = &mut *INPUT.borrow(section).get();
            let storage = slice::from_raw_parts_mut(start, own + input.spare);
            work(input, storage)
        }
    })
}

/// For the UART's interrupt: stores what `receive` gives, until it has no more. Returns false if
/// the ring filled up first. The interrupt must then be masked until a byte has been taken.
///
/// # Safety
///
/// `receive` must not call this module.
pub unsafe fn fill_input(receive: impl FnMut() -> Option<Result<u8, Overrun>>) -> bool {
    // SAFETY: the caller's promise.
    unsafe { with_input(|input, storage| input.ring.fill(storage, receive)) }
}

/// The oldest byte that [`fill_input`] stored.
pub fn take_input() -> Option<Result<u8, Overrun>> {
    // SAFETY: the ring calls nothing.
    unsafe { with_input(|input, storage| input.ring.take(storage)) }
}

/// As [`take_input`], but until there is a byte it calls `sleep`. `unmask` turns the UART's
/// interrupt on again.
#[inline(always)]
pub fn wait_for_input(unmask: impl Fn(), sleep: impl Fn()) -> Result<u8, Overrun> {
    loop {
        // A byte that comes between the look and the sleep still ends the sleep.
        let taken = critical_section::with(|_| {
            unmask();
            take_input().ok_or_else(&sleep)
        });
        if let Ok(received) = taken {
            return received;
        }
    }
}

/// The workspace region.
pub struct Workspace(());

impl Workspace {
    /// Takes the region, and clears it and the input's.
    ///
    /// # Safety
    ///
    /// Call it only once, and before anything else in this module.
    pub unsafe fn take() -> Self {
        let start = memory_at(&raw const _input_start).cast::<u32>();
        let words = ((&raw const _workspace_end).addr() - start.addr()) / 4;
        // SAFETY: the linker puts nothing else in the regions.
        unsafe { start.write_bytes(0, words) };
        Self(())
    }
}

impl kiosk::Workspace for Workspace {
    fn words(&mut self) -> usize {
        ((&raw const _workspace_end).addr() - (&raw const _workspace_start).addr()) / 4
    }

    fn lend(&mut self, words: usize) -> &mut [u32] {
        let words = words.min(self.words());
        let spare = 4 * (self.words() - words);
        let start = memory_at(&raw const _workspace_start).wrapping_add(spare);
        // SAFETY: the ring calls nothing. It now ends at `start`, and `&mut self` has ended the
        // last loan.
        unsafe {
            with_input(|input, storage| {
                (input.ring).resize(storage.len(), storage.len() - input.spare + spare);
                input.spare = spare;
            });
            slice::from_raw_parts_mut(start.cast(), words)
        }
    }
}
