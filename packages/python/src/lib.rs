//! `hcnn._native`. The Python beside it is the public, typed API; options and replies cross as JSON.

mod checkpoint;
mod model;
mod work;

use std::ffi::OsString;
use std::fmt::Display;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    hcnn,
    Error,
    PyException,
    "A file, a model or an option cannot be used. The message names the cause and the remedy."
);

fn failed(error: impl Display) -> PyErr {
    Error::new_err(format!("{error:#}"))
}

/// Runs the `trainer` command, and returns its exit status.
#[pyfunction]
fn run_trainer(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| hcnn_trainer::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::checkpoint::{Checkpoint, project};
    #[pymodule_export]
    use super::model::{Model, Visit};
    #[pymodule_export]
    use super::{Error, run_trainer};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
