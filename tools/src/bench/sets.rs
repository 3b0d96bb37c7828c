//! The files in the data folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Bench;

/// A line of a data set.
#[derive(Deserialize, Serialize)]
pub(super) struct Row {
    pub question: String,
    /// `None` for a question to decline.
    pub answer: Option<String>,
}

/// Writes `rows` to `path` as JSON lines, and returns it.
pub(super) fn write_rows(path: PathBuf, rows: &[impl Serialize]) -> Result<PathBuf> {
    let lines = rows.iter().map(serde_json::to_string);
    write_lines(path, lines.collect::<Result<Vec<_>, _>>()?.into_iter())
}

pub(super) fn write_lines(path: PathBuf, lines: impl Iterator<Item = String>) -> Result<PathBuf> {
    fs::write(&path, lines.map(|line| line + "\n").collect::<String>())?;
    Ok(path)
}

impl Bench {
    /// A set's `train`, `dev`, `test` or `passages` file.
    pub(super) fn file(&self, set: &str, split: &str) -> Result<PathBuf> {
        let path = self.data_dir.join(set).join(format!("{split}.jsonl"));
        ensure!(
            path.is_file(),
            "{} is missing; docs/benchmarks.md describes the data, and --sets leaves a set out",
            path.display()
        );
        Ok(path)
    }

    /// The rows of a file, each question on one line.
    pub(super) fn rows(&self, set: &str, split: &str) -> Result<Vec<Row>> {
        let mut rows: Vec<Row> = self.records(set, split)?;
        for row in &mut rows {
            row.question = row.question.replace(char::is_control, " ");
        }
        Ok(rows)
    }

    pub(super) fn records<T: DeserializeOwned>(&self, set: &str, split: &str) -> Result<Vec<T>> {
        let path = self.file(set, split)?;
        let text = fs::read_to_string(&path)?;
        let rows = serde_json::Deserializer::from_str(&text).into_iter();
        rows.collect::<Result<_, _>>()
            .with_context(|| path.display().to_string())
    }
}
