//! The memory beyond the module's own: what is kept for good, and after that one call's input.

use core::arch::wasm32::{memory_grow, memory_size};
use core::{ptr, slice};

const PAGE: usize = 64 * 1024;

/// Enough for anything that is kept.
const ALIGNMENT: usize = 16;

pub struct Memory {
    /// Where the input starts. Zero until something is reserved.
    start: usize,
    length: usize,
}

impl Memory {
    pub const fn new() -> Self {
        Self {
            start: 0,
            length: 0,
        }
    }

    /// Makes room for the next input, in place of the last.
    pub fn reserve(&mut self, length: usize) -> Option<*mut u8> {
        if self.start == 0 {
            self.start = memory_size::<0>() * PAGE;
        }
        self.length = 0;
        let end = self.start.checked_add(length)?;
        isize::try_from(end).ok()?;
        let lacking = end.div_ceil(PAGE).saturating_sub(memory_size::<0>());
        if lacking > 0 && memory_grow::<0>(lacking) == usize::MAX {
            return None;
        }
        self.length = length;
        Some(ptr::with_exposed_provenance_mut(self.start))
    }

    pub fn input(&self) -> &[u8] {
        self.reserved()
    }

    /// Keeps the input for good.
    pub fn keep_input(&mut self) -> &'static [u8] {
        let input = self.reserved();
        self.pass();
        input
    }

    pub fn keep<T>(&mut self, value: T) -> Option<&'static T> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let place = self.reserve(size_of::<T>())?.cast::<T>();
        self.pass();
        // SAFETY: the place is aligned, large enough, and never reserved again.
        unsafe {
            place.write(value);
            Some(&*place)
        }
    }

    pub fn keep_words(&mut self, count: usize) -> Option<&'static mut [u32]> {
        let place = self.reserve(count.checked_mul(size_of::<u32>())?)?;
        self.pass();
        // SAFETY: as in `keep`, and all of WebAssembly's memory is initialised.
        Some(unsafe { slice::from_raw_parts_mut(place.cast(), count) })
    }

    fn reserved<'a>(&self) -> &'a [u8] {
        if self.length == 0 {
            return &[];
        }
        // SAFETY: `reserve` made these bytes. Callers borrow `self`, or pass them for good.
        unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(self.start), self.length) }
    }

    /// Moves beyond what was reserved.
    fn pass(&mut self) {
        self.start = (self.start + self.length).next_multiple_of(ALIGNMENT);
        self.length = 0;
    }
}
