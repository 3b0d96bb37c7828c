//! Gets Debian packages without removing, upgrading or downgrading any that is installed.

use std::env::consts::ARCH;
use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{output, run};

/// Debian's package tools.
pub struct Apt {
    /// Where to look for them.
    pub search_path: OsString,
    /// Where packages are unpacked. Its `bin` starts their programs.
    pub folder: PathBuf,
}

/// What `apt-get install` would do.
struct Simulation {
    /// Each package that it would fetch, as `name=version`.
    fetched: Vec<String>,
    /// The installed packages that it would remove or replace.
    harmed: Vec<String>,
}

impl Simulation {
    /// Reads lines such as `Remv a [1]`, `Inst b (2 ...)` and, for a change of version,
    /// `Inst c [1] (2 ...)`.
    fn parse(text: &str) -> Self {
        let (mut fetched, mut harmed) = (Vec::new(), Vec::new());
        for line in text.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["Remv" | "Purg", name, ..] => harmed.push(name.to_owned()),
                ["Inst", name, ref rest @ ..] => {
                    if rest.first().is_some_and(|old| old.starts_with('[')) {
                        harmed.push(name.to_owned());
                    }
                    let version = rest.iter().find_map(|word| word.strip_prefix('('));
                    fetched.extend(version.map(|version| format!("{name}={version}")));
                }
                _ => {}
            }
        }
        Self { fetched, harmed }
    }
}

impl Apt {
    pub fn is_present(&self) -> bool {
        output(self.command("apt-get").arg("--version")).is_ok()
    }

    /// Refreshes the list of packages.
    pub fn update(&self) -> Result<()> {
        run(self.apt_get_as_root()?.arg("update"))
    }

    /// Installs `packages` if that only adds to the system and is permitted. Otherwise unpacks
    /// them into the folder `name`.
    pub fn supply(&self, name: &str, packages: &[&str]) -> Result<()> {
        let install = ["install", "--no-install-recommends", "--no-upgrade"];
        let mut simulate = self.command("apt-get");
        simulate.arg("--simulate").args(install).args(packages);
        let Simulation { fetched, harmed } = Simulation::parse(&output(&mut simulate)?);
        if harmed.is_empty() {
            eprintln!("Installing {}", packages.join(" "));
            let mut command = self.apt_get_as_root()?;
            command.args(install).args(["--yes", "--no-remove"]);
            match run(command.args(packages)) {
                Ok(()) => return Ok(()),
                Err(error) => eprintln!("{error:#}"),
            }
        } else {
            let harmed = harmed.join(" ");
            eprintln!("Installing {name} would remove or replace {harmed}");
        }
        self.unpack(&self.folder.join("unpacked").join(name), &fetched)
    }

    fn unpack(&self, destination: &Path, packages: &[String]) -> Result<()> {
        eprintln!("Unpacking it into {} instead", destination.display());
        let bin = self.folder.join("bin");
        fs::create_dir_all(&bin)?;
        let downloads = tempfile::tempdir_in(&self.folder)?;
        let mut download = self.command("apt-get");
        download.current_dir(&downloads).args(["-qq", "download"]);
        output(download.args(packages))?;
        _ = fs::remove_dir_all(destination);
        fs::create_dir_all(destination)?;
        for package in fs::read_dir(&downloads)? {
            let package = package?.path();
            run(self.command("dpkg").arg("-x").arg(package).arg(destination))?;
        }
        // Last, so that a program is never found half unpacked.
        for program in fs::read_dir(destination.join("usr/bin"))? {
            let program = program?;
            let script = downloads.path().join("launcher");
            fs::write(&script, launcher(destination, &program.path()))?;
            run(self.command("chmod").arg("755").arg(&script))?;
            fs::rename(script, bin.join(program.file_name()))?;
        }
        Ok(())
    }

    fn apt_get_as_root(&self) -> Result<Command> {
        let is_root = output(self.command("id").arg("-u"))? == "0";
        let mut command = self.command(if is_root { "env" } else { "sudo" });
        if !is_root && !io::stdin().is_terminal() {
            command.arg("--non-interactive");
        }
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        command.args(["-o", "DPkg::Lock::Timeout=300"]);
        Ok(command)
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env("PATH", &self.search_path);
        command
    }
}

/// A script that starts `program` with the libraries that were unpacked beside it, in `root`.
fn launcher(root: &Path, program: &Path) -> String {
    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    let (root, program) = (quoted(root), quoted(program));
    format!(
        r#"#!/bin/sh
root={root}
libraries="$root/usr/lib/{ARCH}-linux-gnu:$root/lib/{ARCH}-linux-gnu:$root/usr/lib"
export LD_LIBRARY_PATH="$libraries${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
exec {program} "$@"
"#
    )
}
