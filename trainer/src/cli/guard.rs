//! Keeps a command's output from replacing a file of the user's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use hcnn_pipeline::deliver::{c_source, web};
use hcnn_pipeline::learn::{Base, Checkpoint};
use hcnn_pipeline::report;
use hcnn_project::files::{self, has_extension};

use super::bad_usage;

/// How to know an earlier output of the same kind, which may be replaced.
pub(super) struct Guard {
    /// What such a file starts with.
    mark: &'static [u8],
    /// A damaged model has lost its mark, but not its name.
    extensions: &'static [&'static str],
}

impl Guard {
    pub(super) const CHECKPOINT: Self = Self::new(&Checkpoint::MAGIC, &["ckpt"]);
    pub(super) const BASE: Self = Self::new(&Base::MAGIC, &["base"]);
    pub(super) const BLOB: Self = Self::new(b"HCNN", &["hcnn"]);
    pub(super) const UF2: Self = Self::new(b"UF2\n", &["uf2"]);
    pub(super) const C: Self = Self::new(c_source::NOTICE.as_bytes(), &[]);
    pub(super) const SITE: Self = Self::new(web::MARK.as_bytes(), &[]);
    pub(super) const REPORT: Self = Self::new(report::MARK.as_bytes(), &[]);
    /// For a sheet, which its owner may have edited since. No text starts with this.
    pub(super) const NEW: Self = Self::new(b"\0\0", &[]);
    /// For a file that the command reads back, and so knows by its content.
    pub(super) const READ_BACK: Self = Self::new(b"", &[]);

    const fn new(mark: &'static [u8], extensions: &'static [&'static str]) -> Self {
        Self { mark, extensions }
    }

    /// Refuses, before any work is done, an `output` that cannot be written, is one of the `inputs`, or
    /// is some other file than an earlier output.
    pub(super) fn check<'p>(
        &self,
        output: &Path,
        inputs: impl IntoIterator<Item = &'p Path>,
    ) -> Result<()> {
        let target = output.canonicalize().unwrap_or_default();
        let is_target = |input: &Path| input.canonicalize().is_ok_and(|input| input == target);
        let refusal = if inputs.into_iter().any(is_target) {
            "is an input; write to another file"
        } else if target.is_dir() {
            "is a folder; name a file in it"
        } else if target.is_file()
            && self.mark == Self::NEW.mark
            && !self.is_earlier_output(&target)
        {
            "exists, and may hold someone's edits; delete it, or write to another file"
        } else if target.is_file() && !self.is_earlier_output(&target) {
            "exists and this command did not write it; delete it, or write to another file"
        } else {
            return files::draft(output).map(drop);
        };
        Err(bad_usage(format!("{} {refusal}", files::name(output))))
    }

    fn is_earlier_output(&self, path: &Path) -> bool {
        let (mut start, length) = (Vec::new(), self.mark.len() as u64);
        let read = File::open(path).and_then(|file| file.take(length).read_to_end(&mut start));
        has_extension(path, self.extensions)
            || read.is_ok_and(|read| read == 0)
            || start == self.mark
    }
}
