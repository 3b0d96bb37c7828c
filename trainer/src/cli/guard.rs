//! Keeps a command's output from replacing a file of the user's.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::bad_usage;
use crate::device::c_source;
use crate::{checkpoint, report};

/// How to know an earlier output of the same kind, which may be replaced.
pub(super) struct Guard {
    /// What such a file starts with.
    mark: &'static [u8],
    /// A damaged model has lost its mark, but not its name.
    extensions: &'static [&'static str],
}

impl Guard {
    pub(super) const CHECKPOINT: Self = Self::new(checkpoint::MAGIC, &["ckpt"]);
    pub(super) const BLOB: Self = Self::new(b"HCNN", &["hcnn"]);
    pub(super) const UF2: Self = Self::new(b"UF2\n", &["uf2"]);
    pub(super) const C: Self = Self::new(c_source::NOTICE.as_bytes(), &[]);
    pub(super) const REPORT: Self = Self::new(report::MARK.as_bytes(), &[]);

    const fn new(mark: &'static [u8], extensions: &'static [&'static str]) -> Self {
        Self { mark, extensions }
    }

    /// Refuses, before any work is done, an `output` that has no folder, is one of the `inputs`, or
    /// is some other file than an earlier output.
    pub(super) fn check<'p>(
        &self,
        output: &Path,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<()> {
        let name = output.display();
        let Ok(target) = output.canonicalize() else {
            let is_folder = |path: &Path| path.as_os_str().is_empty() || path.is_dir();
            ensure!(
                output.parent().is_some_and(is_folder),
                "cannot write {name}: make its folder first"
            );
            return Ok(());
        };
        let is_target = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == target);
        let refusal = if inputs.into_iter().any(is_target) {
            "is an input; write to another file"
        } else if target.is_dir() {
            "is a folder; name a file in it"
        } else if target.is_file() && !self.is_earlier_output(&target) {
            "exists and this command did not write it; delete it, or write to another file"
        } else {
            return Ok(());
        };
        Err(bad_usage(format!("{name} {refusal}")))
    }

    fn is_earlier_output(&self, path: &Path) -> bool {
        let (mut start, length) = (Vec::new(), self.mark.len() as u64);
        let read = File::open(path).and_then(|file| file.take(length).read_to_end(&mut start));
        has_extension(path, self.extensions)
            || read.is_ok_and(|read| read == 0)
            || start == self.mark
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}
