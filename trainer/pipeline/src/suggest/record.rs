//! What was asked and offered, which a sheet cannot show once its rows are deleted.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::names::Name;
use crate::read::{ReadOptions, Source};
use crate::{Error, Result};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub answers: Vec<Entry>,
    /// The groups of answers that have had their questions to decline.
    pub groups: BTreeSet<usize>,
    /// The phrasing of every question that the sheet has held.
    pub offered: BTreeSet<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub name: Name,
    /// The answer's text when it was last asked about.
    pub asked: Option<String>,
}

impl Record {
    pub(super) fn read(source: &Source) -> Result<Self> {
        serde_json::from_str(&source.text(&ReadOptions::default())?).map_err(|error| {
            Error::Input(format!(
                "{}: this is not the record that `trainer suggest` wrote; restore it, or delete \
                 it and accept that deleted suggestions may come back",
                source.place(error.line())
            ))
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("it holds only texts and numbers")
    }
}
