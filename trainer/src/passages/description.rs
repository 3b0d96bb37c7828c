//! What `inspect` says of a passage model.

use std::fmt;

use hcnn::format::{Meaning, Passages, Recursive, VectorTable};
use serde::Serialize;

use crate::blob::section;
use crate::terminal::counted;

/// The second stage's sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The paper's N.
    pub candidates: u8,
    /// The recursive network's leaves, if there is one.
    pub recursive: Option<Table>,
    /// The pretrained word vectors, if there are any.
    pub meaning: Option<Table>,
}

/// A table of word vectors.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// Its precision, as `--weights` spells it.
    pub weights: String,
    /// Its rows.
    pub words: u16,
    /// Its columns.
    pub dimensions: u16,
}

impl Description {
    /// `None` unless `blob` is a passage model.
    pub(crate) fn new(blob: &[u8]) -> Option<Self> {
        let table = |VectorTable { vectors, .. }| Table {
            weights: format!("{:?}", vectors.precision).to_lowercase(),
            words: vectors.rows,
            dimensions: vectors.columns,
        };
        Some(Self {
            candidates: section::<Passages<'_>>(blob)?.candidates,
            recursive: section::<Recursive<'_>>(blob).map(|network| table(network.leaves)),
            meaning: section::<Meaning<'_>>(blob).map(|meaning| table(meaning.words)),
        })
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BM25 picks {}", self.candidates)?;
        for (name, table) in [
            ("recursive network", &self.recursive),
            ("meaning", &self.meaning),
        ] {
            if let Some(Table {
                weights,
                words,
                dimensions,
            }) = table
            {
                write!(
                    f,
                    "; {name} of {} at {weights}, d {dimensions}",
                    counted(usize::from(*words), "word")
                )?;
            }
        }
        Ok(())
    }
}
