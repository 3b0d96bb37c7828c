//! Sets a model its exams, from test files or by cross-validation, and marks them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::Result;
use hcnn::Model;

use super::page::Page;
use super::sizes::Sizes;
use super::{Changes, CrossValidation, Exam, Findings, Origin};
use crate::checkpoint::Checkpoint;
use crate::data::Dataset;
use crate::eval::{Figures, offered, outcomes};
use crate::export::ExportOptions;
use crate::project::Project;
use crate::size::Size;
use crate::terminal::{plain, quoted};

/// One model's exams, and how they came about.
#[derive(Debug)]
pub struct Trial {
    title: String,
    method: String,
    /// Never empty.
    exams: Vec<Exam>,
    export: ExportOptions,
    cross_validation: Option<CrossValidation>,
}

impl Trial {
    /// Tests the `blob` at `path` on `data`, which was read from `files`.
    pub fn on_test_files(
        path: &Path,
        blob: &[u8],
        origin: Option<Origin>,
        files: &[PathBuf],
        mut data: Dataset,
    ) -> Result<Self> {
        let model = Model::from_bytes(blob)?;
        data.adopt_labels(offered(&model));
        warn_of_unknown_answers(&model, &data);
        Ok(Self {
            title: path.to_string_lossy().into(),
            method: format!("Tested on {}.", file_names(files)),
            exams: vec![Exam {
                blob: blob.to_vec(),
                checkpoint: origin.map(|origin| Checkpoint::Answers(origin.fitted)),
                data,
            }],
            export: exported_like(&model, ExportOptions::default()),
            cross_validation: None,
        })
    }

    /// Fits a model to `data` without each of at most `folds` parts, with the options of `project`.
    pub fn cross_validated(
        title: String,
        data: &Dataset,
        project: &Project,
        folds: usize,
    ) -> Result<Self> {
        let dealt = CrossValidation::deal(data, folds, project.fit.seed())?;
        Ok(Self {
            title,
            method: dealt.to_string(),
            exams: dealt.exams(data, &project.fit, &project.export)?,
            export: project.export.clone(),
            cross_validation: Some(dealt),
        })
    }

    /// The first exam's questions, with their answers named as its model names them.
    pub fn questions(&self) -> &Dataset {
        &self.exams[0].data
    }

    /// The report, with the model exported at `budgets` too. `threshold` overrides its own.
    pub fn html(
        &self,
        threshold: Option<f32>,
        budgets: &[Size],
        changes: Option<&Changes>,
    ) -> Result<String> {
        let sizes = Sizes {
            budgets,
            options: &self.export,
        };
        let page = Page {
            title: &self.title,
            method: &self.method,
            exams: &self.exams,
            threshold,
            sizes: &sizes.measure(&self.exams)?,
            changes,
        };
        page.html()
    }

    /// The figures of all exams together. `threshold` overrides the models' own.
    pub fn findings(self, threshold: Option<f32>) -> Result<Findings> {
        let mut pooled = Vec::new();
        for exam in &self.exams {
            let model = Model::from_bytes(&exam.blob)?;
            pooled.extend(outcomes(&model, &exam.data, threshold)?);
        }
        Ok(Findings {
            figures: Some(Figures::new(&pooled)),
            cross_validation: self.cross_validation,
            against: None,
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

/// `paths` with commas between them, safe to print.
pub fn file_names(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| plain(&path.to_string_lossy()));
    names.collect::<Vec<_>>().join(", ")
}

/// Names the first few, which may only be misspelt.
fn warn_of_unknown_answers(model: &Model<'_>, data: &Dataset) {
    const SHOWN: usize = 10;
    let fault = match model.signal_weights() {
        Some(_) => "no passage has the id",
        None => "the model does not have the answer",
    };
    let mut known: HashSet<_> = offered(model).map(|(label, _)| label).collect();
    let asked = data.questions.iter().filter(|question| question.is_test());
    let named = asked.filter_map(|q| Some((&q.place, data.answers[q.answer?].label.as_str())));
    for (place, label) in named.filter(|(_, label)| known.insert(label)).take(SHOWN) {
        eprintln!("warning: {place}: {fault} {}", quoted(label));
    }
}
