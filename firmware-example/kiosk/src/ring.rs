//! Holds what a UART's interrupt has received until the kiosk reads it.

use crate::Overrun;

/// A UART reports an overrun at once, though the gap comes after the bytes that it still holds.
const UART_BYTES: usize = 8;

/// A queue of bytes that knows where some were lost. Each call is given the same storage, except
/// after [`resize`](Self::resize).
#[derive(Default)]
pub struct Ring {
    start: usize,
    length: usize,
    /// From the front, the bytes before the first gap and before the end of the last.
    sound: usize,
    doubtful: usize,
    has_warned: bool,
}

impl Ring {
    /// An empty one.
    pub const fn new() -> Self {
        Self {
            start: 0,
            length: 0,
            sound: 0,
            doubtful: 0,
            has_warned: false,
        }
    }

    /// Adds what `receive` gives, until it has no more. Returns false if the ring filled up first.
    pub fn fill(
        &mut self,
        storage: &mut [u8],
        mut receive: impl FnMut() -> Option<Result<u8, Overrun>>,
    ) -> bool {
        while self.length < storage.len() {
            match receive() {
                None => return true,
                Some(Err(Overrun)) => self.note_gap(),
                Some(Ok(byte)) => {
                    let end = self.start + self.length;
                    if let Some(place) = storage.get_mut(wrapped(end, storage.len())) {
                        *place = byte;
                    }
                    self.length += 1;
                }
            }
        }
        false
    }

    /// The oldest byte. An error precedes each one that is near a gap, so that the lines which
    /// arrived whole before it are still answered, and no damaged line is.
    pub fn take(&mut self, storage: &[u8]) -> Option<Result<u8, Overrun>> {
        let &byte = storage.get(self.start).filter(|_| self.length > 0)?;
        self.has_warned = !self.has_warned && self.sound == 0 && self.doubtful > 0;
        if self.has_warned {
            return Some(Err(Overrun));
        }
        self.length -= 1;
        self.sound = self.sound.saturating_sub(1);
        self.doubtful = self.doubtful.saturating_sub(1);
        // Starting again when empty lets a resize keep what arrives next.
        self.start = match self.length {
            0 => 0,
            _ => wrapped(self.start + 1, storage.len()),
        };
        Some(Ok(byte))
    }

    /// Hears that the storage grows or shrinks at its end. Bytes that would be out of place are lost.
    pub fn resize(&mut self, from: usize, to: usize) {
        if from != to && self.start + self.length > from.min(to) {
            *self = Self::new();
            self.note_gap();
        }
    }

    fn note_gap(&mut self) {
        if self.doubtful == 0 {
            self.sound = self.length;
        }
        self.doubtful = self.length + UART_BYTES;
    }
}

/// Not `%`, as a Cortex-M0 has no divider.
fn wrapped(index: usize, length: usize) -> usize {
    index.checked_sub(length).unwrap_or(index)
}
