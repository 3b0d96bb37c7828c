//! What each file is to the project.

use std::path::Path;

use anyhow::Result;
use hcnn_pipeline::edit::Sheet;
use hcnn_pipeline::read::{Holds, Source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ReadOptions;
use crate::project::Project;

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
    pub fn options(self, project: &Project) -> ReadOptions {
        let mut options = project.read.clone();
        match self {
            // `trainer suggest` writes these, so what the keeper's own files share does not apply.
            Self::Suggested => options = options.only_own(),
            Self::Tests => options.fold = None,
            _ => {}
        }
        options
    }

    /// `None` if `source` cannot be edited.
    pub fn open(self, source: &Source, project: &Project) -> Result<Option<Sheet>> {
        if self == Self::Passages {
            return Ok(None);
        }
        Ok(Sheet::open(source, &self.options(project), self.holds())?)
    }
}

impl Project {
    /// The files that a keeper works on.
    pub(crate) fn sheets(&self) -> impl Iterator<Item = (&Path, Role)> {
        let lists = [
            (self.passages.as_slice(), Role::Passages),
            (&self.data, Role::Questions),
            (&self.tables, Role::Table),
            (&self.synonyms, Role::Synonyms),
            (&self.suggested, Role::Suggested),
            (&self.tests, Role::Tests),
        ];
        (lists.into_iter()).flat_map(|(paths, role)| paths.iter().map(move |path| (&**path, role)))
    }
}
