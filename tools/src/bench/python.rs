//! The probes that are written in Python, for its parser and its networks.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::consent;
use crate::process::{command, lock, output_dir, root, run};

pub fn folder() -> PathBuf {
    root().join("tools/probes/python")
}

/// A command that runs a script on one thread. Its libraries are installed first if need be.
pub(super) fn script(name: &str) -> Result<Command> {
    let _installing = lock("micromamba")?;
    let (environment, list) = (
        output_dir("")?.join("baselines-python"),
        folder().join("environment.yml"),
    );
    let (wanted, installed) = (fs::read(&list)?, environment.join("installed.yml"));
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        consent::to_install("spaCy, PyTorch and scikit-learn from conda-forge, into target/")?;
        let mut create = command("micromamba");
        create.args(["create", "--yes", "--quiet", "--prefix"]);
        run(create.arg(&environment).arg("--file").arg(list))
            .context("this part needs micromamba on the PATH")?;
        fs::write(installed, wanted)?;
    }
    let mut python = command(environment.join("bin/python"));
    python.arg("-B").arg(folder().join(name));
    python.env("OMP_NUM_THREADS", "1");
    Ok(python)
}
