//! Lints the release workflow.

use std::process::Command;

use anyhow::{Context, Result};

use crate::consent;
use crate::process::{cache_dir, command, lock_installing, output, root, run};

const ACTIONLINT: &str = "actionlint";

/// Finds actionlint on `PATH`, or else gets it from conda-forge, as Debian lacks it.
pub fn set_up() -> Result<Command> {
    let _installing = lock_installing()?;
    let prefix = cache_dir().join(ACTIONLINT);
    let own = prefix.join("bin").join(ACTIONLINT);
    for program in [ACTIONLINT.as_ref(), own.as_path()] {
        if output(command(program).arg("-version")).is_ok() {
            return Ok(command(program));
        }
    }
    consent::to_install("actionlint, from conda-forge")?;
    run(command("micromamba")
        .args("create --yes --quiet --channel conda-forge --prefix".split(' '))
        .arg(prefix)
        .arg(ACTIONLINT))
    .context("please install actionlint: https://github.com/rhysd/actionlint")?;
    Ok(command(own))
}

pub fn lint() -> Result<()> {
    run(set_up()?
        .current_dir(root())
        .arg(".github/workflows/release.yml"))
}
