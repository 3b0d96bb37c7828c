//! What a fit learnt, and its file. `docs/format.md` specifies the schema.

pub(super) mod file;
mod record;
mod version_1;

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use record::ArrayRecord;

use super::FitOptions;
use crate::content::{Content, Example, Origin, Respeller, Synonyms};
use crate::read::Answer;
use crate::read::script::Script;
use crate::{Error, Result, require};

const VERSION: u32 = 2;

/// The scorers' parameters in f32, and everything that they were learnt from.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// The options of the fit.
    pub options: FitOptions,
    /// The files that the content came from, which a front end fills in.
    pub sources: Vec<Fingerprint>,
    /// What was learnt from.
    pub content: Content,
    /// Whether it is from a version that kept no sources, and no option but the recipe.
    pub is_migrated: bool,
    /// The rows of tables that the scorers score after the answers.
    pub(crate) rows: usize,
    /// The sorted positions of the questions that each fold holds out.
    folds: Vec<Vec<usize>>,
    pub(super) records: BTreeMap<String, Vec<ArrayRecord>>,
}

/// A file as it was when it was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Its path from the checkpoint's folder.
    pub path: String,
    /// The SHA-256 of its bytes, in hexadecimal.
    pub sha256: String,
}

/// The body of a file, which CBOR stores with these names.
#[derive(Serialize, Deserialize)]
struct Schema {
    options: FitOptions,
    sources: Vec<Fingerprint>,
    migrated: bool,
    content: ArrayRecord,
    #[serde(default)]
    script: Script,
    #[serde(default)]
    rows: usize,
    folds: Vec<Vec<usize>>,
    scorers: BTreeMap<String, Vec<ArrayRecord>>,
}

pub(super) fn damaged() -> Error {
    Error::Input("the checkpoint is damaged or truncated; run `trainer fit` again".into())
}

impl Checkpoint {
    /// What a file starts with.
    pub const MAGIC: [u8; 4] = *b"HCKP";

    pub(super) fn new(mut options: FitOptions, content: Content, folds: Vec<Vec<usize>>) -> Self {
        options.format_version = None;
        let (sources, records) = Default::default();
        Self {
            options,
            sources,
            content,
            is_migrated: false,
            rows: 0,
            folds,
            records,
        }
    }

    /// The number of the last fold, which trains on every question and holds out the dev questions.
    /// It is the one that is exported.
    pub fn whole(&self) -> usize {
        self.folds.len()
    }

    /// Whether a fold holds out the training question at `position`.
    pub(crate) fn holds_out(&self, fold: usize, position: usize) -> bool {
        (self.folds.get(fold)).is_some_and(|held| held.binary_search(&position).is_ok())
    }

    /// The questions that a fold trains on.
    pub(crate) fn training(&self, fold: usize) -> Vec<&Example> {
        let numbered = self.content.questions.iter().zip(0..);
        numbered
            .filter(|(_, i)| !self.holds_out(fold, *i))
            .map(|(question, _)| question)
            .collect()
    }

    /// Every text that a classifier learns from, each with the position of the question that it is
    /// or rewords.
    pub(crate) fn all_examples(&self) -> Vec<(Option<usize>, Example)> {
        let content = &self.content;
        let mut all: Vec<_> = (0..)
            .map(Some)
            .zip(content.questions.iter().cloned())
            .collect();
        if !self.options.is_paper() {
            // Beside paragraphs, a name that stands in for a question is as misleading as any name.
            let are_short = content.has_short_questions();
            all.retain(|(_, own)| {
                are_short
                    || own
                        .answer
                        .is_none_or(|answer| content.answers[answer].label != own.text)
            });
            all.extend(content.evidence().into_iter().map(|own| (None, own)));
        }
        if self.rows > 0 {
            all.extend(content.row_examples().into_iter().map(|own| (None, own)));
        }
        let synonyms = Synonyms::new(&content.synonyms);
        // Many questions show the spellings themselves.
        let respeller = (self.has_key_words() && content.is_few_shot())
            .then(|| Respeller::new(&content.languages(), 12));
        let reworded = all.iter().flat_map(|(position, example)| {
            let origin = if example.origin == Origin::Text {
                Origin::Text
            } else {
                Origin::Reworded
            };
            let respeller = respeller
                .iter()
                .filter(|_| example.origin == Origin::Question);
            let respelt = respeller.flat_map(|own| own.respell(&example.text));
            let texts = synonyms.reword(&example.text).into_iter().chain(respelt);
            texts.map(move |text| (*position, Example::new(example.answer, text, origin)))
        });
        all.extend(reworded.collect::<Vec<_>>());
        all.extend(content.suggested.iter().map(|own| (None, own.clone())));
        all.extend(content.hours_examples().into_iter().map(|own| (None, own)));
        all.retain(|(_, own)| !self.is_scored_by_row(own));
        all
    }

