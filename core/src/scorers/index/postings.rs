//! Looks features up in the index and adds their weights to the answers' sums.

use crate::format::{Index, bucket_of, in_range};
use crate::kernels::{IS_SMALL, unroll};
use crate::parts::{HAS_NETWORK, Part};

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
            && self.scale.is_sign_positive()
            && matches!(self.answer_bits, 8..=Self::NARROW | Self::WIDE)
            && spare.is_empty()
            && (2..=65_537).contains(&starts.len())
            && starts.is_sorted_by_key(|start| u32::from_le_bytes(*start))
            && starts.last().map(|end| u32::from_le_bytes(*end) as usize)
                == Some(self.entries.len())
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> Option<&'a [u8]> {
        let starts = self.buckets.as_chunks().0;
        let bucket = bucket_of(hash, starts.len().wrapping_sub(1));
        let end = u32::from_le_bytes(*starts.get(bucket + 1)?);
        let start = u32::from_le_bytes(*starts.get(bucket)?);
        self.entries.get(start as usize..end as usize)
    }

    #[inline(always)]
    pub(crate) fn find(&self, hash: u32) -> Entries<'a> {
        Entries {
            bytes: self.bucket(hash).unwrap_or_default(),
            fingerprint: Self::fingerprint(hash),
            posting_bytes: self.posting_bytes(),
        }
    }

    /// Adds a feature's weights to `sums`, and returns whether it has any.
    #[inline(always)]
    pub(crate) fn add(&self, hash: u32, sums: &mut [i32]) -> bool {
        let has_room = HAS_NETWORK && !IS_SMALL;
        if has_room
            && self.answer_bits == 8
            && let Some(sums) = sums.first_chunk_mut()
        {
            self.add_unchecked::<256>(hash, sums)
        } else if has_room
            && self.answer_bits == 9
            && let Some(sums) = sums.first_chunk_mut()
        {
            self.add_unchecked::<512>(hash, sums)
        } else {
            self.add_checked(hash, sums)
        }
    }

    /// When there is a sum for every value of an answer's bits, no posting needs a bounds check.
    #[inline(never)]
    fn add_unchecked<const SUMS: usize>(&self, hash: u32, sums: &mut [i32; SUMS]) -> bool {
        let bits = SUMS.ilog2() as u8;
        self.add_narrow(hash, bits, sums, |sums, full| {
            unroll!(I in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                add(sums, narrow_posting(full[I], bits));
            });
        })
    }

    #[inline(never)]
    fn add_checked(&self, hash: u32, sums: &mut [i32]) -> bool {
        let bits = if Part::ManyAnswers.is_built() {
            self.answer_bits
        } else {
            8
        };
        if bits != Self::WIDE {
            let bits = bits & 15;
            return self.add_narrow(hash, bits, sums, |sums, full| {
                add_postings(sums, full, bits)
            });
        }
        let mut found = false;
        for postings in self.find(hash) {
            found = true;
            for &posting in postings.as_chunks().0 {
                add(sums, wide_posting(posting));
            }
        }
        found
    }

    /// Walks the bucket as [`Entries`] does, in fewer instructions.
    #[inline(always)]
    fn add_narrow(
        &self,
        hash: u32,
        bits: u8,
        sums: &mut [i32],
        add_full: impl Fn(&mut [i32], &[[u8; 2]; 16]),
    ) -> bool {
        let mut bucket = self.bucket(hash).unwrap_or_default().as_chunks().0;
        let (wanted, mut found) = (usize::from(Self::fingerprint(hash)), false);
        let head = |bucket: &[[u8; 2]]| {
            bucket
                .first()
                .map(|&own| usize::from(u16::from_le_bytes(own)))
        };
        let mut more = loop {
            let Some(head) = head(bucket) else {
                return false;
            };
            if head >= wanted {
                break head - wanted;
            }
            let Some(rest) = bucket.get((head & 15) + 2..) else {
                return false;
            };
            bucket = rest;
        };
        // Only a full entry can have another after it.
        while more == 15
            && let Some(([_, full @ ..], rest)) = bucket.split_first_chunk::<17>()
        {
            add_full(sums, full);
            (bucket, found, more) = (rest, true, head(rest).map_or(16, |head| head ^ wanted));
        }
        if more < 16
            && let Some(postings) = bucket.get(1..more + 2)
        {
            add_postings(sums, postings, bits);
            found = true;
        }
        found
    }
}

#[inline(always)]
fn add_postings(sums: &mut [i32], postings: &[[u8; 2]], bits: u8) {
    for &posting in postings {
        add(sums, narrow_posting(posting, bits));
    }
}

#[inline(always)]
fn add(sums: &mut [i32], (answer, weight): (usize, i32)) {
    if let Some(sum) = sums.get_mut(answer) {
        *sum = sum.wrapping_add(weight);
    }
}

/// The answer in the lowest `bits` of a two-byte posting, and its weight.
#[inline(always)]
pub(crate) fn narrow_posting(posting: [u8; 2], bits: u8) -> (usize, i32) {
    let posting = i32::from(i16::from_le_bytes(posting));
    ((posting & ((1 << bits) - 1)) as usize, posting >> bits)
}

/// The answer and the weight of a three-byte posting.
#[inline(always)]
pub(crate) fn wide_posting([low, high, weight]: [u8; 3]) -> (usize, i32) {
    (
        u16::from_le_bytes([low, high]).into(),
        (weight as i8).into(),
    )
}
