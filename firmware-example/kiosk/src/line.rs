//! The end of the line being typed. Older bytes move on into the engine, so a line of any length
//! fits in the same RAM.

const CAPACITY: usize = 256;

/// How much stays behind for backspace when the buffer overflows.
const KEPT: usize = 64;

pub struct Line {
    bytes: [u8; CAPACITY],
    length: usize,
    spilled: bool,
}

impl Line {
    pub fn new() -> Self {
        Self {
            bytes: [0; CAPACITY],
            length: 0,
            spilled: false,
        }
    }

    pub fn clear(&mut self) {
        (self.length, self.spilled) = (0, false);
    }

    /// The bytes that have not been spilled.
    pub fn tail(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// The line, if it is short enough to be all here.
    pub fn whole(&self) -> Option<&[u8]> {
        (!self.spilled).then(|| self.tail())
    }

    /// Appends a byte. A full buffer first hands its oldest bytes to `spill`.
    pub fn push(&mut self, byte: u8, spill: impl FnOnce(&[u8])) {
        if self.length == CAPACITY {
            // Cut between characters, so that backspace never leaves half of one.
            let cut = self.character_start(CAPACITY - KEPT);
            spill(&self.bytes[..cut]);
            // The two parts cannot overlap, which spares linking `memmove`.
            let (start, kept) = self.bytes.split_at_mut(cut);
            start
                .iter_mut()
                .zip(kept)
                .for_each(|(to, from)| *to = *from);
            (self.length, self.spilled) = (CAPACITY - cut, true);
        }
        self.bytes[self.length] = byte;
        self.length += 1;
    }

    /// Removes the last character, and returns false if none is left to remove.
    pub fn pop(&mut self) -> bool {
        let Some(last) = self.length.checked_sub(1) else {
            return false;
        };
        self.length = self.character_start(last);
        true
    }

    fn character_start(&self, index: usize) -> usize {
        let is_continuation = |index: usize| self.bytes[index] & 0xC0 == 0x80;
        let mut nearby = (index.saturating_sub(3)..=index).rev();
        nearby.find(|&i| !is_continuation(i)).unwrap_or(index)
    }
}

/// Whether a line is empty, which starts a new visitor.
pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}