    /// Whether `example` asks for an answer whose table's rows are scored in its place.
    fn is_scored_by_row(&self, example: &Example) -> bool {
        self.rows > 0 && self.content.table_of(example.answer).is_some()
    }

    /// How many scores a classifier gives: one for each answer, and then for each row.
    pub fn outputs(&self) -> usize {
        self.content.answers.len() + self.rows
    }

    /// Those of them that a fold may learn from.
    pub(crate) fn examples(&self, fold: usize) -> Vec<Example> {
        let is_held_out =
            |position: Option<usize>| position.is_some_and(|i| self.holds_out(fold, i));
        let kept = self
            .all_examples()
            .into_iter()
            .filter(|own| !is_held_out(own.0));
        kept.map(|own| own.1).collect()
    }

    /// Whether its blobs may have key words.
    pub(crate) fn has_key_words(&self) -> bool {
        !self.options.is_paper() && self.content.has_short_questions()
    }

    /// The questions that measure a fold.
    pub fn held_out(&self, fold: usize) -> Vec<&Example> {
        let mut held_out: Vec<_> = match self.folds.get(fold) {
            Some(held) => held.iter().map(|&i| &self.content.questions[i]).collect(),
            None => self.content.dev.iter().collect(),
        };
        held_out.retain(|own| !self.is_scored_by_row(own));
        held_out
    }

    /// Whether the network learnt from a teacher, itself or as a base.
    pub fn is_distilled(&self) -> bool {
        self.records.contains_key("distilled")
    }

    /// What `learn` makes of each fold, side by side.
    pub(super) fn learn_folds(
        &self,
        learn: impl Fn(usize) -> Result<ArrayRecord> + Sync + Send,
    ) -> Result<Vec<ArrayRecord>> {
        (0..=self.whole()).into_par_iter().map(learn).collect()
    }

