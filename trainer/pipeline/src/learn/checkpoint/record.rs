//! Named arrays: all that a checkpoint knows of the content, or of what a scorer learnt.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    floats: BTreeMap<String, Vec<f32>>,
    integers: BTreeMap<String, Vec<usize>>,
    texts: BTreeMap<String, Vec<String>>,
}

impl Record {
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
