//! Fitting and exporting.

use std::path::{self, PathBuf};

use hcnn_pipeline::{learn, pack};
use hcnn_project::project::Project;
use hcnn_project::{files, sources};
use hcnn_trainer::ExportOptions;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::{failed, work};

/// The current folder's `trainer.toml`, as JSON.
#[pyfunction]
pub fn project() -> PyResult<String> {
    Project::load().map_err(failed)?;
    Ok(Project::as_json().to_string())
}

/// Through a value, so that an error names no column of a text that the user never saw.
fn parsed<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let value = serde_json::from_str(json).and_then(serde_json::from_value);
    value.map_err(failed)
}

#[pyclass(frozen, module = "hcnn._native")]
pub struct Checkpoint {
    fitted: learn::Checkpoint,
    /// The file from whose folder its sources are named.
    home: PathBuf,
}

#[pymethods]
impl Checkpoint {
    /// `project` has the keys of `trainer.toml`, and `has_file` says whether it started as that file.
    #[staticmethod]
    fn fit(project: &str, has_file: bool, listener: &Bound<'_, PyAny>) -> PyResult<Self> {
        let project: Project = parsed(project)?;
        let home = path::absolute("model.ckpt")?;
        let fitted = work::watch(listener, |observer| {
            project.fit_all(has_file, &home, observer)
        })?;
        Ok(Self { fitted, home })
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        let fitted = files::read_checkpoint(&path).map_err(failed)?;
        let home = path::absolute(path)?;
        Ok(Self { fitted, home })
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        let mut fitted = self.fitted.clone();
        sources::rebase(&mut fitted.sources, &self.home, &path);
        files::replace(&path, &fitted.to_bytes()).map_err(failed)
    }

    fn export(&self, options: &str, listener: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let options: ExportOptions = parsed(options)?;
        let export = work::watch(listener, |observer| {
            Ok(pack::export(&self.fitted, &options, observer)?)
        })?;
        Ok(export.blob)
    }
}
