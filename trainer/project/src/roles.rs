//! What each file is to the project.

use anyhow::Result;
use hcnn_pipeline::edit::Sheet;
use hcnn_pipeline::read::{Holds, ReadOptions, Source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Questions,
    Passages,
    Table,
    Synonyms,
    Suggested,
    Tests,
}

impl Role {
    /// Where `trainer.toml` names such files.
    pub fn key(self) -> &'static str {
        match self {
            Self::Questions => "data",
            Self::Passages => "passages",
            Self::Table => "tables",
            Self::Synonyms => "synonyms",
            Self::Suggested => "suggested",
            Self::Tests => "tests",
        }
    }

    pub fn holds(self) -> Holds {
        match self {
            Self::Questions | Self::Suggested | Self::Tests => Holds::Questions,
            Self::Table => Holds::Table,
            Self::Synonyms => Holds::Synonyms,
            Self::Passages => Holds::Unknown,
        }
    }

    /// How to read such files.
    pub fn options(self, shared: &ReadOptions) -> ReadOptions {
        let mut options = shared.clone();
        match self {
            // `trainer suggest` writes these, so what the keeper's own files share does not apply.
            Self::Suggested => options = options.only_own(),
            Self::Tests => options.fold = None,
            _ => {}
        }
        options
    }

    /// `None` if `source` cannot be edited.
    pub fn open(self, source: &Source, shared: &ReadOptions) -> Result<Option<Sheet>> {
        if self == Self::Passages {
            return Ok(None);
        }
        Ok(Sheet::open(source, &self.options(shared), self.holds())?)
    }
}
