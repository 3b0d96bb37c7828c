//! `cargo xtask package`: what people without Rust install.

mod assembly;
pub mod embedded;
pub mod python;
pub mod workflow;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Subcommand};

use crate::process::{output_dir, root, run};
use crate::{cmd, targets, web};
use embedded::Ecosystem;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A package. Its path is the last line printed.
#[derive(Subcommand)]
pub enum Package {
    /// A wheel for this kind of computer, with the `trainer` command
    Python(Teacher),
    /// The WebAssembly engine, for Node and browsers
    Npm,
    /// A library for the Arduino IDE and PlatformIO
    Arduino(embedded::Options),
    /// A component for Espressif's chips
    EspIdf(embedded::Options),
    /// A Zephyr module
    Zephyr(embedded::Options),
    /// The header, an archive for each processor, and a CMake package
    C(embedded::Options),
    /// The `trainer` program for this kind of computer
    Trainer(Teacher),
}

#[derive(Args)]
pub struct Teacher {
    /// Leave out the teacher, which takes minutes to build
    #[arg(long)]
    no_teacher: bool,
}

impl Teacher {
    fn cargo_flag(&self) -> Option<&'static str> {
        self.no_teacher.then_some("--no-default-features")
    }
}

impl Package {
    /// Builds it into `target/packages`, and returns the file.
    pub fn build(&self) -> Result<PathBuf> {
        let dir = output_dir("packages")?;
        match self {
            Self::Python(teacher) => python::build(teacher.cargo_flag(), &dir),
            Self::Npm => web::pack(&dir),
            Self::Arduino(options) => Ecosystem::Arduino.build(options, &dir),
            Self::EspIdf(options) => Ecosystem::EspIdf.build(options, &dir),
            Self::Zephyr(options) => Ecosystem::Zephyr.build(options, &dir),
            Self::C(options) => Ecosystem::C.build(options, &dir),
            Self::Trainer(teacher) => trainer(teacher, &dir),
        }
    }
}

fn trainer(teacher: &Teacher, dir: &Path) -> Result<PathBuf> {
    let features = teacher.cargo_flag();
    run(cmd!(
        "cargo build --locked --release -p hcnn-trainer --target-dir target {features...}"
    ))?;
    let name = format!("trainer{EXE_SUFFIX}");
    let (built, work) = (root().join("target/release"), tempfile::tempdir()?);
    let contents = work.path().join("hcnn");
    copy(&built.join(&name), &contents.join(name))?;
    zip(&contents, dir, &format!("trainer-{}", targets::host()?))
}

/// Adds the licences to the folder `contents`, and makes it the one entry of a ZIP file in `dir`.
fn zip(contents: &Path, dir: &Path, name: &str) -> Result<PathBuf> {
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&root().join(licence), &contents.join(licence))?;
    }
    let file = dir.join(format!("hcnn-{name}-{VERSION}.zip"));
    // Unlike `zip`, it is the same program on every system.
    let (parent, entry) = (contents.with_file_name(""), contents.file_name());
    run(cmd!("cmake -E tar cf {file} --format=zip {entry...}").current_dir(parent))?;
    Ok(file)
}

/// Copies a file, making its folder.
fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    fs::copy(from, to).with_context(|| format!("cannot copy {}", from.display()))?;
    Ok(())
}

/// The packages' sources.
pub fn folder() -> PathBuf {
    root().join("packages")
}
