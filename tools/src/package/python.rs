//! Builds, lints and tests the wheel.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::copy;
use crate::process::{self, lock, output_dir, root, run};
use crate::programs::PYTHON;

/// Installs maturin and the linters into a virtual environment of their own, and returns that.
pub fn set_up() -> Result<PathBuf> {
    let _installing = lock("pip")?;
    let environment = output_dir("python-tools")?;
    let requirements = folder().join("requirements.txt");
    let (wanted, installed) = (fs::read(&requirements)?, environment.join("installed.txt"));
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        make_environment(&environment)?;
        run(pip_install(&environment).arg("-r").arg(requirements))?;
        fs::write(installed, wanted)?;
    }
    Ok(environment)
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
    let tools = set_up()?;
    let probes = crate::bench::python::folder();
    for verb in ["format --check", "check"] {
        run(program(&tools, "ruff")
            .args(verb.split(' '))
            .args(["--quiet", "--no-cache"])
            .args([&super::folder(), &probes]))?;
    }
    run(mypy(&tools)?.current_dir(probes).arg("."))?;
    run(mypy(&tools)?
        .current_dir(folder())
        .args(["hcnn", "examples", "../arduino/extras"]))
}

/// Installs a wheel outside the checkout, and tests it there against `trainer`.
pub fn test(trainer: &Path) -> Result<()> {
    let work = tempfile::tempdir()?;
    let work = work.path();
    let mut build = maturin()?;
    build
        .args(["--profile", "checked"])
        .env("REAL_CARGO", env::var_os("CARGO").unwrap_or("cargo".into()))
        .env("CARGO", folder().join("tests/cargo"));
    let wheel = wheel(&mut build, work)?;
    let environment = work.join("environment");
    make_environment(&environment)?;
    run(pip_install(&environment).arg("--no-index").arg(wheel))?;

    let python = || program(&environment, "python");
    run(python()
        .current_dir(work)
        .args(["-B", "-m", "unittest", "discover", "--start-directory"])
        .arg(folder().join("tests"))
        .env("TRAINER", trainer))?;
    // A user's type checker finds the types in the installed wheel.
    run(mypy(&set_up()?)?
        .current_dir(work)
        .arg("--python-executable")
        .arg(python().get_program())
        .arg(folder().join("examples/kiosk.py")))
}

fn folder() -> PathBuf {
    super::folder().join("python")
}

fn make_environment(environment: &Path) -> Result<()> {
    let mut venv = PYTHON.command()?;
    run(venv.args(["-m", "venv", "--clear"]).arg(environment))
        .context("please install Python's venv; on Debian or Ubuntu that is python3-venv")
}

fn program(environment: &Path, name: &str) -> Command {
    let scripts = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    process::outside_cargo(scripts.join(format!("{name}{EXE_SUFFIX}")))
}

fn pip_install(environment: &Path) -> Command {
    let mut command = program(environment, "pip");
    command.args(["install", "--quiet", "--disable-pip-version-check"]);
    command
}

fn mypy(tools: &Path) -> Result<Command> {
    let mut command = program(tools, "mypy");
    command.args(["--strict", "--python-version=3.10", "--cache-dir"]);
    command.arg(output_dir("mypy")?);
    Ok(command)
}

fn maturin() -> Result<Command> {
    let mut command = program(&set_up()?, "maturin");
    command.current_dir(root());
    command.args(["build", "--locked", "--manifest-path"]);
    command.arg(folder().join("Cargo.toml"));
    Ok(command)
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
