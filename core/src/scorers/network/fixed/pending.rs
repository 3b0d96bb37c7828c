//! Holds a question's rows back, so that they cost nothing if the network is not asked.

use crate::memory::Memory;

/// The most last words that a question has.
const LAST_WORDS: usize = 2;

/// Rows that the word convolution has not seen.
pub(super) struct Pending<'e> {
    rows: &'e mut [u16],
    count: usize,
    /// Where the rows of the last words end, which follow the others.
    end: usize,
}

impl<'e> Pending<'e> {
    pub(super) fn new(rows: u8, memory: &mut Memory<'e>) -> Self {
        Self {
            rows: memory.take((usize::from(rows) + LAST_WORDS) / 2 + 1),
            count: 0,
            end: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.count, self.end) = (0, 0);
    }

    pub(super) fn forget_last(&mut self) {
        self.end = self.count;
    }

    /// Adds a row, and returns whether the rows must now be taken.
    #[inline(always)]
    pub(super) fn push(&mut self, row: u16, is_last: bool) -> bool {
        let place = if is_last { self.end } else { self.count };
        if let Some(own) = self.rows.get_mut(place) {
            (*own, self.end) = (row, place + 1);
            self.count += usize::from(!is_last);
        }
        self.count + LAST_WORDS >= self.rows.len()
    }

    /// Empties it, and gives the rows of the other words and of the last ones.
    pub(super) fn take(&mut self) -> (&[u16], &[u16]) {
        let (count, end) = (self.count, self.end);
        self.clear();
        let rows = self.rows.get(..end).unwrap_or_default();
        rows.split_at_checked(count).unwrap_or_default()
    }
}
