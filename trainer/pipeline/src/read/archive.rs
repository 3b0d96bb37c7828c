//! The parts of a zip file, unpacked within a limit.

use std::fmt::Display;
use std::io::{Cursor, Read};

use anyhow::{Result, anyhow, ensure};
use zip::ZipArchive;

use super::Source;
use super::limits::MAX_UNPACKED_BYTES;
use crate::message::shortened;

/// What is left of [`MAX_UNPACKED_BYTES`] for one file.
pub(crate) struct Allowance<'a> {
    source: &'a Source,
    pub left: usize,
}

impl<'a> Allowance<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        let left = MAX_UNPACKED_BYTES;
        Self { source, left }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        ensure!(
            bytes <= self.left,
            "{} expands to more than {} MiB, the limit: split it into several",
            self.source.name(),
            MAX_UNPACKED_BYTES >> 20
        );
        self.left -= bytes;
        Ok(())
    }
}

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    allowance: Allowance<'a>,
    kind: &'static str,
}

/// The error for a `source` that is not the `kind` of file that it should be.
pub(crate) fn damaged(source: &Source, kind: &str, cause: impl Display) -> anyhow::Error {
    let (name, cause) = (source.name(), shortened(&cause.to_string()));
    anyhow!("{name} cannot be read as {kind} ({cause}). Save it again, with no password")
}

impl<'a> Archive<'a> {
    /// `kind` completes "cannot be read as …".
    pub(crate) fn open(source: &'a Source, kind: &'static str) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(source.bytes()));
        Ok(Self {
            zip: zip.map_err(|error| damaged(source, kind, error))?,
            allowance: Allowance::new(source),
            kind,
        })
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let names = self.zip.file_names().flatten();
        names.map(|name| name.into_owned()).collect()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// The part called `name`, as a file of its own.
    pub(crate) fn part(&mut self, name: &str) -> Result<Source> {
        let (source, kind) = (self.allowance.source, self.kind);
        let part = self.zip.by_name(name);
        let part = part.map_err(|error| damaged(source, kind, format!("{name}: {error}")))?;
        let (stated, mut bytes) = (part.size(), Vec::new());
        self.allowance
            .spend(stated.try_into().unwrap_or(usize::MAX))?;
        // The stated size may be false.
        let read = part.take(stated + 1).read_to_end(&mut bytes);
        read.map_err(|error| damaged(source, kind, error))?;
        if bytes.len() as u64 > stated {
            return Err(damaged(source, kind, "a part is longer than it says"));
        }
        Ok(Source::of(&format!("{}/{name}", source.name()), bytes))
    }
}
