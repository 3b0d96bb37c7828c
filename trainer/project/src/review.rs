//! The logs that a project keeps, and which of their misses the keeper has dealt with.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hcnn_pipeline::Observer;
use hcnn_pipeline::deliver::log::{self, Record};
use hcnn_pipeline::review::{Reviewed, join};

use crate::files;

/// The folder that the workbench puts logs in.
pub const LOGS: &str = "logs";
pub const REVIEWED: &str = ".trainer/reviewed.json";

pub fn read_log(path: &std::path::Path, observer: &dyn Observer) -> Result<Vec<Record>> {
    Ok(log::read(&files::open(path)?, observer)?)
}

/// The files in [`LOGS`]. A link may lead out of the project's folder.
pub fn log_paths() -> Vec<PathBuf> {
    let mut paths = files::list(LOGS.as_ref());
    paths.retain(|path| files::check_inside(path).is_ok());
    paths
}

/// The records of those files, and why any of them could not be read.
pub fn kept_logs(observer: &dyn Observer) -> (Vec<Record>, Vec<String>) {
    let (mut logs, mut faults) = (Vec::new(), Vec::new());
    for path in log_paths() {
        match read_log(&path, observer) {
            Ok(records) => logs.push(records),
            Err(error) => faults.push(format!("{error:#}")),
        }
    }
    (join(&logs), faults)
}

/// What the `bytes` of [`REVIEWED`] hold, if there is such a file.
pub fn reviewed(bytes: Option<&[u8]>) -> Result<Reviewed> {
    let read = bytes.map(serde_json::from_slice).transpose();
    let damaged = || format!("{REVIEWED} is damaged; delete it to see every miss again");
    Ok(read.with_context(damaged)?.unwrap_or_default())
}
