//! Builds, lints and tests the wheel.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::copy;
use crate::cmd;
use crate::process::{install_once, output_dir, run};
use crate::programs::PYTHON;

/// A virtual environment's folder of programs.
const SCRIPTS: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const PIP_INSTALL: [&str; 3] = ["install", "--quiet", "--disable-pip-version-check"];

/// Installs maturin and the linters into a virtual environment of their own, and returns the
/// folder that has them.
pub fn set_up() -> Result<PathBuf> {
    environment("python-tools", &folder().join("requirements.txt"))
}

/// The same for any `list` of packages.
pub fn environment(name: &str, list: &Path) -> Result<PathBuf> {
    let environment = output_dir(name)?;
    install_once(list, &environment, || {
        let tools = make_environment(&environment)?;
        run(cmd!("{tools}/pip {PIP_INSTALL...} -r {list}"))
    })?;
    Ok(environment.join(SCRIPTS))
}

/// Builds the wheel for a release into `dir`, and returns it.
pub fn build(cargo_flag: Option<&str>, dir: &Path) -> Result<PathBuf> {
    wheel(
        maturin()?.args(["--release", "--strip"]).args(cargo_flag),
        dir,
    )
}

/// Runs Ruff on all the project's Python, and mypy on all but the tests.
pub fn lint() -> Result<()> {
    let (tools, probes) = (set_up()?, crate::bench::python::folder());
    run(cmd!(
        "{tools}/ruff format --check --quiet --no-cache packages {probes}"
    ))?;
    run(cmd!(
        "{tools}/ruff check --quiet --no-cache packages {probes}"
    ))?;
    run(mypy(&probes)?.arg("."))?;
    run(mypy(&folder())?.args(["hcnn", "examples", "../arduino/extras"]))
}

/// Installs a wheel outside the checkout, and tests it there against `trainer`.
pub fn test(trainer: &Path) -> Result<()> {
    let (work, source) = (tempfile::tempdir()?, folder());
    let work = work.path();
    let mut build = maturin()?;
    build
        .args(["--profile", "checked"])
        .env("REAL_CARGO", env::var_os("CARGO").unwrap_or("cargo".into()))
        .env("CARGO", source.join("tests/cargo"));
    let wheel = wheel(&mut build, work)?;
    let user = make_environment(&work.join("environment"))?;
    run(cmd!("{user}/pip {PIP_INSTALL...} --no-index {wheel}"))?;

    let mut tests = cmd!("{user}/python -B -m unittest discover --start-directory {source}/tests");
    tests.env("SOURCE_DATE_EPOCH", crate::trainer::FIRST_DAY);
    run(tests.current_dir(work).env("TRAINER", trainer))?;
    // A user's type checker finds the types in the installed wheel.
    let files = [user.join("python"), source.join("examples/kiosk.py")];
    run(mypy(work)?.arg("--python-executable").args(files))
}

fn folder() -> PathBuf {
    super::folder().join("python")
}

/// Returns its folder of programs.
fn make_environment(environment: &Path) -> Result<PathBuf> {
    run(cmd!("{PYTHON} -m venv --clear {environment}"))
        .context("please install Python's venv; on Debian or Ubuntu that is python3-venv")?;
    Ok(environment.join(SCRIPTS))
}

fn mypy(dir: &Path) -> Result<Command> {
    let (tools, cache) = (set_up()?, output_dir("mypy")?);
    let mut command = cmd!("{tools}/mypy --strict --python-version=3.10 --cache-dir {cache}");
    command.current_dir(dir);
    Ok(command)
}

fn maturin() -> Result<Command> {
    let tools = set_up()?;
    Ok(cmd!(
        "{tools}/maturin build --locked --manifest-path packages/python/Cargo.toml"
    ))
}

/// Finishes the command `maturin`, whose wheel's name depends on the computer, and puts that in `dir`.
fn wheel(maturin: &mut Command, dir: &Path) -> Result<PathBuf> {
    let out = tempfile::tempdir()?;
    run(maturin.arg("--out").arg(out.path()))?;
    let built = fs::read_dir(&out)?.next();
    let built = built.context("maturin wrote no wheel")??;
    let wheel = dir.join(built.file_name());
    copy(&built.path(), &wheel)?;
    Ok(wheel)
}
