//! `trainer.toml`: a folder's data files and options. The command line overrides it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use ciborium::Value;
use hcnn_pipeline::content::Kind;
use hcnn_pipeline::learn::{FitOptions, shifted_pairs};
use hcnn_pipeline::message::{plain, shortened};
use hcnn_pipeline::pack::ExportOptions;
use hcnn_pipeline::pack::screen::ScreenOptions;
use hcnn_pipeline::read::passages::Passage;
use hcnn_pipeline::read::script::Directory;
use hcnn_pipeline::read::{
    self, Dataset, Lines, ReadOptions, Source, synonyms, typing_advice, unlabelled,
};
use hcnn_pipeline::{Observer, Silent};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::roles::Role;
use crate::{clock, files, starter};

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
    /// Sheets of questions that a language model wrote.
    pub suggested: Vec<PathBuf>,
    /// Sheets of words and phrases that mean the same.
    pub synonyms: Vec<PathBuf>,
    /// Tables whose rows the questions may name.
    pub tables: Vec<PathBuf>,
    /// Files of questions that a model must answer as they say, to be published.
    pub tests: Vec<PathBuf>,
    /// The private key with which `sign` and `push` sign a model.
    pub signing_key: Option<PathBuf>,
    /// How to read them.
    pub read: ReadOptions,
    /// How to fit.
    pub fit: FitOptions,
    /// How to export.
    pub export: ExportOptions,
    /// How the visitor's screen looks and behaves.
    pub screen: ScreenOptions,
}

impl Project {
    /// The file's name.
    pub const FILE: &str = "trainer.toml";

    /// The current folder's project, or an empty one if it has no `trainer.toml`.
    pub fn load() -> Result<Self> {
        if !Path::new(Self::FILE).exists() {
            return Ok(Self::default());
        }
        Self::open(Path::new(Self::FILE))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&files::open(path)?)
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

    /// The tables and keys of the current folder's file, as it has them; `null` if it is unreadable.
    pub fn as_json() -> serde_json::Value {
        let source = files::open(Self::FILE.as_ref()).ok();
        let text = source.and_then(|source| source.text(&ReadOptions::default()).ok());
        toml::from_str(&text.unwrap_or_default()).unwrap_or_default()
    }

    /// Every file that a fit reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let files = self.data.iter().chain(&self.passages).chain(&self.dev);
        files
            .chain(&self.unlabelled)
            .chain(&self.suggested)
            .chain(&self.synonyms)
            .chain(&self.tables)
            .chain(&self.fit.vectors)
            .chain(self.fit.base_file())
            .map(PathBuf::as_path)
    }

    /// The files that a keeper works on.
    pub fn sheets(&self) -> impl Iterator<Item = (&Path, Role)> {
        let lists = [
            (self.passages.as_slice(), Role::Passages),
            (&self.data, Role::Questions),
            (&self.tables, Role::Table),
            (&self.synonyms, Role::Synonyms),
            (&self.suggested, Role::Suggested),
            (&self.tests, Role::Tests),
        ];
        (lists.into_iter()).flat_map(|(paths, role)| paths.iter().map(move |path| (&**path, role)))
    }

    /// Whether it names nothing to learn from.
    pub fn is_empty(&self) -> bool {
        self.data.is_empty() && self.passages.is_none() && self.tables.is_empty()
    }

    pub fn kind(&self) -> Kind {
        self.passages
            .as_ref()
            .map_or(Kind::Answers, |_| Kind::Passages)
    }

    /// Its passages, its questions with the logged ones, and its dev questions.
    pub fn read_all(
        &self,
        observer: &dyn Observer,
    ) -> Result<(Option<Vec<Passage>>, Dataset, Option<Dataset>)> {
        let all = self.read_leniently(observer);
        all.1.problems.check()?;
        Ok(all)
    }

    /// The same without what cannot be read, which the questions' `problems` then list.
    pub fn read_leniently(
        &self,
        observer: &dyn Observer,
    ) -> (Option<Vec<Passage>>, Dataset, Option<Dataset>) {
        let (options, mut data) = (&self.read, Dataset::default());
        if !self.data.is_empty() {
            data = read::read_leniently(self.data.iter().map(|path| files::open(path)), options);
        }
        data.script.today = Some(clock::today());
        let problems = &mut data.problems;
        let shifted = data.documents.iter().filter_map(|own| shifted_pairs(own));
        problems.all.extend(shifted);
        let manual = (self.passages.as_ref())
            .and_then(|path| problems.of_file(files::read_manual(path, options, observer)));
        for log in &self.unlabelled {
            let read = files::open(log).and_then(|own| unlabelled::read(&own, options));
            data.unlabelled
                .extend(problems.of_file(read).unwrap_or_default());
        }
        for sheet in &self.synonyms {
            let read = files::open(sheet).and_then(|own| synonyms::read(&own, options));
            data.synonyms
                .extend(problems.of_file(read).unwrap_or_default());
        }
        let (left_over, tables): (Vec<_>, Vec<_>) =
            (self.tables.iter()).partition(|path| starter::is_left_over(path, &data.answers));
        data.notes.extend(left_over.iter().map(|path| {
            let name = files::name(path);
            format!("{name} is still the example's, and is left out until you put in your own rows")
        }));
        let tables = tables
            .iter()
            .map(|path| Directory::read(&files::open(path)?, options));
        let mut tables = Vec::from_iter(tables.filter_map(|read| problems.of_file(read)));
        if !problems.is_partial {
            if self.passages.is_none() {
                tables.iter_mut().for_each(|own| data.add_defaults(own));
            }
            let result = data.set_tables(tables);
            data.problems.of_file(result);
        }
        if !self.suggested.is_empty() {
            let read = files::read_data(
                &self.suggested,
                &Role::Suggested.options(&self.read),
                &Silent,
            );
            let mut sheet = data.problems.of_file(read).unwrap_or_default();
            sheet.questions.retain(|question| question.is_training());
            data.suggested = Some(Box::new(sheet));
        }
        files::tell(&data.notes, observer);
        let dev = (self.dev.as_ref()).and_then(|_| {
            data.problems
                .of_file(self.read_held_out(self.dev.as_slice(), observer))
        });
        data.summaries
            .splice(..0, manual.iter().map(|own| own.summary.clone()));
        (manual.map(|own| own.passages), data, dev)
    }

    /// Reads dev or test files that accompany the training files, whose fold is not theirs.
    pub fn read_held_out(&self, paths: &[PathBuf], observer: &dyn Observer) -> Result<Dataset> {
        files::read_data(paths, &Role::Tests.options(&self.read), observer)
    }
}

/// The options that were `given`, with those of `file` wherever one was not. They pass through CBOR,
/// as JSON would lose a number that is not finite.
pub fn overlay<T: Serialize + DeserializeOwned>(given: &T, file: &T) -> Result<T> {
    let mut merged = Value::serialized(file)?;
    if let (Value::Map(merged), Value::Map(given)) = (&mut merged, Value::serialized(given)?) {
        let unset = [
            Value::Null,
            Value::Bool(false),
            Value::Array(Vec::new()),
            Value::Map(Vec::new()),
        ];
        let set = merged
            .iter_mut()
            .zip(given)
            .filter(|(_, (_, value))| !unset.contains(value));
        set.for_each(|(merged, given)| *merged = given);
    }
    Ok(merged.deserialized()?)
}

/// Whether `file` sets an option that was not `given`.
pub fn adds_to<T: Serialize + DeserializeOwned + PartialEq>(given: &T, file: &T) -> bool {
    overlay(given, file).is_ok_and(|merged| merged != *given)
}
