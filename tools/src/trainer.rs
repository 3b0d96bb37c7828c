//! Builds the trainer, and the starter model with it.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use crate::cmd;
use crate::process::{output_dir, run};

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

/// 1 January 2026. A model with opening hours would otherwise differ from day to day.
pub const FIRST_DAY: &str = "1767225600";

/// The program that `TRAINER` names, or else a new build without the teacher, which takes minutes.
pub fn build() -> Result<PathBuf> {
    if let Some(built) = env::var_os("TRAINER") {
        return Ok(path::absolute(built)?);
    }
    // Its own folder, so that it does not replace a full build in target/release.
    let dir = output_dir("quick-trainer")?;
    run(cmd!(
        "cargo build --release -p hcnn-trainer --no-default-features --target-dir {dir}"
    ))?;
    Ok(dir.join("release").join(format!("trainer{EXE_SUFFIX}")))
}

/// Shows and runs each of `steps`, whose arguments are separated by spaces, in `dir`.
pub fn run_steps(trainer: &Path, dir: &Path, steps: &[&str]) -> Result<()> {
    for step in steps {
        eprintln!("$ trainer {step}");
        run(cmd!("{trainer}")
            .args(step.split_whitespace())
            .env("SOURCE_DATE_EPOCH", FIRST_DAY)
            .current_dir(dir))?;
    }
    Ok(())
}

/// Runs `init`, `fit` and `export` in the empty folder `dir`, and returns the model.
pub fn starter_model(trainer: &Path, dir: &Path) -> Result<PathBuf> {
    run_steps(trainer, dir, &["init", "fit", "export"])?;
    Ok(dir.join("model.hcnn"))
}

/// Exports that folder's checkpoint again, as a model that every board can hold and run.
pub fn small_model(trainer: &Path, dir: &Path) -> Result<PathBuf> {
    run_steps(trainer, dir, &["export --board microbit -o small.hcnn"])?;
    Ok(dir.join("small.hcnn"))
}
