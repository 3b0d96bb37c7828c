//! The library's path from a data set to a blob, with the teacher, the files and the terminal that
//! the pipeline leaves to a front end.

use std::path::Path;

use anyhow::Result;
use hcnn_pipeline::{learn, pack};
use hcnn_project::files;
use hcnn_project::fitting::fit;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::terminal::Terminal;
use crate::{Dataset, ExportOptions, FitOptions, ReadOptions};

/// What a fit learnt, in f32, and the questions that it learnt from.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint(learn::Checkpoint);

impl Checkpoint {
    /// Fits a model that chooses among the answers of `data`. It stops early and calibrates on
    /// `dev`, or else on questions that it holds out.
    ///
    /// # Errors
    ///
    /// When an option is out of range, nothing can be learnt from, or training diverges.
    pub fn fit(data: &Dataset, dev: Option<&Dataset>, options: &FitOptions) -> Result<Self> {
        Ok(Self(fit(None, data, dev, options, &Terminal)?))
    }

    /// Fits a model that answers with the passages in the file `manual`. The questions of `data`
    /// name them by id; [`Dataset::default`] has none, which is enough.
    ///
    /// # Errors
    ///
    /// As for [`Self::fit`], and when the manual is malformed or a question names no passage.
    pub fn fit_passages(
        manual: &Path,
        reading: &ReadOptions,
        data: &Dataset,
        options: &FitOptions,
    ) -> Result<Self> {
        let manual = files::read_manual(manual, reading, &Terminal)?;
        Ok(Self(fit(
            Some(&manual.passages),
            data,
            None,
            options,
            &Terminal,
        )?))
    }

    /// Builds the blob that `hcnn::Model::from_bytes` reads.
    ///
    /// # Errors
    ///
    /// When an option is out of range, or no model fits the size or the board.
    pub fn export(&self, options: &ExportOptions) -> Result<Vec<u8>> {
        Ok(pack::export(&self.0, options, &Terminal)?.blob)
    }

    /// Replaces the file at `path`.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, &self.0.to_bytes())
    }

    /// Reads the file at `path`.
    pub fn load(path: &Path) -> Result<Self> {
        files::read_checkpoint(path).map(Self)
    }
}

/// As the bytes of its file.
impl Serialize for Checkpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_bytes().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Checkpoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fitted = learn::Checkpoint::from_bytes(&Vec::deserialize(deserializer)?);
        fitted.map(Self).map_err(serde::de::Error::custom)
    }
}
