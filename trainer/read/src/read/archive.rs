//! The parts of a zip file, unpacked within a limit.

use std::io::{Cursor, Read};

use anyhow::{Result, anyhow, ensure};
use zip::ZipArchive;

use super::Source;
use super::limits::MAX_UNPACKED_BYTES;

/// What one file may still expand to.
pub(crate) struct Allowance<'a> {
    pub source: &'a Source,
    limit: usize,
    pub left: usize,
}

impl<'a> Allowance<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self::of(source, MAX_UNPACKED_BYTES)
    }

    pub(crate) fn of(source: &'a Source, limit: usize) -> Self {
        let left = limit;
        Self {
            source,
            limit,
            left,
        }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        ensure!(
            bytes <= self.left,
            "{} expands to more than {} MiB, the limit: split it into several",
            self.source.name(),
            self.limit >> 20
        );
        self.left -= bytes;
        Ok(())
    }
}

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    pub allowance: Allowance<'a>,
    kind: &'static str,
}

/// The error for a `source` that is not the `kind` of file that it should be. A library's own
/// words for the cause would mean nothing to a keeper.
pub(crate) fn damaged(source: &Source, kind: &str) -> anyhow::Error {
    let name = source.name();
    anyhow!(
        "{name} cannot be read as {kind}, as it is damaged or locked. Save it again, with no password"
    )
}

impl<'a> Archive<'a> {
    /// `kind` completes "cannot be read as …".
    pub(crate) fn open(source: &'a Source, kind: &'static str) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(source.bytes()));
        Ok(Self {
            zip: zip.map_err(|_| damaged(source, kind))?,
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
        let part = part.map_err(|_| damaged(source, kind))?;
        let (stated, mut bytes) = (part.size(), Vec::new());
        self.allowance
            .spend(stated.try_into().unwrap_or(usize::MAX))?;
        // The stated size may be false.
        let read = part.take(stated + 1).read_to_end(&mut bytes);
        read.map_err(|_| damaged(source, kind))?;
        if bytes.len() as u64 > stated {
            return Err(damaged(source, kind));
        }
        Ok(Source::of(&format!("{}/{name}", source.name()), bytes))
    }
}
