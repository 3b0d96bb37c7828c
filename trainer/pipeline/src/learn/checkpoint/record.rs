//! Named arrays: all that a checkpoint knows of the content, or of what a scorer learnt.

use std::collections::BTreeMap;

use ciborium::Value;
use serde::{Deserialize, Serialize};

use crate::blob::index::Posting;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArrayRecord {
    floats: BTreeMap<String, Vec<f32>>,
    integers: BTreeMap<String, Vec<usize>>,
    texts: BTreeMap<String, Vec<String>>,
    /// CBOR's byte strings, where an array of numbers would take twice the room.
    #[serde(default)]
    bytes: BTreeMap<String, Value>,
}

impl ArrayRecord {
    pub(crate) fn with_floats(mut self, name: &str, floats: &[f32]) -> Self {
        self.floats.insert(name.into(), floats.into());
        self
    }

    pub(crate) fn with_integers(
        mut self,
        name: &str,
        integers: impl IntoIterator<Item = usize>,
    ) -> Self {
        (self.integers).insert(name.into(), integers.into_iter().collect());
        self
    }

    pub(crate) fn with_texts(mut self, name: &str, texts: Vec<String>) -> Self {
        self.texts.insert(name.into(), texts);
        self
    }

    /// Keeps a signed byte of each number, and among the floats each row's scale.
    pub(crate) fn with_rounded(mut self, name: &str, rows: &[f32], columns: usize) -> Self {
        let scale = |row: &[f32]| row.iter().fold(1e-12, |most, x| x.abs().max(most)) / 127.0;
        let scales = Vec::from_iter(rows.chunks(columns).map(scale));
        let codes =
            (rows.iter().enumerate()).map(|(i, x)| (x / scales[i / columns]).round() as i8 as u8);
        self.bytes
            .insert(name.into(), Value::Bytes(codes.collect()));
        self.with_floats(name, &scales)
    }

    /// What [`Self::with_rounded`] kept, if it has this size.
    pub(crate) fn rounded(&self, name: &str, rows: usize, columns: usize) -> Option<Vec<f32>> {
        let (codes, scales) = (self.bytes.get(name)?.as_bytes()?, self.floats(name, rows)?);
        let number = |(i, &code): (usize, &u8)| f32::from(code as i8) * scales[i / columns];
        (codes.len() == rows * columns).then(|| codes.iter().enumerate().map(number).collect())
    }

    /// Keeps each posting's hash, its answer, and the high half of its weight.
    pub(crate) fn with_postings(mut self, name: &str, postings: &[Posting]) -> Self {
        let bytes = postings.iter().flat_map(|own| {
            let weight = u64::from(own.weight.to_bits().wrapping_add(1 << 15) >> 16);
            (u64::from(own.hash) | u64::from(own.answer) << 32 | weight << 48).to_le_bytes()
        });
        self.bytes
            .insert(name.into(), Value::Bytes(bytes.collect()));
        self
    }

    /// What [`Self::with_postings`] kept, if it is for this many answers.
    pub(crate) fn postings(&self, name: &str, answers: usize) -> Option<Vec<Posting>> {
        let each = self
            .bytes
            .get(name)?
            .as_bytes()?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| {
                let bits = u64::from_le_bytes(bytes);
                let answer = (bits >> 32) as u16;
                let weight = f32::from_bits((bits >> 48 << 16) as u32);
                (usize::from(answer) < answers && weight.is_finite()).then_some(Posting {
                    hash: bits as u32,
                    answer,
                    weight,
                })
            });
        each.collect()
    }

    /// The array, if it has this length.
    pub(crate) fn floats(&self, name: &str, length: usize) -> Option<&[f32]> {
        Some(self.floats.get(name).filter(|f| f.len() == length)?)
    }

    pub(crate) fn integers(&self, name: &str) -> Option<&[usize]> {
        Some(self.integers.get(name)?)
    }

    /// A single number, which is at most what a blob can state.
    pub(crate) fn size(&self, name: &str) -> Option<usize> {
        (self.integers(name)?.first().copied()).filter(|&size| size <= u16::MAX.into())
    }

    /// A table's keys, of which there are from one to as many as a blob holds.
    pub(crate) fn hashes(&self, name: &str) -> Option<Vec<u32>> {
        let hashes = self
            .integers(name)
            .filter(|all| (1..=u16::MAX.into()).contains(&all.len()))?;
        hashes.iter().map(|&hash| hash.try_into().ok()).collect()
    }

    pub(crate) fn texts(&self, name: &str) -> Option<Vec<String>> {
        self.texts.get(name).cloned()
    }
}
