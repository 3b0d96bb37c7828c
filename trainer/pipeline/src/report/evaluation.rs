//! Sets a model its tests, from test files or by cross-validation, and sums them up.

use std::collections::HashSet;
use std::fmt;

use hcnn::Model;
use hcnn::conversation::Conversation;
use serde::Serialize;

use super::Test;
use super::cross_validation::CrossValidation;
use crate::content::check::{Finding, check};
use crate::learn::Checkpoint;
use crate::measure::{Changes, ConversationFigures, Figures, Outcome, offered, outcomes};
use crate::message::quoted;
use crate::pack::{ExportOptions, export};
use crate::read::Dataset;
use crate::{Level, Observer, Result, Size};

/// One model's tests, and how they came about.
pub struct Evaluation<'o> {
    pub(super) method: String,
    /// Never empty.
    pub(super) tests: Vec<Test>,
    pub(super) export: ExportOptions,
    pub(super) observer: &'o dyn Observer,
    pub(super) cross_validation: Option<CrossValidation>,
    /// What `check` finds in the questions that were cross-validated.
    pub(super) faults: Vec<Finding>,
}

impl<'o> Evaluation<'o> {
    /// Tests `blob`, which may be from `checkpoint`, on `data` from the files called `names`.
    pub fn on_test_files(
        blob: &[u8],
        checkpoint: Option<Checkpoint>,
        names: &str,
        mut data: Dataset,
        observer: &'o dyn Observer,
    ) -> Result<Self> {
        let model = Model::from_bytes(blob)?;
        data.adopt_labels(offered(&model), observer);
        warn_of_unknown_answers(&Conversation::new(&model, blob)?, &data, observer);
        Ok(Self {
            method: format!("Tested on {names}."),
            tests: vec![Test {
                blob: blob.to_vec(),
                checkpoint,
                data,
            }],
            export: exported_like(&model, ExportOptions::default()),
            observer,
            cross_validation: None,
            faults: Vec::new(),
        })
    }

    /// Has `fit` learn from `data` without each of at most `folds` parts, which `seed` chooses. With
    /// nothing to hold out it learns once, from everything, and no figure is taken.
    pub fn cross_validated(
        data: &Dataset,
        (folds, seed): (usize, u64),
        fit: impl Fn(&Dataset) -> Result<Checkpoint>,
        options: ExportOptions,
        observer: &'o dyn Observer,
    ) -> Result<Self> {
        let (dealt, mut parts) = CrossValidation::deal(data, folds, seed)?;
        parts.extend(parts.is_empty().then(|| data.clone()));
        let tests = parts.into_iter().zip(1..).map(|(data, fold)| {
            let note = format!("cross-validating: fold {fold} of {}", dealt.folds);
            if dealt.folds > 0 {
                observer.tell(Level::Note, &note);
            }
            let checkpoint = fit(&data)?;
            let blob = export(&checkpoint, &options, observer)?.blob;
            Ok(Test {
                blob,
                checkpoint: Some(checkpoint),
                data,
            })
        });
        let tests = tests.collect::<Result<_>>()?;
        Ok(Self {
            method: dealt.to_string(),
            tests,
            export: options,
            observer,
            cross_validation: Some(dealt),
            faults: check(data, 1),
        })
    }

    /// The first test's questions, with their answers named as its model names them.
    pub fn questions(&self) -> &Dataset {
        &self.tests[0].data
    }

    pub(super) fn is_measured(&self) -> bool {
        (self.cross_validation.as_ref()).is_none_or(|dealt| dealt.folds > 0)
    }

    /// Each test's outcomes. `threshold` overrides the models' own.
    pub(super) fn outcomes(&self, threshold: Option<f32>) -> Result<Vec<Vec<Outcome<'_>>>> {
        let asked = self.tests.iter().filter(|_| self.is_measured());
        asked
            .map(|test| outcomes(&test.blob, &test.data, threshold, self.observer))
            .collect()
    }

    /// The figures of all tests together, and what changed since an older model.
    pub fn findings(self, threshold: Option<f32>, against: Option<Changes>) -> Result<Findings> {
        let outcomes = self.outcomes(threshold)?.concat();
        let figures = self.is_measured().then(|| Figures::new(&outcomes));
        let conversations = ConversationFigures::new(&outcomes);
        Ok(Findings {
            figures,
            conversations,
            cross_validation: self.cross_validation,
            against,
        })
    }
}

/// `options` with the size, the threshold and the kind of answers that `model` has.
pub fn exported_like(model: &Model<'_>, options: ExportOptions) -> ExportOptions {
    ExportOptions {
        max_size: Some(Size(model.size())),
        threshold: Some(model.threshold()),
        labels_only: offered(model).all(|(label, text)| label == text),
        ..options
    }
}

/// Names the first few, which may only be misspelt.
fn warn_of_unknown_answers(
    conversation: &Conversation<'_>,
    data: &Dataset,
    observer: &dyn Observer,
) {
    const SHOWN: usize = 10;
    let model = conversation.model();
    let fault = match model.signal_weights() {
        Some(_) => "no passage has the id",
        None => "the model does not have the answer",
    };
    let mut known: HashSet<_> = offered(model).map(|(label, _)| label).collect();
    known.extend(
        conversation
            .follow_up_labels()
            .chain(hcnn::format::SmallTalk::LABELS),
    );
    let asked = data.questions.iter().filter(|question| question.is_test());
    let named = asked.filter_map(|q| Some((&q.place, data.answers[q.answer?].label.as_str())));
    for (place, label) in named.filter(|(_, label)| known.insert(label)).take(SHOWN) {
        let warning = format!("{place}: {fault} {}", quoted(label));
        observer.tell(Level::Warning, &warning);
    }
}

/// What `eval` prints.
#[derive(Debug, Default, Serialize)]
pub struct Findings {
    /// `None` when two models were only compared, or nothing could be held out.
    #[serde(flatten)]
    pub figures: Option<Figures>,
    /// `None` unless the test files have rows, earlier questions or languages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversations: Option<ConversationFigures>,
    /// `None` with a test file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<CrossValidation>,
    /// Since an older model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Changes>,
}

impl fmt::Display for Findings {
    /// With `{:#}`, the figures list every answer.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(method) = &self.cross_validation {
            writeln!(f, "{method}\n")?;
        }
        if let Some(figures) = &self.figures {
            figures.fmt(f)?;
            self.conversations.iter().try_for_each(|own| own.fmt(f))?;
            if self.against.is_some() {
                writeln!(f)?;
            }
        }
        self.against.iter().try_for_each(|changes| changes.fmt(f))
    }
}
