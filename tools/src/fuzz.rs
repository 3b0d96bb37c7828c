//! `cargo xtask fuzz`: seeds the targets in `tests/fuzz`, and runs them side by side.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use crate::process::{output, output_dir, root, run};
use crate::{cmd, consent, programs, trainer};

const TARGETS: [&str; 6] = [
    "blob",
    "readers",
    "replies",
    "tokeniser",
    "update",
    "word_vectors",
];

const FEW_WORDS: &str = "--recipe paper --min-count 20 --skip-gram-epochs 0";
const PASSAGES: &str = "bike-questions.csv --passages bike-manual.md";
const CONVERSATION: &str = "town-hall/questions.csv --table town-hall/directory.csv";

/// Options of `fit` and of `export` that between them give every precision and kind of model.
const SEED_MODELS: [(&str, &str, &str); 10] = [
    ("", "", "--labels-only --max-size 5KiB --weights int4"),
    ("", "", "--labels-only --max-size 3KiB --only index"),
    ("", "", "--text compressed --max-size 16KiB --only index"),
    (FEW_WORDS, "", "--labels-only --weights f32"),
    (FEW_WORDS, "--filters 2", "--labels-only --weights int8"),
    (
        FEW_WORDS,
        "--architecture hcnn",
        "--labels-only --weights int4",
    ),
    (
        FEW_WORDS,
        "--architecture cnn-2",
        "--labels-only --weights int2",
    ),
    (PASSAGES, "", ""),
    (PASSAGES, "--recipe paper", ""),
    (CONVERSATION, "", "--max-size 24KiB --only index"),
];

#[derive(clap::Args)]
pub struct Fuzz {
    /// The targets to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(TARGETS))]
    targets: Vec<String>,
    /// How long to run them
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The trainer that makes the first blobs [default: build it]
    #[arg(long, value_name = "FILE")]
    trainer: Option<PathBuf>,
}

fn folder() -> PathBuf {
    root().join("tests/fuzz")
}

impl Fuzz {
    pub fn run(self) -> Result<()> {
        if output(cmd!("cargo fuzz --version")).is_err() {
            consent::to_install("cargo-fuzz")?;
            run(cmd!("cargo install cargo-fuzz --locked"))?;
        }
        programs::require(&["c++"])?;
        run(cargo_fuzz("build"))?;
        let is_chosen =
            |name: &&str| self.targets.is_empty() || self.targets.iter().any(|t| t == name);
        let targets: Vec<_> = TARGETS.into_iter().filter(is_chosen).collect();
        for target in &targets {
            let corpus = folder().join("corpus").join(target);
            fs::create_dir_all(&corpus)?;
            match (*target, &self.trainer) {
                ("blob", Some(trainer)) => seed_models(&trainer.canonicalize()?, &corpus),
                ("blob", None) => seed_models(&trainer::build()?, &corpus),
                _ => copy_seeds(target, &corpus),
            }?;
        }

        let logs = output_dir("fuzz")?;
        let mut running = Vec::new();
        for target in targets {
            let log = logs.join(format!("{target}.log"));
            let mut command = cargo_fuzz("run");
            command.args([target, "--", "-timeout=60", "-print_final_stats=1"]);
            command.arg(format!("-max_total_time={}", self.seconds));
            running.push((target, command.stderr(File::create(&log)?).spawn()?, log));
        }
        let mut failures = Vec::new();
        for (target, mut fuzzer, log) in running {
            if !fuzzer.wait()?.success() {
                failures.push(format!("{target} failed: see {}", log.display()));
            }
            let log = fs::read(log)?;
            let log = String::from_utf8_lossy(&log);
            let runs =
                (log.lines()).find_map(|line| line.strip_prefix("stat::number_of_executed_units:"));
            println!("{target}: {} inputs", runs.unwrap_or("no").trim());
        }
        ensure!(failures.is_empty(), failures.join("\n"));
        Ok(())
    }
}

/// Without a sanitiser, which needs a nightly compiler. Debug assertions and overflow checks are on.
fn cargo_fuzz(verb: &str) -> Command {
    cmd!("cargo fuzz {verb} --fuzz-dir tests/fuzz --sanitizer none --codegen-units 16")
}

fn copy_seeds(target: &str, corpus: &Path) -> Result<()> {
    for seed in fs::read_dir(folder().join("seeds").join(target))? {
        let seed = seed?;
        fs::copy(seed.path(), corpus.join(seed.file_name()))?;
    }
    Ok(())
}

/// Small models, so that a mutation often lands on a length or a shape and not on a weight.
fn seed_models(program: &Path, corpus: &Path) -> Result<()> {
    let work = tempfile::tempdir()?;
    let work = work.path();
    trainer::run_steps(program, work, &["init", "init town-hall --conversations"])?;
    for file in ["bike-manual.md", "bike-questions.csv"] {
        fs::copy(root().join("tests/data").join(file), work.join(file))?;
    }
    for (number, (recipe, shape, export)) in SEED_MODELS.into_iter().enumerate() {
        let fit = format!("fit {recipe} {shape} --dimensions 4 --epochs 1");
        trainer::run_steps(program, work, &[&fit, &format!("export {export}")])?;
        fs::copy(
            work.join("model.hcnn"),
            corpus.join(format!("seed-{number}")),
        )?;
    }
    Ok(())
}
