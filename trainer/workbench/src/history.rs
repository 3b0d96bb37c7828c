//! Every write of the page's, kept on disk so that it can be undone, after a restart too.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use hcnn_project::files::{self, check_inside};
use hcnn_project::review::LOGS;
use hcnn_project::writes::{Write, perform};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const FOLDER: &str = ".trainer/history";
const INDEX: &str = "steps.json";
const MAX_STEPS: usize = 100;

/// Older steps are forgotten once the copies take more than this.
const MAX_BYTES: usize = 256 << 20;

/// One action of the keeper's.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Step {
    /// When it was taken, in microseconds since 1970.
    #[serde(default)]
    pub id: u64,
    /// What it did, in words.
    pub name: String,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    #[serde(flatten)]
    step: Step,
    /// Each file, and the names of its copies before and after.
    files: Vec<(PathBuf, [Option<String>; 2])>,
    bytes: usize,
}

impl Kept {
    fn add(&mut self, writes: &[Write]) -> Result<()> {
        for Write {
            path,
            before,
            after,
        } in writes
        {
            let [before, after] = [before, after].map(|bytes| {
                self.bytes += bytes.as_ref().map_or(0, Vec::len);
                bytes.as_deref().map(keep).transpose()
            });
            match self.files.iter_mut().find(|own| own.0 == *path) {
                Some(own) => own.1[1] = after?,
                None => self.files.push((path.clone(), [before?, after?])),
            }
        }
        Ok(())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    done: Vec<Kept>,
    undone: Vec<Kept>,
}

impl History {
    /// What an earlier run left, without any copy of a log: deleting one must leave nothing.
    pub fn open() -> Result<Self> {
        let mut history: Self = files::remembered(&Path::new(FOLDER).join(INDEX));
        for steps in [&mut history.done, &mut history.undone] {
            steps.retain(|own| own.files.iter().all(|file| !file.0.starts_with(LOGS)));
            for own in steps.iter_mut().filter(|own| own.step.name.contains('"')) {
                own.step.name = "settle a question".into();
            }
        }
        history.save().map(|()| history)
    }

    /// The steps that would be undone and redone next.
    pub fn next(&self) -> [Option<Step>; 2] {
        [&self.done, &self.undone].map(|steps| Some(steps.last()?.step.clone()))
    }

    /// Has `act` perform `writes`, as one step, and gives its id. There is none if nothing changes.
    pub fn add(
        &mut self,
        name: &str,
        mut writes: Vec<Write>,
        act: fn(&[Write]) -> Result<()>,
    ) -> Result<Option<u64>> {
        writes.retain(|write| write.before != write.after);
        if writes.is_empty() {
            return Ok(None);
        }
        let id = SystemTime::UNIX_EPOCH.elapsed()?.as_micros() as u64;
        let mut kept = Kept {
            step: Step {
                id,
                name: name.into(),
            },
            files: Vec::new(),
            bytes: 0,
        };
        // The copies come first, so that no write is made that cannot be undone.
        kept.add(&writes)?;
        act(&writes)?;
        self.done.push(kept);
        self.undone.clear();
        let bytes = |steps: &[Kept]| steps.iter().map(|step| step.bytes).sum::<usize>();
        while self.done.len() > MAX_STEPS || self.done.len() > 1 && bytes(&self.done) > MAX_BYTES {
            self.done.remove(0);
        }
        self.save().map(|()| Some(id))
    }

    /// Makes `writes` that followed from the last step a part of it.
    pub fn extend(&mut self, writes: &[Write]) -> Result<()> {
        match self.done.last_mut().filter(|_| !writes.is_empty()) {
            Some(last) => last.add(writes).and_then(|()| self.save()),
            None => Ok(()),
        }
    }

    /// Undoes or redoes the step with this `id`, and gives its name.
    pub fn travel(&mut self, id: u64, is_undo: bool) -> Result<String> {
        let (from, to) = match is_undo {
            true => (&mut self.done, &mut self.undone),
            false => (&mut self.undone, &mut self.done),
        };
        let position = from.iter().rposition(|own| own.step.id == id);
        let position = position.context("that step is no longer there to take back")?;
        let (name, mut writes) = (from[position].step.name.clone(), Vec::new());
        for (path, copies) in &from[position].files {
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
                // Or else the last would stand for ever in the way of the steps in other files.
                from.truncate(from.len() - usize::from(position + 1 == from.len()));
                self.save()?;
                bail!(
                    "{} has been changed again since, so it is left as it is",
                    files::name(&write.path)
                );
            }
        }
        perform(&writes)?;
        to.push(from.remove(position));
        self.save().map(|()| name)
    }

    /// Undoes a step for good.
    pub fn take_back(&mut self, id: u64) -> Result<()> {
        self.travel(id, true)?;
        self.undone.pop();
        self.save()
    }

    /// Writes the index, and deletes the copies that it no longer names.
    fn save(&self) -> Result<()> {
        let index = Path::new(FOLDER).join(INDEX);
        files::remember(&index, self)?;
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
