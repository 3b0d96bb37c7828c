//! Builds the trainer, and the starter model with it.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{cargo, output_dir, root, run};

/// Questions for the starter model, none of them from its training set. The last is off topic.
pub const SAMPLE_QUESTIONS: [&str; 7] = [
    "what time do you close today?",
    "How much is a ticket for my kids",
    "where can i get a coffee",
    "is there a lift for a wheelchair?",
    "am I allowed to take pictures",
    "I left my umbrella somewhere. Has anyone handed it in?",
    "explain quantum chromodynamics",
];

/// The program that `TRAINER` names, or else a new build without the teacher, which takes minutes.
pub fn build() -> Result<PathBuf> {
    if let Some(built) = env::var_os("TRAINER") {
        return Ok(path::absolute(built)?);
    }
    // Its own folder, so that it does not replace a full build in target/release.
    let dir = output_dir("quick-trainer")?;
    let build = "build --release --package hcnn-trainer --no-default-features --target-dir";
    run(cargo(build).arg(&dir))?;
    Ok(dir.join("release").join(format!("trainer{EXE_SUFFIX}")))
}

/// The whole trainer, as the tests of the root workspace use it.
pub fn checked() -> Result<PathBuf> {
    // The same features as `cargo test` has, so that nothing is compiled again.
    run(&mut cargo(
        "test --workspace --all-features --profile checked --no-run",
    ))?;
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    Ok((root().join(target)).join(format!("checked/trainer{EXE_SUFFIX}")))
}

/// Runs `init`, `fit` and `export` in the empty folder `dir`, and returns the model.
pub fn starter_model(trainer: &Path, dir: &Path) -> Result<PathBuf> {
    for step in ["init", "fit", "export"] {
        eprintln!("$ trainer {step}");
        run(Command::new(trainer).current_dir(dir).args(step.split(' ')))?;
    }
    Ok(dir.join("model.hcnn"))
}

/// Exports that folder's checkpoint again, as a model that every board can hold and run.
pub fn small_model(trainer: &Path, dir: &Path) -> Result<PathBuf> {
    let export = "export --board microbit -o small.hcnn".split(' ');
    run(Command::new(trainer).current_dir(dir).args(export))?;
    Ok(dir.join("small.hcnn"))
}
