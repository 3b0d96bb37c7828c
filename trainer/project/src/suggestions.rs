//! The sheet of suggested questions, and the record beside it of what was asked.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hcnn_pipeline::suggest::{Earlier, Suggestions, delimiter_of};

use crate::files;
use crate::project::Project;

pub struct SuggestionFiles {
    pub sheet: PathBuf,
    pub record: PathBuf,
    /// The sheet as this run last saw it.
    seen: Option<Vec<u8>>,
    pub is_written: bool,
}

impl SuggestionFiles {
    /// The sheet's name, unless the user chooses.
    pub const USUAL: &str = "suggested.csv";

    pub fn new(sheet: &Path) -> Self {
        Self {
            sheet: sheet.into(),
            record: sheet.with_extension("asked.json"),
            seen: std::fs::read(sheet).ok(),
            is_written: false,
        }
    }

    pub fn earlier(&self, project: &Project) -> Result<Earlier> {
        let open = |path: &Path| path.exists().then(|| files::open(path)).transpose();
        // A pipe can be read only once.
        let own = project.data.first().filter(|path| path.is_file());
        Ok(Earlier {
            sheet: open(&self.sheet)?,
            record: open(&self.record)?,
            options: project.read.of_sheet(&files::name(&self.sheet)),
            delimiter: own.and_then(|path| delimiter_of(&files::open(path).ok()?)),
        })
    }

    pub fn save(&mut self, suggestions: &Suggestions<'_>) -> Result<()> {
        let sheet = suggestions.sheet()?;
        if self.seen.as_ref() != Some(&sheet) {
            files::replace_unchanged(&self.sheet, self.seen.as_deref(), Some(&sheet))?;
            (self.seen, self.is_written) = (Some(sheet), true);
        }
        files::replace(&self.record, &suggestions.record())
    }
}
