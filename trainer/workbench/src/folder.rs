//! The project's folder, which is the current one: what lies in it, and the steps that change it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use hcnn_pipeline::edit::RowKeys;
use hcnn_pipeline::message::quoted;
use hcnn_project::files;
use hcnn_project::writes::{self, Write};
use serde::Serialize;
use ts_rs::TS;

use crate::history::History;
use crate::reading::Reading;

const KEYS: &str = ".trainer/rows.json";

const MAX_NAME_BYTES: usize = 120;

#[derive(Default)]
pub struct Folder {
    pub history: History,
    pub reading: Arc<Reading>,
    /// By the sheets' names.
    keys: BTreeMap<String, RowKeys>,
}

/// What came of an action.
#[derive(Serialize, TS)]
pub struct Done {
    pub message: String,
    /// The id of the step that it took, if it can be undone.
    pub step: Option<u64>,
    /// The file that it is about.
    pub file: Option<String>,
}

impl Done {
    /// For an action that cannot be undone, or that changed nothing.
    pub fn saying(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            step: None,
            file: None,
        }
    }

    pub fn about(self, path: &Path) -> Self {
        Self {
            file: Some(files::name(path)),
            ..self
        }
    }
}

impl Folder {
    pub fn open() -> Result<Self> {
        Ok(Self {
            history: History::open()?,
            keys: files::remembered(KEYS.as_ref()),
            ..Self::default()
        })
    }

    /// Reads the files again if they have changed, and gives what had to be rewritten to follow that.
    pub fn refresh(&mut self) -> Vec<Write> {
        let mut writes = Vec::new();
        if self.reading.is_stale() {
            self.reading = Arc::new(Reading::new(&mut writes));
        }
        writes
    }

    /// Performs `writes` as one step, with whatever follows from them.
    pub fn step(&mut self, name: &str, message: String, writes: Vec<Write>) -> Result<Done> {
        let Some(id) = self.history.add(name, writes, writes::perform)? else {
            return Ok(Done::saying("nothing has changed, as it was so already"));
        };
        let followed = self.refresh();
        self.history.extend(&followed)?;
        Ok(Done {
            step: Some(id),
            ..Done::saying(message)
        })
    }

    pub fn travel(&mut self, id: u64, is_undo: bool) -> Result<Done> {
        let verb = if is_undo { "undone" } else { "redone" };
        Ok(Done::saying(format!(
            "{verb}: {}",
            self.history.travel(id, is_undo)?
        )))
    }

    pub fn keys(&self, sheet: &str) -> RowKeys {
        self.keys.get(sheet).cloned().unwrap_or_default()
    }

    pub fn set_keys(&mut self, sheet: &str, keys: RowKeys) -> Result<()> {
        if self.keys.get(sheet) == Some(&keys) {
            return Ok(());
        }
        self.keys.retain(|name, _| Path::new(name).exists());
        self.keys.insert(sheet.into(), keys);
        files::remember(KEYS.as_ref(), &self.keys)
    }
}

/// `name` as that of a file directly in a folder, if every system can hold one so called.
pub fn file_name(name: &str) -> Result<PathBuf> {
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
pub fn unused(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    let mut paths = std::iter::once(path.into()).chain(numbered);
    paths
        .find(|own| own.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Whether Excel or LibreOffice has left its mark that it has the file open.
pub fn is_open_elsewhere(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let marks = [format!("~${name}"), format!(".~lock.{name}#")];
    marks.iter().any(|mark| path.with_file_name(mark).exists())
}
