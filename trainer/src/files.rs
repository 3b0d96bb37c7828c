//! Reads the user's files, and writes one so that a failure never costs the one before it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use hcnn_pipeline::learn::Checkpoint;
use hcnn_pipeline::message::plain;
use hcnn_pipeline::read::passages::{self, Passage};
use hcnn_pipeline::read::{self, Dataset, ReadOptions, Source};
use hcnn_pipeline::require;

use crate::terminal::note;

/// A path, safe to print.
pub fn name(path: &Path) -> String {
    plain(&path.to_string_lossy())
}

/// The bytes of the file at `path`.
pub fn open(path: &Path) -> hcnn_pipeline::Result<Source> {
    let name = name(path);
    require!(
        !path.is_dir(),
        Input,
        "{name} is a folder: name the files in it"
    );
    Source::check_size(&name, path.metadata().map_or(0, |file| file.len()))?;
    Source::new(
        &name,
        File::open(path).with_context(|| format!("cannot read {name}"))?,
    )
}

/// Reads files of questions, which may be none, and passes on what was left out or assumed.
pub fn read_data(paths: &[PathBuf], options: &ReadOptions) -> Result<Dataset> {
    if paths.is_empty() {
        return Ok(Dataset::default());
    }
    let data = read::read(paths.iter().map(|path| open(path)), options)?;
    data.notes.iter().for_each(note);
    Ok(data)
}

/// The same for a file of passages.
pub fn read_manual(path: &Path, options: &ReadOptions) -> Result<Vec<Passage>> {
    let manual = passages::read(&open(path)?, options)?;
    manual.notes.iter().for_each(note);
    Ok(manual.passages)
}

pub fn read_checkpoint(path: &Path) -> Result<Checkpoint> {
    let name = name(path);
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read {name}; `trainer fit` writes it"))?;
    Checkpoint::from_bytes(&bytes).context(name)
}

/// Reads a model's file, and checks that core accepts it.
pub fn read_model(path: &Path) -> Result<Vec<u8>> {
    let name = name(path);
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read {name}; `trainer export` writes the model"))?;
    ensure!(
        !bytes.starts_with(&Checkpoint::MAGIC),
        "{name} is a checkpoint; `trainer export` turns it into a model"
    );
    hcnn::Model::from_bytes(&bytes).context(name)?;
    Ok(bytes)
}

/// Starts a file that will take the place and the mode of `path`, or of what that links to. On Linux
/// it has no name until then, so a signal leaves nothing behind. `None` is for a device or a pipe,
/// which that would destroy.
pub fn draft(path: &Path) -> Result<Option<AtomicWriteFile>> {
    let is_special = path.metadata().is_ok_and(|found| !found.is_file());
    let draft =
        (!is_special).then(|| AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into())));
    let advice = || {
        format!(
            "cannot write {}; make its folder first, or choose one that you may write to",
            name(path)
        )
    };
    draft.transpose().with_context(advice)
}

/// Replaces the file at `path` with `bytes`, all at once.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match draft(path)? {
        Some(mut file) => file.write_all(bytes).and_then(|()| file.commit()),
        None => std::fs::write(path, bytes),
    };
    written.with_context(|| format!("cannot write {}", name(path)))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::FileTypeExt;

    use super::*;

    #[test]
    fn a_link_and_a_pipe_survive() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, pipe] = ["file", "link", "pipe"].map(|name| folder.path().join(name));
        replace(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(std::fs::read(&file).unwrap(), b"new");

        assert!(
            std::process::Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            move || std::fs::read(pipe).unwrap()
        });
        replace(&pipe, b"piped").unwrap();
        assert!(pipe.metadata().unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), b"piped");
    }
}
