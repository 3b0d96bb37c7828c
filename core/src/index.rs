//! Looks features up in the index and adds their weights to the answers' sums.

use crate::format::{Index, bucket_of, in_range};

/// The entries of one bucket that remain to be read.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    bytes: &'a [u8],
    fingerprint: u16,
    posting_bytes: usize,
}

impl<'a> Iterator for Entries<'a> {
    /// The postings of the feature's next entry.
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        loop {
            let (head, rest) = self.bytes.split_first_chunk()?;
            let head = u16::from_le_bytes(*head);
            let length = (usize::from(head & 15) + 1) * self.posting_bytes;
            let (postings, rest) = rest.split_at_checked(length)?;
            self.bytes = rest;
            if head >= self.fingerprint {
                return (head ^ self.fingerprint < 16).then_some(postings);
            }
        }
    }
}

impl<'a> Index<'a> {
    /// Postings are not checked here: one that is cut short or names no answer adds nothing.
    pub(crate) fn is_valid(&self) -> bool {
        let (starts, spare) = self.buckets.as_chunks();
        in_range(self.scale)
            && (self.answer_bits <= Self::NARROW || self.answer_bits == Self::WIDE)
            && spare.is_empty()
            && (2..=65_537).contains(&starts.len())
            && starts.is_sorted_by_key(|start| u32::from_le_bytes(*start))
            && starts.last().map(|end| u32::from_le_bytes(*end) as usize)
                == Some(self.entries.len())
    }

    #[inline(always)]
    pub(crate) fn find(&self, hash: u32) -> Entries<'a> {
        let starts = self.buckets.as_chunks().0;
        let bucket = bucket_of(hash, starts.len().wrapping_sub(1));
        let bytes = starts
            .get(bucket..)
            .and_then(<[_]>::first_chunk)
            .and_then(|&[start, end]| {
                self.entries
                    .get(u32::from_le_bytes(start) as usize..u32::from_le_bytes(end) as usize)
            });
        Entries {
            bytes: bytes.unwrap_or_default(),
            fingerprint: Self::fingerprint(hash),
            posting_bytes: self.posting_bytes(),
        }
    }

    /// Adds a feature's weights to `sums`, and returns whether it has any.
    #[inline(never)]
    pub(crate) fn add(&self, hash: u32, sums: &mut [i32]) -> bool {
        let mut add = |answer: usize, weight: i32| {
            if let Some(sum) = sums.get_mut(answer) {
                *sum = sum.saturating_add(weight);
            }
        };
        // Naming each width as a constant takes a multiplication out of the bucket's scan.
        let (entries, mut found) = (self.find(hash), false);
        if self.answer_bits == Self::WIDE {
            for postings in (Entries {
                posting_bytes: 3,
                ..entries
            }) {
                found = true;
                for &[low, high, weight] in postings.as_chunks().0 {
                    add(
                        u16::from_le_bytes([low, high]).into(),
                        (weight as i8).into(),
                    );
                }
            }
        } else {
            let bits = self.answer_bits & 15;
            for postings in (Entries {
                posting_bytes: 2,
                ..entries
            }) {
                found = true;
                for &posting in postings.as_chunks().0 {
                    let posting = i32::from(i16::from_le_bytes(posting));
                    add((posting & ((1 << bits) - 1)) as usize, posting >> bits);
                }
            }
        }
        found
    }
}
