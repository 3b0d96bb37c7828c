//! Changes to the project's files, made all together or not at all.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::{self, check_inside};

/// A file before and after a write. `None` is no file.
pub struct Write {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Write {
    /// What `change` makes of the file at `path`.
    pub fn of(path: &Path, change: impl FnOnce(Option<&[u8]>) -> Result<Vec<u8>>) -> Result<Self> {
        check_inside(path)?;
        let before = files::read_if_any(path)?;
        Ok(Self {
            path: path.into(),
            after: Some(change(before.as_deref())?),
            before,
        })
    }

    pub fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }

    pub fn perform(&self) -> Result<()> {
        check_inside(&self.path)?;
        files::make_folder_of(&self.path)?;
        files::replace_unchanged(&self.path, self.before.as_deref(), self.after.as_deref())
    }
}

/// Performs all of `writes`, or none.
pub fn perform(writes: &[Write]) -> Result<()> {
    for (done, write) in writes.iter().enumerate() {
        if let Err(error) = write.perform() {
            writes[..done]
                .iter()
                .try_for_each(|own| own.reversed().perform())?;
            return Err(error);
        }
    }
    Ok(())
}
