//! `cargo xtask release-check`: uses the packaged crates as their users will, outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{DENY_WARNINGS, lock, output, output_dir, root, run};
use crate::{cmd, targets, trainer};

const CRATES: [&str; 7] = [
    "hcnn",
    "hcnn-c",
    "hcnn-read",
    "hcnn-pipeline",
    "hcnn-project",
    "hcnn-workbench",
    "hcnn-trainer",
];
const DOCUMENTS: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];
const VERSION: &str = env!("CARGO_PKG_VERSION");
const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

const QUESTION: &str = "what time do you close today?";
const ANSWER: &str = "opening_hours";

const FIRMWARE: &str = r#"#![no_std]
#![no_main]

use core::hint::black_box;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    let model = hcnn::Model::from_bytes(black_box(&[])).unwrap();
    let mut workspace = hcnn::Workspace::<1024>::new();
    let mut engine = workspace.engine(&model).unwrap();
    engine.push(b"when do you open?");
    black_box(engine.rank().text());
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
"#;

/// Checks the last commit, with or without the trainer's `teacher` feature.
pub fn check(teacher: bool) -> Result<()> {
    let _checking = lock("release-check")?;
    check_rust_version()?;
    // `cargo xtask test` leaves this out, as it gives the dependencies other features.
    run(cmd!(
        "cargo clippy -p hcnn-trainer --no-default-features {DENY_WARNINGS...}"
    ))?;
    let work = tempfile::tempdir()?;
    let release = Release {
        work: work.path(),
        builds: output_dir("release-check")?,
        teacher,
    };
    release.package()?;
    release.build_firmware()?;
    run(release
        .cargo_with_packages("build --release")
        .current_dir(release.unpacked("hcnn-c")))?;

    let mut install = release.cargo_with_packages("install");
    install.arg("--path").arg(release.unpacked("hcnn-trainer"));
    release.try_trainer("packaged", &mut install)?;
    let mut install = release.cargo("install hcnn-trainer --git");
    install.arg(format!("file://{}", root().display()));
    release.try_trainer("git", &mut install)?;

    let caveat = if teacher { "" } else { ", without the teacher" };
    eprintln!("The release check passed{caveat}.");
    Ok(())
}

/// The README names the declared version, and no locked dependency declares a later one.
fn check_rust_version() -> Result<()> {
    let promise = format!("Rust {RUST_VERSION} or later");
    let readme = fs::read_to_string(root().join("README.md"))?;
    ensure!(
        readme.contains(&promise),
        "README.md must say \"{promise}\", as Cargo.toml does"
    );
    let metadata = output(cmd!("cargo metadata --format-version 1 --all-features"))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    for package in metadata["packages"].as_array().context("no packages")? {
        let needed = package["rust_version"].as_str().unwrap_or(RUST_VERSION);
        ensure!(
            numbers(needed) <= numbers(RUST_VERSION),
            "{} needs Rust {needed}; raise rust-version, or use an older release of it",
            package["name"]
        );
    }
    Ok(())
}

fn numbers(version: &str) -> [u32; 3] {
    let mut parts = version.split('.').flat_map(str::parse);
    [(); 3].map(|()| parts.next().unwrap_or(0))
}

struct Release<'w> {
    /// Outside the checkout, so that its workspace, lock file and settings do not apply.
    work: &'w Path,
    /// Shared by every step and kept, so that dependencies build once.
    builds: PathBuf,
    teacher: bool,
}

impl Release<'_> {
    fn cargo(&self, arguments: &str) -> Command {
        let mut command = cmd!("cargo");
        command.args(arguments.split(' ')).current_dir(self.work);
        command.env("CARGO_TARGET_DIR", &self.builds);
        command
    }

    /// As if the libraries had been published.
    fn cargo_with_packages(&self, arguments: &str) -> Command {
        let mut command = self.cargo(arguments);
        for name in CRATES
            .into_iter()
            .filter(|name| !["hcnn-c", "hcnn-trainer"].contains(name))
        {
            let path = self.unpacked(name);
            command.arg(format!(
                "--config=patch.crates-io.{name}.path='{}'",
                path.display()
            ));
        }
        command
    }

    fn unpacked(&self, name: &str) -> PathBuf {
        self.work.join(format!("{name}-{VERSION}"))
    }

    /// Packages and unpacks each crate.
    fn package(&self) -> Result<()> {
        // The later steps build every package. Cargo's own build would repeat that in debug mode.
        let mut package = self.cargo("package --locked --no-verify");
        let names = CRATES.map(|name| format!("--package={name}"));
        run(package.current_dir(root()).args(names))?;
        for name in CRATES {
            let archive = self.builds.join(format!("package/{name}-{VERSION}.crate"));
            run(cmd!("tar -xzf {archive}").current_dir(self.work))?;
            for document in DOCUMENTS {
                let packaged = fs::read(self.unpacked(name).join(document));
                ensure!(
                    packaged.ok() == Some(fs::read(root().join(document))?),
                    "the package {name} lacks the text of {document}"
                );
            }
        }
        Ok(())
    }

    /// Links a new `no_std` program that depends on core.
    fn build_firmware(&self) -> Result<()> {
        let dir = self.work.join("firmware");
        fs::create_dir_all(dir.join("src"))?;
        fs::write(dir.join("src/main.rs"), FIRMWARE)?;
        let manifest = format!(
            "[package]\nname = 'firmware'\nedition = '2024'\n[dependencies]\nhcnn = '{VERSION}'"
        );
        fs::write(dir.join("Cargo.toml"), manifest)?;
        for target in [targets::CORTEX_M4F, targets::CORTEX_M0] {
            targets::require(target)?;
            for features in ["", "hcnn/passages"] {
                run(self
                    .cargo_with_packages("build --release")
                    .current_dir(&dir)
                    .args(["--target", target, "--features", features]))?;
            }
        }
        Ok(())
    }

    /// Finishes the command `install`, then takes its trainer from `init` to an answer.
    fn try_trainer(&self, name: &str, install: &mut Command) -> Result<()> {
        let (prefix, project) = (self.work.join(name), self.work.join(name).join("kiosk"));
        install.args((!self.teacher).then_some("--no-default-features"));
        run(install.arg("--root").arg(&prefix))?;
        let program = prefix.join(format!("bin/trainer{EXE_SUFFIX}"));
        fs::create_dir(&project)?;
        let model = trainer::starter_model(&program, &project)?;
        let reply = output(cmd!("{program} ask --json {model} {QUESTION}"))?;
        ensure!(
            serde_json::from_str::<Value>(&reply)?["answer"] == ANSWER,
            "the {name} trainer should answer {QUESTION:?} with {ANSWER}, and said {reply}"
        );
        eprintln!("> {QUESTION}\n{ANSWER}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        assert_eq!(numbers("1.89"), numbers("1.89.0"));
        assert!(numbers("1.89") < numbers("1.89.1") && numbers("1.89") < numbers("1.100"));
    }
}
