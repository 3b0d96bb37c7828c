//! Lays out the table that finds a word's row.

use hcnn::format::{Precision, VectorTable, Vocabulary, bucket_of};
use hcnn::text::Spelling;

use super::quantise::PackedDense;

const ROWS_PER_BUCKET: usize = 4;

/// The arrays of a [`Vocabulary`].
#[derive(Clone, Debug)]
pub struct PackedVocabulary {
    /// The position, among the hashes, of each row.
    pub order: Vec<usize>,
    buckets: Vec<u8>,
    fingerprints: Vec<u8>,
}

impl PackedVocabulary {
    /// Of two hashes that the table cannot tell apart, core finds the first.
    pub fn new(hashes: &[u32]) -> Self {
        let count = (hashes.len() / ROWS_PER_BUCKET).max(1);
        let bucket = |&position: &usize| bucket_of(hashes[position], count);
        let mut order: Vec<usize> = (0..hashes.len()).collect();
        order.sort_by_key(bucket);
        let starts = (0..=count).map(|next| order.partition_point(|row| bucket(row) < next) as u16);
        let buckets: Vec<u8> = starts.flat_map(u16::to_le_bytes).collect();
        let fingerprints: Vec<u8> = order
            .iter()
            .flat_map(|&i| (hashes[i] as u16).to_le_bytes())
            .collect();
        Self {
            order,
            buckets,
            fingerprints,
        }
    }

    /// The table as a section holds it.
    pub fn view(&self, spelling: Spelling) -> Vocabulary<'_> {
        Vocabulary {
            spelling,
            buckets: &self.buckets,
            fingerprints: &self.fingerprints,
        }
    }
}

/// The arrays of a [`VectorTable`].
pub struct PackedTable(PackedVocabulary, PackedDense);

impl PackedTable {
    /// Packs a row of `d` of the `vectors` for each of `hashes`.
    pub fn new(hashes: &[u32], vectors: &[f32], d: usize, precision: Precision) -> Self {
        let vocabulary = PackedVocabulary::new(hashes);
        let rows = vocabulary.order.iter().map(|&row| &vectors[row * d..][..d]);
        let vectors = PackedDense::new(&rows.collect::<Vec<_>>().concat(), d, &[], precision);
        Self(vocabulary, vectors)
    }

    /// The table as a section holds it.
    pub fn view(&self) -> VectorTable<'_> {
        VectorTable {
            vocabulary: self.0.view(Spelling::Whole),
            vectors: self.1.view(),
        }
    }
}
