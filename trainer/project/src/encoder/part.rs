//! What has arrived of a file. With a promised digest it is also kept on disk, for the next run.
//!
//! The file on disk holds that digest and then the bytes, so a part of another version is not used.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::cache::unwritable;

#[derive(Default)]
pub struct Part {
    bytes: Vec<u8>,
    /// SHA-256, in hexadecimal.
    digest: Option<String>,
    saved: Option<(File, PathBuf)>,
}

impl Part {
    /// Takes up what an earlier run left at `path` of the file with this digest.
    pub fn resume(path: &Path, digest: String) -> Result<Self> {
        let mut part = Self::default();
        let mut open = || {
            let mut options = File::options();
            let mut file = options.read(true).write(true).create(true).open(path)?;
            // If another run is writing it, ours stays in memory.
            if file.try_lock().is_ok() {
                file.read_to_end(&mut part.bytes)?;
                if part.bytes.starts_with(digest.as_bytes()) {
                    part.bytes.drain(..digest.len());
                } else {
                    part.bytes.clear();
                    restart(&mut file, &digest)?;
                }
                part.saved = Some((file, path.to_owned()));
            }
            io::Result::Ok(())
        };
        open().with_context(|| unwritable(path))?;
        part.digest = Some(digest);
        Ok(part)
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Only a digest shows that pieces from two responses belong together.
    pub fn is_resumable(&self) -> bool {
        self.digest.is_some()
    }

    pub fn keeps_promise(&self) -> bool {
        let is_ours = |digest: &String| *digest == format!("{:x}", Sha256::digest(&self.bytes));
        self.digest.as_ref().is_none_or(is_ours)
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(bytes);
        self.save(|file, _| file.write_all(bytes))
    }

    pub fn clear(&mut self) -> Result<()> {
        self.bytes.clear();
        self.save(restart)
    }

    pub fn finish(mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    fn save(&mut self, write: impl FnOnce(&mut File, &str) -> io::Result<()>) -> Result<()> {
        let (Some((file, path)), Some(digest)) = (&mut self.saved, &self.digest) else {
            return Ok(());
        };
        write(file, digest).with_context(|| unwritable(path))
    }
}

impl Drop for Part {
    /// Leaves a file only if there is something to resume.
    fn drop(&mut self) {
        if let (Some((_, path)), []) = (&self.saved, &self.bytes[..]) {
            let _ = fs::remove_file(path);
        }
    }
}

fn restart(file: &mut File, digest: &str) -> io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(digest.as_bytes())
}
