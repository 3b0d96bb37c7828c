//! Holds a short question's rows back, so that they cost nothing if the network is not asked.

use crate::memory::Memory;

const CAPACITY: usize = 32;

/// The most last words that a question has.
const LAST_WORDS: usize = 2;

/// Rows that the word convolution has not seen.
pub(super) struct Pending<'e> {
    rows: &'e mut [u16],
    count: u8,
    /// How many more are of the last words.
    last: u8,
}

impl<'e> Pending<'e> {
    pub(super) fn new(memory: &mut Memory<'e>) -> Self {
        Self {
            rows: memory.take(CAPACITY / 2),
            count: 0,
            last: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.count, self.last) = (0, 0);
    }

    pub(super) fn forget_last(&mut self) {
        self.last = 0;
    }

    /// Adds a row, and returns whether the rows must now be taken.
    #[inline(always)]
    pub(super) fn push(&mut self, row: u16, is_last: bool) -> bool {
        self.last *= u8::from(is_last);
        if let Some(place) = self.rows.get_mut(usize::from(self.count + self.last)) {
            *place = row;
            *(if is_last {
                &mut self.last
            } else {
                &mut self.count
            }) += 1;
        }
        usize::from(self.count) >= CAPACITY - LAST_WORDS
    }

    /// Empties it, and gives the rows of the other words and of the last ones.
    pub(super) fn take(&mut self) -> (&[u16], &[u16]) {
        let (count, last) = (usize::from(self.count), usize::from(self.last));
        self.clear();
        let rows = self.rows.get(..count + last).unwrap_or_default();
        rows.split_at_checked(count).unwrap_or_default()
    }
}
