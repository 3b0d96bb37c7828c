//! Takes the encoder's place in a build without the `teacher` feature, so callers need no `cfg`.

use anyhow::{Result, bail};

use super::Piece;

/// A sentence-embedding model. This build cannot open one.
pub enum Encoder {}

impl Encoder {
    /// Says how to get a build that runs teachers.
    pub fn open(name_or_folder: &str) -> Result<Self> {
        bail!(
            "cannot run the teacher {name_or_folder:?}: this trainer was built without the `teacher` \
             feature; build it again without --no-default-features, or use --vectors"
        )
    }

    /// The length of an embedding.
    pub fn dimensions(&self) -> usize {
        match *self {}
    }

    /// The model's words and word pieces, commonest first.
    pub fn vocabulary(&self) -> Result<Vec<Piece>> {
        match *self {}
    }

    /// One unit-length vector for each text.
    pub fn embed(&self, _texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }
}
