//! Text in the caller's buffer, as `snprintf` leaves it.

use core::ffi::c_char;
use core::fmt;

use hcnn::conversation::Text;

use crate::pointers::{check, output};
use crate::status::Failure;

/// Takes as many whole characters as fit before a NUL, and counts the bytes of them all.
pub struct Buffer {
    start: *mut u8,
    capacity: usize,
    written: usize,
    whole: usize,
}

impl Buffer {
    /// `start` must have room for `capacity` bytes for as long as the result lives.
    pub unsafe fn new(start: *mut c_char, capacity: usize) -> Result<Self, Failure> {
        if capacity != 0 {
            check(start)?;
        }
        Ok(Self {
            start: start.cast(),
            capacity,
            written: 0,
            whole: 0,
        })
    }

    fn push(&mut self, piece: &str) {
        if self.written == self.whole {
            let room = self.capacity.saturating_sub(self.written + 1);
            let mut end = piece.len().min(room);
            while !piece.is_char_boundary(end) {
                end -= 1;
            }
            let place = self.start.wrapping_add(self.written);
            // SAFETY: `end` is 0, or `written + end` is less than `capacity`.
            unsafe { place.copy_from_nonoverlapping(piece.as_ptr(), end) };
            self.written += end;
        }
        self.whole = self.whole.saturating_add(piece.len());
    }

    /// Writes the NUL, and sets `*length` to that of the whole text.
    pub unsafe fn end(self, length: *mut usize) -> Result<(), Failure> {
        if self.capacity != 0 {
            // SAFETY: `written` is less than `capacity`.
            unsafe { self.start.add(self.written).write(0) };
        }
        // SAFETY: the crate's contract.
        unsafe { output(length) }?.write(self.whole);
        Ok(())
    }
}

impl fmt::Write for Buffer {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.push(piece);
        Ok(())
    }
}

pub unsafe fn write(
    text: Text<'_>,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Result<(), Failure> {
    // SAFETY: the crate's contract.
    unsafe {
        let mut buffer = Buffer::new(buffer, capacity)?;
        text.for_each(|piece| buffer.push(piece));
        buffer.end(length)
    }
}
