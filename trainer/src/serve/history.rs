//! Every write of the page's, kept on disk so that it can be undone, after a restart too.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::files::{self, check_inside};

const FOLDER: &str = ".trainer/history";
const INDEX: &str = "steps.json";
const MAX_STEPS: usize = 100;

/// Older steps are forgotten once the copies take more than this.
const MAX_BYTES: usize = 256 << 20;

/// A file before and after a write. `None` is no file.
pub(super) struct Write {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Write {
    /// What `change` makes of the file at `path`.
    pub(super) fn of(
        path: &Path,
        change: impl FnOnce(Option<&[u8]>) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        check_inside(path)?;
        let before = files::read_if_any(path)?;
        Ok(Self {
            path: path.into(),
            after: Some(change(before.as_deref())?),
            before,
        })
    }

    fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }

    pub(super) fn perform(&self) -> Result<()> {
        check_inside(&self.path)?;
        files::make_folder_of(&self.path)?;
        files::replace_unchanged(&self.path, self.before.as_deref(), self.after.as_deref())
    }
}

/// Performs all of `writes`, or none.
fn perform(writes: &[Write]) -> Result<()> {
    for (done, write) in writes.iter().enumerate() {
        if let Err(error) = write.perform() {
            writes[..done]
                .iter()
                .try_for_each(|own| own.reversed().perform())?;
            return Err(error);
        }
    }
    Ok(())
}

/// One action of the keeper's.
#[derive(Serialize, Deserialize)]
struct Step {
    /// What it did, in words.
    name: String,
    /// Each file, and the names of its copies before and after.
    files: Vec<(PathBuf, [Option<String>; 2])>,
    bytes: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl History {
    /// What an earlier run left, if that can be read.
    pub(super) fn open() -> Self {
        let index = std::fs::read(Path::new(FOLDER).join(INDEX)).unwrap_or_default();
        serde_json::from_slice(&index).unwrap_or_default()
    }

    /// The names of the steps that would be undone and redone next.
    pub(super) fn next(&self) -> [Option<String>; 2] {
        [&self.done, &self.undone].map(|steps| Some(steps.last()?.name.clone()))
    }

    /// Performs `writes` as one step.
    pub(super) fn write(&mut self, name: &str, writes: Vec<Write>) -> Result<()> {
        self.add(name, writes, perform)
    }

    /// Takes `writes` that are already performed as one step.
    pub(super) fn note(&mut self, name: &str, writes: Vec<Write>) -> Result<()> {
        self.add(name, writes, |_| Ok(()))
    }

    fn add(
        &mut self,
        name: &str,
        mut writes: Vec<Write>,
        perform: fn(&[Write]) -> Result<()>,
    ) -> Result<()> {
        writes.retain(|write| write.before != write.after);
        if writes.is_empty() {
            return Ok(());
        }
        let mut step = Step {
            name: name.into(),
            files: Vec::new(),
            bytes: 0,
        };
        // The copies come first, so that no write is made that cannot be undone.
        for Write {
            path,
            before,
            after,
        } in &writes
        {
            let [before, after] = [before, after].map(|bytes| {
                step.bytes += bytes.as_ref().map_or(0, Vec::len);
                bytes.as_deref().map(keep).transpose()
            });
            step.files.push((path.clone(), [before?, after?]));
        }
        perform(&writes)?;
        self.done.push(step);
        self.undone.clear();
        let bytes = |steps: &[Step]| steps.iter().map(|step| step.bytes).sum::<usize>();
        while self.done.len() > MAX_STEPS || self.done.len() > 1 && bytes(&self.done) > MAX_BYTES {
            self.done.remove(0);
        }
        self.save()
    }

    /// Undoes the last step, or redoes the last that was undone, and gives its name.
    pub(super) fn travel(&mut self, is_undo: bool) -> Result<String> {
        let (from, to) = match is_undo {
            true => (&mut self.done, &mut self.undone),
            false => (&mut self.undone, &mut self.done),
        };
        let step = from
            .last()
            .context("there is nothing left to undo or redo")?;
        let (name, mut writes) = (step.name.clone(), Vec::new());
        for (path, copies) in &step.files {
            let [before, after] = copies
                .each_ref()
                .map(|own| own.as_deref().map(kept).transpose());
            let write = Write {
                path: path.clone(),
                before: before?,
                after: after?,
            };
            writes.push(if is_undo { write.reversed() } else { write });
        }
        for write in &writes {
            if files::read_if_any(&write.path)? != write.before {
                // Or else it would stand for ever in the way of the steps in other files.
                from.pop();
                self.save()?;
                let file = files::name(&write.path);
                bail!("another program has changed {file} since, so it is left as it is");
            }
        }
        perform(&writes)?;
        to.extend(from.pop());
        self.save().map(|()| name)
    }

    /// Undoes the last step for good.
    pub(super) fn take_back(&mut self) -> Result<()> {
        self.travel(true)?;
        self.undone.pop();
        self.save()
    }

    /// Writes the index, and deletes the copies that it no longer names.
    fn save(&self) -> Result<()> {
        let index = Path::new(FOLDER).join(INDEX);
        files::replace(&index, &serde_json::to_vec(self)?)?;
        let files = self
            .done
            .iter()
            .chain(&self.undone)
            .flat_map(|step| &step.files);
        let named = files.flat_map(|(_, copies)| copies).flatten();
        let named: HashSet<_> = named.map(|name| Path::new(FOLDER).join(name)).collect();
        for path in files::list(FOLDER.as_ref()) {
            if path != index && !named.contains(&path) {
                let _ = std::fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// Keeps a copy of `bytes`, and gives its name.
fn keep(bytes: &[u8]) -> Result<String> {
    let name = files::digest(bytes);
    let path = Path::new(FOLDER).join(&name);
    check_inside(&path)?;
    if !path.exists() {
        files::make_folder_of(&path)?;
        files::replace(&path, bytes)?;
    }
    Ok(name)
}

fn kept(name: &str) -> Result<Vec<u8>> {
    let bytes = std::fs::read(Path::new(FOLDER).join(name)).ok();
    (bytes.filter(|bytes| files::digest(bytes) == name))
        .with_context(|| format!("the copy that this needs is gone from {FOLDER}"))
}
