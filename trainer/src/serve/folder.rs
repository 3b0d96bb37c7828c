//! The project's folder, which is the current one: what lies in it, and whether it has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use hcnn_pipeline::message::quoted;

use crate::files;

/// A file of up to this size is known by its bytes, as a clock may not tell two saves apart.
const HASHED_BYTES: u64 = 4 << 20;

const MAX_NAME_BYTES: usize = 120;

/// `name` as that of a file directly in a folder, if every system can hold one so called.
pub(super) fn file_name(name: &str) -> Result<PathBuf> {
    let is_odd = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
    ensure!(
        !(stem.is_empty() || is_device || name.contains(is_odd) || name.ends_with(['.', ' ']))
            && name.len() <= MAX_NAME_BYTES
            && files::name(name.as_ref()) == name,
        "a file cannot be called {} here; rename it with plain letters",
        quoted(name)
    );
    Ok(name.into())
}

/// `path`, with a number after its stem if a file has that name.
pub(super) fn unused(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    let mut paths = std::iter::once(path.into()).chain(numbered);
    paths
        .find(|own| own.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Changes whenever `value` or one of the files does.
pub(super) fn stamp(value: impl Hash, paths: impl IntoIterator<Item: AsRef<Path>>) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let files = paths
        .into_iter()
        .flat_map(|path| match path.as_ref().is_dir() {
            true => files::documents(path.as_ref()),
            false => vec![path.as_ref().into()],
        });
    for path in files {
        path.hash(&mut hasher);
        match path.metadata().ok().filter(|own| own.is_file()) {
            Some(own) if own.len() <= HASHED_BYTES => std::fs::read(path).ok().hash(&mut hasher),
            own => own
                .map(|own| (own.len(), own.modified().ok()))
                .hash(&mut hasher),
        }
    }
    format!("{:016x}", hasher.finish())
}

/// Whether Excel or LibreOffice has left its mark that it has the file open.
pub(super) fn is_open_elsewhere(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let marks = [format!("~${name}"), format!(".~lock.{name}#")];
    marks.iter().any(|mark| path.with_file_name(mark).exists())
}
