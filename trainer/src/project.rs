//! `trainer.toml`: a folder's data files and options. The command line overrides it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::{Lines, ReadOptions, Source, typing_advice};
use crate::export::ExportOptions;
use crate::fit::FitOptions;
use crate::teacher::unlabelled;
use crate::terminal::{plain, shortened};

/// The contents of `trainer.toml`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Project {
    /// The files of training questions.
    pub data: Vec<PathBuf>,
    /// The passages to answer with, which `data` then names by id.
    pub passages: Option<PathBuf>,
    /// Questions to stop early and calibrate on.
    pub dev: Option<PathBuf>,
    /// Files of logged questions with no answers, for a teacher.
    pub unlabelled: Vec<PathBuf>,
    /// How to read them.
    pub read: ReadOptions,
    /// How to fit.
    pub fit: FitOptions,
    /// How to export.
    pub export: ExportOptions,
}

impl Project {
    /// The file's name.
    pub const FILE: &str = "trainer.toml";

    /// The current folder's project, or an empty one if it has no `trainer.toml`.
    pub fn load() -> Result<Self> {
        if !Path::new(Self::FILE).exists() {
            return Ok(Self::default());
        }
        Self::parse(&Source::open(Path::new(Self::FILE))?)
    }

    /// The project that `source` describes.
    pub fn parse(source: &Source) -> Result<Self> {
        let text = source.text(&ReadOptions::default())?;
        toml::from_str(&text).map_err(|error| {
            let line = Lines::new(&text).at(error.span().map_or(0, |span| span.start));
            let typed = text.lines().nth(line - 1).unwrap_or_default();
            let advice = match typing_advice(&text, line) {
                "" if error.message().contains("expected a sequence") => {
                    ". Put the value in square brackets, as in [\"a\"] or [\"a\", \"b\"]"
                }
                "" if typed.contains('\\') => ". Write a path with / in place of \\",
                advice => advice,
            };
            let (place, cause) = (source.place(line), plain(error.message()));
            anyhow!("{place}: {cause}{advice}\n  {}", shortened(typed))
        })
    }

    /// Every file that it names.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.data.iter().chain(&self.passages).chain(&self.dev);
        files.chain(&self.unlabelled).chain(&self.fit.vectors)
    }

    /// Refuses logged questions that nothing would learn from.
    pub(crate) fn check_unlabelled(&self) -> Result<()> {
        if !self.unlabelled.is_empty() {
            ensure!(
                self.passages.is_none(),
                "--unlabelled does not apply to passages; leave it out"
            );
            ensure!(
                self.fit.is_taught(),
                "--unlabelled needs --teacher or --vectors"
            );
        }
        Ok(())
    }

    /// The questions of its logs.
    pub(crate) fn read_unlabelled(&self) -> Result<Vec<String>> {
        let logs = self
            .unlabelled
            .iter()
            .map(|log| unlabelled::read(&Source::open(log)?, &self.read));
        Ok(logs.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The options that were `given`, with those of `file` wherever one was not.
pub fn overlay<T: Serialize + DeserializeOwned>(given: &T, file: &T) -> Result<T> {
    let mut merged = serde_json::to_value(file)?;
    if let Value::Object(given) = serde_json::to_value(given)? {
        for (name, value) in given {
            let is_empty_list = value.as_array().is_some_and(Vec::is_empty);
            if !matches!(value, Value::Null | Value::Bool(false)) && !is_empty_list {
                merged[name] = value;
            }
        }
    }
    Ok(serde_json::from_value(merged)?)
}

/// Whether `file` sets an option that was not `given`.
pub(crate) fn adds_to<T: Serialize + DeserializeOwned + PartialEq>(given: &T, file: &T) -> bool {
    overlay(given, file).is_ok_and(|merged| merged != *given)
}
