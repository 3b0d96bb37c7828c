//! The probes that are written in Python, for its parser and its networks.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::package;
use crate::process::{install_once, output_dir, root, run};
use crate::{cmd, consent};

pub fn folder() -> PathBuf {
    root().join("tools/probes/python")
}

/// A command that runs a script on one thread. Its libraries are installed first if need be.
pub(super) fn script(name: &str) -> Result<Command> {
    let (environment, scripts) = (output_dir("")?.join("baselines-python"), folder());
    let list = scripts.join("environment.yml");
    install_once(&list, &environment, || {
        consent::to_install("spaCy, PyTorch and scikit-learn from conda-forge, into target/")?;
        run(cmd!(
            "micromamba create --yes --quiet --prefix {environment} --file {list}"
        ))
        .context("this part needs micromamba on the PATH")
    })?;
    let mut python = cmd!("{environment}/bin/python -B {scripts}/{name}");
    python.env("OMP_NUM_THREADS", "1");
    Ok(python)
}

/// The same for `peers.py`, whose libraries are few.
pub(super) fn peers() -> Result<Command> {
    let scripts = folder();
    let programs = package::python::environment("peers-python", &scripts.join("peers.txt"))?;
    let mut python = cmd!("{programs}/python -B {scripts}/peers.py");
    python.env("OMP_NUM_THREADS", "1");
    Ok(python)
}
