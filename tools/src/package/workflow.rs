//! Lints the release workflow.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::process::{cache_dir, lock_installing, output, run};
use crate::{cmd, consent};

/// Finds actionlint on `PATH`, or else gets it from conda-forge, as Debian lacks it.
pub fn set_up() -> Result<PathBuf> {
    let _installing = lock_installing()?;
    let prefix = cache_dir().join("actionlint");
    let own = prefix.join("bin/actionlint");
    for program in ["actionlint".into(), own.clone()] {
        if output(cmd!("{program} -version")).is_ok() {
            return Ok(program);
        }
    }
    consent::to_install("actionlint, from conda-forge")?;
    run(cmd!(
        "micromamba create --yes --quiet --channel conda-forge --prefix {prefix} actionlint"
    ))
    .context("please install actionlint: https://github.com/rhysd/actionlint")?;
    Ok(own)
}

pub fn lint() -> Result<()> {
    let actionlint = set_up()?;
    run(cmd!("{actionlint} .github/workflows/release.yml"))
}
