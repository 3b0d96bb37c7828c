//! Makes the two models that the trainer carries: the English base, and the calibrator.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::cmd;
use crate::process::{output, output_dir, root, run};
use crate::programs::release_binary;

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
    let trainer = release_binary("hcnn-trainer", "trainer")?;
    run(cmd!(
        "{trainer} pretrain --teacher {TEACHER} {corpus...} {folder}/questions.txt
        --phrasebook {folder}/phrasebook.jsonl -o {folder}/english.base"
    ))
}

/// Replaces the calibrator's committed weights, and checks them on `others` too.
pub fn calibrate(others: &[PathBuf]) -> Result<()> {
    let probe = release_binary("probes", "calibrate")?;
    let others = others.iter().map(path::absolute);
    let others = others.collect::<Result<Vec<_>, _>>()?;
    run(cmd!(
        "{probe} trainer/pipeline/src/pack/calibrator.txt tests/data/sheets {others...}"
    ))
}

impl Source {
    /// Writes its texts into `work`, one on each line, and returns the file.
    fn gather(&self, work: &Path) -> Result<PathBuf> {
        let (repository, commit) = (&self.repository, &self.commit);
        let clone = work.join(repository.replace('/', "+"));
        if output(cmd!("git --git-dir {clone} cat-file -e {commit}")).is_err() {
            run(cmd!("git --git-dir {clone} init --bare --quiet"))?;
            run(cmd!(
                "git --git-dir {clone} fetch --depth=1 https://github.com/{repository} {commit}"
            ))?;
        }
        let (text, files) = (&self.text, &self.files);
        let found = output(cmd!(
            "git --git-dir {clone} grep -ohIP {text} {commit} -- {files...}"
        ))?;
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
