//! Records what a checkpoint was fitted to, so that old answers never ship unnoticed.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use hcnn_pipeline::learn::{Checkpoint, Fingerprint};
use hcnn_pipeline::{Level, Observer};
use sha2::{Digest, Sha256};

use crate::files;
use crate::project::Project;

/// A checkpoint's sources are named from its folder, so that the two can move together.
fn folder_of(checkpoint: &Path) -> PathBuf {
    let folder = Path::new(".").join(checkpoint).with_file_name("");
    folder.canonicalize().unwrap_or(folder)
}

/// `None` for a pipe, which can be read only once, and for a file that is gone. Of `trainer.toml`,
/// only what a fit follows is hashed.
fn sha256(path: &Path) -> Option<String> {
    let mut digest = Sha256::new();
    if path.ends_with(Project::FILE) {
        let project = Project::open(path).ok()?;
        let (read, fit) = (
            serde_json::to_value(&project.read).ok()?,
            serde_json::to_value(&project.fit).ok()?,
        );
        let set = [read, fit]
            .into_iter()
            .filter_map(|table| table.as_object().cloned())
            .flatten();
        // Options that are not set stay out, so that a later release can add some.
        let is_set = |value: &serde_json::Value| {
            !["null", "false", "[]", "{}"].contains(&&*value.to_string())
        };
        set.filter(|(_, value)| is_set(value))
            .for_each(|(name, value)| digest.update(format!("{name}={value};")));
    } else if path.is_dir() {
        for file in files::documents(path) {
            let inside = path_from(&path.canonicalize().ok()?, &file)?;
            digest.update(format!("{inside}={};", sha256(&file)?));
        }
    } else {
        std::io::copy(
            &mut path.is_file().then(|| File::open(path).ok())??,
            &mut digest,
        )
        .ok()?;
    }
    Some(format!("{:x}", digest.finalize()))
}

fn path_from(folder: &Path, path: &Path) -> Option<String> {
    // Only the folder is resolved, so a link that is pointed at another file counts as a change.
    let whole = folder_of(path).join(path.file_name()?);
    Some(
        pathdiff::diff_paths(whole, folder)?
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"),
    )
}

/// Hashes the `inputs` of the checkpoint to be written at `output`. Call it before reading them:
/// a file that is saved during the fit then counts as changed.
pub fn fingerprints<'p>(
    inputs: impl IntoIterator<Item = &'p Path>,
    output: &Path,
) -> Vec<Fingerprint> {
    let fingerprint = |path| {
        Some(Fingerprint {
            path: path_from(&folder_of(output), path)?,
            sha256: sha256(path)?,
        })
    };
    inputs.into_iter().filter_map(fingerprint).collect()
}

/// Names the `sources` of the checkpoint at `from` as one at `to` must.
pub fn rebase(sources: &mut [Fingerprint], from: &Path, to: &Path) {
    let (from, to) = (folder_of(from), folder_of(to));
    for source in sources {
        if let Some(path) = path_from(&to, &from.join(&source.path)) {
            source.path = path;
        }
    }
}

/// Refuses a `checkpoint`, at `path`, whose sources have changed, unless that is allowed. `in_use` is
/// the project whose files it should have, unless it names its own.
pub fn check(
    checkpoint: &Checkpoint,
    path: &Path,
    in_use: &Project,
    allows_stale: bool,
    observer: &dyn Observer,
) -> Result<()> {
    let name = files::name(path);
    if checkpoint.is_migrated {
        let note = format!(
            "{name} does not record its sources; if any has changed, run `trainer fit` again"
        );
        observer.tell(Level::Note, &note);
        return Ok(());
    }
    let changes = changes(checkpoint, path, in_use).join(", and ");
    // One that was copied elsewhere by itself has nothing to disagree with.
    let is_alone = in_use.is_empty()
        && checkpoint
            .sources
            .iter()
            .all(|own| !folder_of(path).join(&own.path).exists());
    if !changes.is_empty() {
        let stale = format!("{changes} since {name} was fitted");
        ensure!(
            allows_stale || is_alone,
            "{stale}; run `trainer fit`, or add --allow-stale to ship the old answers"
        );
        observer.tell(
            Level::Warning,
            &format!("{stale}, so the model may have old answers"),
        );
    }
    Ok(())
}

fn changes(checkpoint: &Checkpoint, path: &Path, in_use: &Project) -> Vec<String> {
    let folder = folder_of(path);
    let (mut changes, mut recorded, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    // A fit of named files passed over the project as it was then.
    let saved = |path: &Path| path.metadata().and_then(|own| own.modified()).ok();
    if saved(Project::FILE.as_ref()) > saved(path) {
        listed.extend(in_use.inputs().map(PathBuf::from));
    }
    for Fingerprint {
        path,
        sha256: before,
    } in &checkpoint.sources
    {
        let file = folder.join(path);
        match sha256(&file) {
            Some(now) if now == *before => {}
            Some(_) => changes.push((path.clone(), "has changed")),
            None => changes.push((path.clone(), "is gone")),
        }
        if !file.ends_with(Project::FILE) {
            recorded.push(path.clone());
        } else if let Ok(own) = Project::open(&file) {
            listed = own
                .inputs()
                .map(|input| file.with_file_name("").join(input))
                .collect();
        }
    }
    let listed: Vec<String> = listed
        .iter()
        .filter_map(|input| path_from(&folder, input))
        .collect();
    let added = listed.iter().filter(|input| !recorded.contains(input));
    changes.extend(added.map(|input| (input.clone(), "was added to trainer.toml")));
    if recorded.len() < checkpoint.sources.len() {
        let removed = recorded
            .into_iter()
            .filter(|source| !listed.contains(source));
        changes.extend(removed.map(|source| (source, "was taken out of trainer.toml")));
    }
    (changes
        .into_iter()
        .map(|(name, change)| format!("{} {change}", files::name(name.as_ref()))))
    .collect()
}
