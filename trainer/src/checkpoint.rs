//! The file that carries a fit to `export`: a magic, a version, a checksum and postcard.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hcnn::format::CRC;
use serde::{Deserialize, Serialize};

use crate::fit::Fitted;

pub(crate) const MAGIC: &[u8; 4] = b"HCKP";

/// Postcard does not name fields, so any change to the types within needs a new version here,
/// and a migration from the old.
const VERSION: u32 = 1;

/// What `fit` learnt, in f32.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Checkpoint {
    /// A model that chooses among fixed answers.
    Answers(Fitted),
    /// A model that ranks passages.
    Passages(crate::passages::Fitted),
}

impl Checkpoint {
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
        Self::decode(&bytes).with_context(|| path.display().to_string())
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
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
