//! Builds the trainer, and the starter model with it.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{cargo, output_dir, run};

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

/// Builds the trainer without its teacher, which takes minutes, and returns the program.
pub fn build() -> Result<PathBuf> {
    // Its own folder, so that it does not replace a full build in target/release.
    let dir = output_dir("quick-trainer")?;
    let build = "build --release --package hcnn-trainer --no-default-features --target-dir";
    run(cargo(build).arg(&dir))?;
    Ok(dir.join("release").join(format!("trainer{EXE_SUFFIX}")))
}

/// Runs `init`, `fit` and `export` in the empty folder `dir`, and returns a model that every board
/// can hold.
pub fn starter_model(trainer: &Path, dir: &Path) -> Result<PathBuf> {
    for step in ["init", "fit", "export --max-size 96KiB"] {
        eprintln!("$ trainer {step}");
        run(Command::new(trainer).current_dir(dir).args(step.split(' ')))?;
    }
    Ok(dir.join("model.hcnn"))
}
