//! Makes the two models that the trainer carries: the English base, and the calibrator.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use crate::process::{cargo, command, output, output_dir, root, run};

const TEACHER: &str = "sentence-transformers/all-MiniLM-L6-v2";
const FOLDER: &str = "trainer/pipeline/base";

/// Longer texts cost the teacher much, and visitors type none.
const LONGEST_BYTES: usize = 160;

/// An entry of `sources.json`.
#[derive(Deserialize)]
struct Source {
    /// The corpus file that it becomes.
    name: String,
    /// `owner/name` on GitHub.
    repository: String,
    commit: String,
    /// Git's patterns for the files to read.
    files: Vec<String>,
    /// A Perl-style expression that matches each text.
    text: String,
    /// How many of them to draw.
    most: usize,
}

/// Replaces the committed base.
pub fn make() -> Result<()> {
    let (folder, work) = (root().join(FOLDER), output_dir("base")?);
    let sources: Vec<Source> = serde_json::from_slice(&fs::read(folder.join("sources.json"))?)?;
    let corpus = sources.iter().map(|source| source.gather(&work));
    let corpus = corpus.collect::<Result<Vec<_>>>()?;
    let mut pretrain = cargo("run --release --package hcnn-trainer -- pretrain --teacher");
    pretrain.arg(TEACHER).args(corpus);
    pretrain.arg(folder.join("questions.txt"));
    (pretrain.arg("--phrasebook")).arg(folder.join("phrasebook.jsonl"));
    run(pretrain.arg("-o").arg(folder.join("english.base")))
}

/// Replaces the calibrator's committed weights, and checks them on `others` too.
pub fn calibrate(others: &[PathBuf]) -> Result<()> {
    let mut probe = cargo("run --release --package probes --bin calibrate");
    probe.args([
        "trainer/pipeline/src/pack/calibrator.txt",
        "tests/data/sheets",
    ]);
    run(probe.args(
        others
            .iter()
            .map(std::path::absolute)
            .collect::<Result<Vec<_>, _>>()?,
    ))
}

impl Source {
    /// Writes its texts into `work`, one on each line, and returns the file.
    fn gather(&self, work: &Path) -> Result<PathBuf> {
        let clone = work.join(self.repository.replace('/', "+"));
        let git = |arguments: &[&str]| -> Command {
            let mut git = command("git");
            git.arg("--git-dir").arg(&clone).args(arguments);
            git
        };
        if output(&mut git(&["cat-file", "-e", &self.commit])).is_err() {
            let address = format!("https://github.com/{}", self.repository);
            run(&mut git(&["init", "--bare", "--quiet"]))?;
            run(&mut git(&["fetch", "--depth=1", &address, &self.commit]))?;
        }
        let found =
            output(git(&["grep", "-ohIP", &self.text, &self.commit, "--"]).args(&self.files))?;
        let texts = draw(&found, self.most);
        eprintln!("{}: {} texts", self.name, texts.len());
        let file = work.join(&self.name).with_extension("txt");
        fs::write(&file, texts.join("\n"))?;
        Ok(file)
    }
}

/// At most `most` of the different short lines, the same on every run.
fn draw(lines: &str, most: usize) -> Vec<String> {
    let tidy = |line: &str| {
        Vec::from_iter(line.split_whitespace())
            .join(" ")
            .to_lowercase()
    };
    let distinct = BTreeSet::from_iter(lines.lines().map(tidy));
    let mut texts = Vec::from_iter(distinct);
    texts.retain(|text| text.len() <= LONGEST_BYTES && text.contains(char::is_alphabetic));
    fastrand::Rng::with_seed(1).shuffle(&mut texts);
    texts.truncate(most);
    texts
}
