//! Finds the rows of a word's vector.

use super::{Vocabulary, bucket_of};

impl Vocabulary<'_> {
    pub(crate) const fn rows(&self) -> usize {
        self.fingerprints.len() / 2
    }

    pub(crate) fn is_valid(&self) -> bool {
        let (starts, spare) = self.buckets.as_chunks();
        spare.is_empty()
            && (2..=65_537).contains(&starts.len())
            && starts.is_sorted_by_key(|start| u16::from_le_bytes(*start))
            && starts
                .last()
                .map(|end| 2 * usize::from(u16::from_le_bytes(*end)))
                == Some(self.fingerprints.len())
    }

    #[inline(never)]
    pub(crate) fn row(&self, hash: u32) -> Option<usize> {
        let starts = self.buckets.as_chunks().0;
        let bucket = bucket_of(hash, starts.len().wrapping_sub(1));
        let end = usize::from(u16::from_le_bytes(*starts.get(bucket + 1)?));
        let start = usize::from(u16::from_le_bytes(*starts.get(bucket)?));
        let mut rest = self.fingerprints.as_chunks().0.get(start..end)?.iter();
        rest.find(|&&own| u16::from_le_bytes(own) == hash as u16)?;
        Some(end - rest.len() - 1)
    }
}
