//! A fit of either kind, and its file: a magic, a version, a checksum and postcard.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hcnn::Model;
use hcnn::format::CRC;
use serde::{Deserialize, Serialize};

use crate::data::{Dataset, ReadOptions};
use crate::export::{self, Export, ExportOptions};
use crate::fit::{self, FitOptions, Fitted};
use crate::passages;
use crate::size::Size;

pub(crate) const MAGIC: &[u8; 4] = b"HCKP";

/// Postcard does not name fields, so any change to the types within needs a new version here,
/// and a migration from the old.
const VERSION: u32 = 1;

/// What a fit learnt, in f32, and the questions that it learnt from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Checkpoint {
    /// A model that chooses among fixed answers.
    #[doc(hidden)]
    Answers(Fitted),
    /// A model that ranks passages.
    #[doc(hidden)]
    Passages(passages::Fitted),
}

impl Checkpoint {
    /// Fits a model that chooses among the answers of `data`. It stops early and calibrates on
    /// `dev`, or else on questions that it holds out.
    ///
    /// # Errors
    ///
    /// When an option is out of range, nothing can be learnt from, or training diverges.
    pub fn fit(data: &Dataset, dev: Option<&Dataset>, options: &FitOptions) -> Result<Self> {
        options.check_for_answers()?;
        let mut dev = dev.cloned();
        if let Some(dev) = &mut dev {
            dev.adopt_labels(data.labelled_texts());
        }
        fit::fit(data, dev.as_ref(), options).map(Self::Answers)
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
        passages::fit(passages::open(manual, reading)?, data, options).map(Self::Passages)
    }

    /// Builds the blob that `hcnn::Model::from_bytes` reads.
    ///
    /// # Errors
    ///
    /// When an option is out of range, or no model fits the size or the board.
    pub fn export(&self, options: &ExportOptions) -> Result<Vec<u8>> {
        Ok(self.export_and_describe(options)?.blob)
    }

    pub(crate) fn export_and_describe(&self, options: &ExportOptions) -> Result<Export<String>> {
        let slot = options.board.map(|board| Size(board.slot_bytes()));
        let options = &ExportOptions {
            max_size: options.max_size.into_iter().chain(slot).min(),
            ..options.clone()
        };
        let exported = match self {
            Self::Answers(fitted) => export::export(fitted, options)?.described(),
            Self::Passages(fitted) => passages::export(fitted, options)?.described(),
        };
        if let Some(board) = options.board {
            board.check(&Model::from_bytes(&exported.blob)?)?;
        }
        Ok(exported)
    }

    /// Replaces the file at `path`.
    pub fn save(&self, path: &Path) -> Result<()> {
        let body = postcard::to_stdvec(self)?;
        let header = [
            *MAGIC,
            VERSION.to_le_bytes(),
            CRC.checksum(&body).to_le_bytes(),
        ];
        crate::output::replace(path, &[header.as_flattened(), &body].concat())
    }

    /// Reads the file at `path`.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)
            .with_context(|| format!("cannot read {}; `trainer fit` writes it", path.display()))?;
        Self::from_bytes(&bytes).with_context(|| path.display().to_string())
    }

    /// Reads the bytes of a file.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.starts_with(MAGIC),
            "not a checkpoint; use the file that `trainer fit` wrote"
        );
        let [_, version, checksum, ..] = bytes.as_chunks().0 else {
            bail!("the checkpoint is truncated; run `trainer fit` again");
        };
        let (version, body) = (u32::from_le_bytes(*version), &bytes[12..]);
        ensure!(
            version <= VERSION,
            "the checkpoint has format {version} and this trainer reads {VERSION}; update the trainer"
        );
        let intact = CRC.checksum(body) == u32::from_le_bytes(*checksum);
        let checkpoint = intact.then(|| postcard::from_bytes(body).ok()).flatten();
        checkpoint.context("the checkpoint is damaged or truncated; run `trainer fit` again")
    }
}
