//! Keeps a model's embeddings on disk, so that a text is only ever embedded once.
//!
//! Each file holds some texts' hashes and then their vectors as little-endian f16. It is written
//! whole and named after its own hash, so runs can share the folder and damage shows.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use half::f16;
use sha2::{Digest, Sha256};

const KEY_BYTES: usize = 32;
const EXTENSION: &str = "f16";

/// Vectors as they are stored. Fresh ones pass through this form too, so that a second run gets
/// the same numbers as the first.
pub type Stored<'a> = HashMap<&'a str, Vec<u8>>;

pub struct EmbeddingCache {
    folder: PathBuf,
    vector_bytes: usize,
}

impl EmbeddingCache {
    pub fn open(folder: PathBuf, dimensions: usize) -> Result<Self> {
        fs::create_dir_all(&folder).with_context(|| unwritable(&folder))?;
        Ok(Self {
            folder,
            vector_bytes: dimensions * size_of::<f16>(),
        })
    }

    /// The vectors of those texts that have one.
    pub fn find<'a>(&self, texts: &[&'a str]) -> Result<Stored<'a>> {
        let wanted = texts.iter().map(|&text| (key(text), text)).collect();
        let mut found = Stored::new();
        for entry in fs::read_dir(&self.folder).with_context(|| unwritable(&self.folder))? {
            let path = entry?.path();
            if path.extension() == Some(EXTENSION.as_ref())
                && self.search(&path, &wanted, &mut found).is_err()
            {
                // Its texts are embedded again, so a file that will not go does no harm.
                let _ = fs::remove_file(&path);
            }
        }
        Ok(found)
    }

    fn search<'a>(
        &self,
        path: &Path,
        wanted: &HashMap<[u8; KEY_BYTES], &'a str>,
        found: &mut Stored<'a>,
    ) -> io::Result<()> {
        let mut file = File::open(path)?;
        let count = file.metadata()?.len() as usize / (KEY_BYTES + self.vector_bytes);
        let mut bytes = vec![0; count * KEY_BYTES];
        file.read_exact(&mut bytes)?;
        let texts: Vec<_> = bytes.chunks(KEY_BYTES).map(|key| wanted.get(key)).collect();
        if texts.iter().all(Option::is_none) {
            return Ok(());
        }
        file.read_to_end(&mut bytes)?;
        if path != self.path_for(&bytes) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let vectors = bytes[count * KEY_BYTES..].chunks(self.vector_bytes);
        let pairs = texts.into_iter().zip(vectors);
        found.extend(pairs.filter_map(|(text, vector)| Some((*text?, vector.to_vec()))));
        Ok(())
    }

    /// Saves the vectors, and returns them as [`find`](Self::find) will.
    pub fn store<'a>(&self, embedded: Vec<(&'a str, Vec<f32>)>) -> Result<Stored<'a>> {
        let mut bytes: Vec<u8> = embedded.iter().flat_map(|(text, _)| key(text)).collect();
        let mut stored = Stored::new();
        for (text, vector) in embedded {
            let halves = vector.into_iter().map(f16::from_f32);
            let vector: Vec<u8> = halves.flat_map(f16::to_le_bytes).collect();
            bytes.extend(&vector);
            stored.insert(text, vector);
        }
        crate::files::replace(&self.path_for(&bytes), &bytes)
            .with_context(|| unwritable(&self.folder))?;
        Ok(stored)
    }

    fn path_for(&self, contents: &[u8]) -> PathBuf {
        self.folder
            .join(format!("{:.32x}.{EXTENSION}", Sha256::digest(contents)))
    }
}

/// A stored vector's numbers.
pub fn widen(stored: &[u8]) -> Vec<f32> {
    let halves = stored.as_chunks().0.iter();
    halves
        .map(|&half| f16::from_le_bytes(half).to_f32())
        .collect()
}

/// What to tell the user when the cache cannot be used.
pub fn unwritable(folder: &Path) -> String {
    format!(
        "cannot write to the cache in {}; set HCNN_CACHE_DIR to another folder",
        folder.display()
    )
}

fn key(text: &str) -> [u8; KEY_BYTES] {
    Sha256::digest(text).into()
}
