//! Keeps a command's output from replacing a file of the user's.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::bad_usage;
use crate::device::c_source;
use crate::{checkpoint, report};

/// How to know an earlier output, which may be replaced.
pub(super) struct Guard {
    /// What such a file starts with.
    marks: &'static [&'static [u8]],
    /// A damaged model has lost its mark, but not its name.
    extensions: &'static [&'static str],
}

impl Guard {
    /// For checkpoints, and models in any format.
    pub(super) const MODEL: Self = Self {
        marks: &[
            checkpoint::MAGIC,
            b"HCNN",
            b"UF2\n",
            c_source::NOTICE.as_bytes(),
        ],
        extensions: &["ckpt", "hcnn", "uf2"],
    };

    pub(super) const REPORT: Self = Self {
        marks: &[report::MARK.as_bytes()],
        extensions: &[],
    };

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
        const LONGEST_MARK: u64 = 256;
        let mut start = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(LONGEST_MARK).read_to_end(&mut start));
        has_extension(path, self.extensions)
            || read.is_ok_and(|length| length == 0)
            || self.marks.iter().any(|mark| start.starts_with(mark))
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}