    /// A fold's record under `name`. A file from before the fit kept those has it learnt now.
    pub(super) fn record_or(
        &self,
        name: &str,
        fold: usize,
        learn: impl FnOnce() -> Result<ArrayRecord>,
    ) -> Result<Cow<'_, ArrayRecord>> {
        match self.records.get(name) {
            Some(records) => records.get(fold).map(Cow::Borrowed).ok_or_else(damaged),
            None => learn().map(Cow::Owned),
        }
    }

    /// What `read` makes of each fold's record under `name`, if there are any.
    pub(super) fn unpack<T>(
        &self,
        name: &str,
        read: impl Fn(&ArrayRecord) -> Option<T>,
    ) -> Result<Option<Vec<T>>> {
        let all = |records: &Vec<ArrayRecord>| {
            let all = records.iter().map(&read).collect::<Option<Vec<T>>>();
            all.filter(|all| all.len() == self.whole() + 1)
                .ok_or_else(damaged)
        };
        self.records.get(name).map(all).transpose()
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let schema = Schema {
            options: self.options.clone(),
            sources: self.sources.clone(),
            migrated: self.is_migrated,
            content: content_record(self.content.clone()),
            script: self.content.script.clone(),
            rows: self.rows,
            folds: self.folds.clone(),
            scorers: self.records.clone(),
        };
        file::write(Self::MAGIC, VERSION, &schema)
    }

    /// Reads a file of any released version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let is_one = bytes.starts_with(&Self::MAGIC);
        require!(
            is_one,
            Input,
            "not a checkpoint; use the file that `trainer fit` wrote"
        );
        let (version, body) = file::open(Self::MAGIC, bytes).ok_or_else(damaged)?;
        require!(
            version <= VERSION,
            Input,
            "the checkpoint has format {version} and this trainer reads {VERSION}; update the trainer"
        );
        let checkpoint = match (version, body) {
            (1, Some(body)) => version_1::read(body),
            (VERSION, Some(body)) => ciborium::from_reader(body).ok().and_then(Self::from_schema),
            _ => None,
        };
        let mut checkpoint = checkpoint.filter(Self::is_consistent).ok_or_else(damaged)?;
        if checkpoint.options.format_version.take() == Some(1) {
            version_1::rehash(&mut checkpoint);
        }
        Ok(checkpoint)
    }

    fn from_schema(schema: Schema) -> Option<Self> {
        Some(Self {
            options: schema.options,
            sources: schema.sources,
            content: content_of(&schema.content, schema.script)?,
            is_migrated: schema.migrated,
            rows: schema.rows,
            folds: schema.folds,
            records: schema.scorers,
        })
    }

    fn is_consistent(&self) -> bool {
        let Content {
            answers,
            titles,
            questions,
            dev,
            suggested,
            triggers,
            ..
        } = &self.content;
        (1..=usize::from(u16::MAX)).contains(&answers.len())
            && [0, answers.len()].contains(&titles.len())
            && [0, answers.len()].contains(&self.content.first_questions.len())
            && ([questions, dev, suggested, triggers].into_iter().flatten())
                .all(|q| q.answer < Some(answers.len()))
            && (self.content.script.uses.iter()).all(|own| own.1 < self.content.script.tables.len())
            && [0, self.content.rows_to_score()].contains(&self.rows)
            && self.folds.iter().flatten().all(|&i| i < questions.len())
    }
}

/// Answers are numbered from one, which leaves zero for a question to decline.
fn content_record(content: Content) -> ArrayRecord {
    let (labels, texts) = (content.answers.into_iter())
        .map(|a| (a.label, a.text.unwrap_or_default()))
        .unzip();
    let mut record = ArrayRecord::default()
        .with_texts("labels", labels)
        .with_texts("texts", texts)
        .with_texts("titles", content.titles)
        .with_texts("unlabelled", content.unlabelled)
        .with_texts("first_questions", content.first_questions)
        .with_texts(
            "synonyms",
            content
                .synonyms
                .iter()
                .map(|group| group.join("\n"))
                .collect(),
        );
    for (name, examples) in [
        ("questions", content.questions),
        ("dev", content.dev),
        ("suggested", content.suggested),
        ("triggers", content.triggers),
    ] {
        let numbers = examples.iter().map(|e| e.answer.map_or(0, |a| a + 1));
        record = record.with_integers(name, numbers);
        record = record.with_texts(name, examples.into_iter().map(|e| e.text).collect());
    }
    record
}

fn content_of(record: &ArrayRecord, script: Script) -> Option<Content> {
    let examples = |name, origin| {
        let pairs = record.integers(name)?.iter().zip(record.texts(name)?);
        Some(
            pairs
                .map(|(number, text)| Example::new(number.checked_sub(1), text, origin))
                .collect(),
        )
    };
    let answers = record
        .texts("labels")?
        .into_iter()
        .zip(record.texts("texts")?);
    let answer = |(label, text): (_, String)| Answer {
        label,
        text: (!text.is_empty()).then_some(text),
    };
    Some(Content {
        answers: answers.map(answer).collect(),
        titles: record.texts("titles")?,
        questions: examples("questions", Origin::Question)?,
        dev: examples("dev", Origin::Question)?,
        suggested: examples("suggested", Origin::Suggested)?,
        triggers: examples("triggers", Origin::Question)?,
        synonyms: (record.texts("synonyms")?.iter())
            .map(|group| group.lines().map(String::from).collect())
            .collect(),
        first_questions: record.texts("first_questions")?,
        unlabelled: record.texts("unlabelled")?,
        script,
    })
}
