//! Reads the user's files, and writes one so that a failure never costs the one before it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use hcnn_pipeline::learn::{Base, Checkpoint};
use hcnn_pipeline::message::plain;
use hcnn_pipeline::read::passages::{self, Manual};
use hcnn_pipeline::read::{self, Dataset, ReadOptions, Source};
use hcnn_pipeline::{Level, Observer, require};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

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
pub fn read_data(
    paths: &[PathBuf],
    options: &ReadOptions,
    observer: &dyn Observer,
) -> Result<Dataset> {
    if paths.is_empty() {
        return Ok(Dataset::default());
    }
    let data = read::read(paths.iter().map(|path| open(path)), options)?;
    tell(&data.notes, observer);
    Ok(data)
}

/// The same for a file of passages, or a folder of documents.
pub fn read_manual(path: &Path, options: &ReadOptions, observer: &dyn Observer) -> Result<Manual> {
    let manual = if path.is_dir() {
        let files = documents(path).into_iter().map(|file| {
            let inside = name(file.strip_prefix(path).unwrap_or(&file));
            (inside.replace(std::path::MAIN_SEPARATOR, "/"), open(&file))
        });
        passages::read_folder(&name(path), files, options)?
    } else {
        passages::read(&open(path)?, options)?
    };
    tell(&manual.notes, observer);
    Ok(manual)
}

/// The documents anywhere in `folder`, by name. Hidden files, links to folders and the `_files`
/// folder that a browser saves beside a page are passed over.
pub fn documents(folder: &Path) -> Vec<PathBuf> {
    let mut found = list(folder);
    found.retain(|path| passages::is_document(&path.to_string_lossy()));
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for inner in entries.filter(|own| own.file_type().is_ok_and(|own| own.is_dir())) {
        let name = inner.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !name.ends_with("_files") && name != "__MACOSX" {
            found.extend(documents(&inner.path()));
        }
    }
    found.sort();
    found
}

/// Passes on a reader's notes.
pub fn tell(notes: &[String], observer: &dyn Observer) {
    notes
        .iter()
        .for_each(|note| observer.tell(Level::Note, note));
}

/// The bytes at `path`, or `None` if there is no such file.
pub fn read_if_any(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        read => read
            .map(Some)
            .with_context(|| format!("cannot read {}", name(path))),
    }
}

/// What [`remember`] wrote. It can be done without, so a file that is missing or damaged is empty.
pub fn remembered<T: DeserializeOwned + Default>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default()
}

pub fn remember(path: &Path, value: &impl Serialize) -> Result<()> {
    make_folder_of(path)?;
    replace(path, &serde_json::to_vec(value)?)
}

pub fn is_read_only(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|own| own.permissions().readonly())
}

/// Options for a file that, on Unix, only its owner can read.
pub fn private() -> std::fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true);
    options
}

/// Locks the file at `path` for as long as the result is held, unless another process has it.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    make_folder_of(path)?;
    let file = File::create(path).with_context(|| format!("cannot write {}", name(path)))?;
    // Not every file system has locks.
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// The files directly in `folder` that are not hidden, by name. A missing folder has none.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|own| !own.file_name().to_string_lossy().starts_with(['.', '~']));
    let mut paths: Vec<_> = shown
        .map(|own| own.path())
        .filter(|own| own.is_file())
        .collect();
    paths.sort();
    paths
}

/// Refuses a `path` that leads out of the current folder, by `..` or by a link.
pub fn check_inside(path: &Path) -> Result<()> {
    let folder = Path::new(".")
        .canonicalize()
        .context("the project's folder is gone")?;
    let whole = folder.join(path);
    // A file that is yet to be written is where its nearest existing folder is.
    let existing = whole.ancestors().find(|own| own.symlink_metadata().is_ok());
    let rest = existing.and_then(|own| whole.strip_prefix(own).ok());
    let resolved = existing.and_then(|own| own.canonicalize().ok());
    ensure!(
        resolved.is_some_and(|own| own.starts_with(&folder))
            && rest.is_some_and(|rest| rest.iter().all(|part| part != "..")),
        "{} is outside the project's folder, so this page leaves it alone; move it into the folder",
        name(path)
    );
    Ok(())
}

pub fn make_folder_of(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", name(folder)))
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}

pub fn read_checkpoint(path: &Path) -> Result<Checkpoint> {
    let name = name(path);
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read {name}; `trainer fit` writes it"))?;
    Checkpoint::from_bytes(&bytes).context(name)
}

pub fn read_base(path: &Path) -> Result<Base> {
    let name = name(path);
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read {name}; `trainer pretrain` writes a base"))?;
    Base::from_bytes(&bytes).context(name)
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

/// Like [`replace`], unless another program has written the file since it held `seen`. `None` is
/// no file, as `bytes` too.
pub fn replace_unchanged(path: &Path, seen: Option<&[u8]>, bytes: Option<&[u8]>) -> Result<()> {
    let name = name(path);
    let in_use = || format!("cannot write {name}; close it if another program has it open");
    ensure!(
        !is_read_only(path),
        "{name} is read-only, so it is left as it is; allow writing to it, or use a copy"
    );
    // The slow part comes first, so that little can happen between the comparison and the swap.
    let mut new = None;
    if let Some(bytes) = bytes {
        let file = new.insert(draft(path)?.with_context(|| format!("{name} is no ordinary file"))?);
        (file.write_all(bytes).and_then(|()| file.sync_all())).with_context(in_use)?;
    }
    ensure!(
        read_if_any(path)?.as_deref() == seen,
        "{name} was changed while this ran, and is left as it is; try again"
    );
    new.map_or_else(|| std::fs::remove_file(path), AtomicWriteFile::commit)
        .with_context(in_use)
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
