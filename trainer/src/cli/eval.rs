use std::path::{Path, PathBuf};

use crate::checkpoint::Checkpoint;
use crate::data::{Dataset, Place, Question, ReadOptions};
use crate::eval::{Figures, offered};
use crate::export::{Size, parse_threshold};
use crate::fit::{Fitted, Recipe};
use crate::project::{Project, overlay};
use crate::report::{Changes, CrossValidation, Exam, Page, Sizes, pooled_outcomes};
use crate::terminal::{plain, quoted};
use crate::{blob, output};
use anyhow::{Result, ensure};
use hcnn::Model;

use super::{bad_usage, protect_inputs, read_data, show, show_json};

/// Measures a model on questions whose answers are known or, with no test file, cross-validates
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    trainer eval model.hcnn test.csv --report report.html\n  \
    trainer eval model.hcnn test.csv --against old.hcnn\n  \
    trainer eval questions.csv --report report.html    # cross-validates")]
pub struct Args {
    /// What `trainer export` wrote. Leave it out to cross-validate DATA
    model: Option<PathBuf>,
    /// Questions that MODEL was not fitted to [default: cross-validate on those it was, or on
    /// those that trainer.toml names]
    data: Vec<PathBuf>,
    /// Print JSON, with shares from 0 to 1
    #[arg(long)]
    json: bool,
    /// List every answer's precision and recall, not only the weakest
    #[arg(long)]
    all_answers: bool,
    /// Overrides the model's threshold
    #[arg(long, value_name = "CONFIDENCE", value_parser = parse_threshold)]
    threshold: Option<f32>,
    /// List the questions that this older model answers differently
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// Write a page of HTML with charts, confused pairs and every miss
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The other sizes for the report to measure, as in 32KiB,64KiB [default: four around the
    /// model's]
    #[arg(long, value_name = "SIZES", value_delimiter = ',', requires = "report")]
    sizes: Vec<Size>,
    /// What MODEL was exported from [default: the .ckpt beside it]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// How many parts to hold out in turn
    #[arg(
        long,
        value_name = "N",
        default_value_t = 5,
        help_heading = "Cross-validation"
    )]
    #[arg(value_parser = clap::value_parser!(u8).range(2..))]
    folds: u8,
    /// The recipe to fit each with [default: the checkpoint's, or trainer.toml's]
    #[arg(long, help_heading = "Cross-validation")]
    recipe: Option<Recipe>,
    #[command(flatten)]
    read: ReadOptions,
}

/// What is printed.
#[derive(Default, serde::Serialize)]
struct Findings {
    #[serde(flatten)]
    figures: Option<Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cross_validation: Option<CrossValidation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Changes>,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        if let Some(data) = self.model.take_if(|path| !is_model(path)) {
            if self.data.iter().any(|path| is_model(path)) {
                return Err(bad_usage("name the model first: trainer eval MODEL DATA"));
            }
            self.data.insert(0, data);
        }
        if self.model.is_none() && (self.against.is_some() || self.checkpoint.is_some()) {
            return Err(bad_usage("name a model first: trainer eval MODEL DATA"));
        }
        let findings = match &self.model {
            Some(model) if !self.data.is_empty() => self.test(model)?,
            _ => self.cross_validate()?,
        };
        if self.json {
            return show_json(&findings);
        }
        let mut parts = Vec::from_iter(
            findings
                .cross_validation
                .map(|method| format!("{method}\n")),
        );
        parts.extend(findings.figures.map(|figures| {
            if self.all_answers {
                format!("{figures:#}")
            } else {
                figures.to_string()
            }
        }));
        parts.extend(findings.against.map(|changes| changes.to_string()));
        show(parts.join("\n"))
    }

    fn test(&self, path: &Path) -> Result<Findings> {
        self.protect(&[])?;
        let blob = blob::read(path)?;
        let model = Model::from_bytes(&blob)?;
        let mut data = read_data(&self.data, &self.read)?;
        data.adopt_labels(offered(&model));
        if model.signal_weights().is_some() {
            warn_of_unknown_ids(&model, &data);
        }
        let against = self.changes(&model, &data, Question::is_test)?;
        let fitted = if self.report.is_some() && model.signal_weights().is_none() {
            self.fitted(path, &model)?
        } else {
            None
        };
        let mut project = Project::default();
        project.export.labels_only = is_labels_only(&model);

        let exams = [Exam {
            blob,
            fitted: fitted.map(|(_, fitted)| fitted),
            data,
        }];
        let method = format!("Tested on {}.", names(&self.data));
        self.measure(
            &exams,
            &project,
            [&path.to_string_lossy(), &method],
            against,
        )
    }

    fn cross_validate(&self) -> Result<Findings> {
        let mut project = if self.data.is_empty() {
            Project::load()?
        } else {
            Project::default()
        };
        project.data.extend(self.data.iter().cloned());
        self.protect(&project.data)?;
        let read = overlay(&self.read, &project.read)?;
        let mut data = (!project.data.is_empty())
            .then(|| read_data(&project.data, &read))
            .transpose()?;
        let (mut title, mut against) = (names(&project.data), None);

        if let Some(path) = &self.model {
            let blob = blob::read(path)?;
            let model = Model::from_bytes(&blob)?;
            if model.signal_weights().is_some() {
                return Err(bad_usage(
                    "name a file of test questions for a passage model",
                ));
            }
            if let Some((checkpoint, fitted)) = self.fitted(path, &model)? {
                // The folder's trainer.toml may describe another model than this one.
                if !data
                    .as_ref()
                    .is_some_and(|data| was_fitted_to(&fitted, data))
                {
                    project = Project::default();
                    title = format!("the questions of {}", checkpoint.display());
                    data = Some(training_data(&checkpoint, &fitted));
                }
                project.fit.recipe = Some(fitted.recipe);
                if fitted.taught && !project.fit.is_taught() {
                    return Err(bad_usage(
                        "the model had a teacher; name it under [fit] in trainer.toml to cross-validate, or name a test file",
                    ));
                }
            }
            project.export.max_size = Some(Size(blob.len()));
            project.export.threshold = Some(model.threshold());
            project.export.labels_only = is_labels_only(&model);
            if let Some(data) = &data {
                against = self.changes(&model, data, Question::is_training)?;
            }
        }
        let Some(data) = data else {
            return Err(bad_usage(
                "name a model and a test file, or a file of questions to cross-validate",
            ));
        };
        if against.is_some() && self.report.is_none() {
            eprintln!(
                "note: with no test file, both models were asked {}",
                plain(&title)
            );
            return Ok(Findings {
                against,
                ..Findings::default()
            });
        }

        eprintln!(
            "note: with no test file, cross-validating on {}",
            plain(&title)
        );
        project.fit.recipe = self.recipe.or(project.fit.recipe);
        let dealt = CrossValidation::deal(&data, self.folds.into(), project.fit.seed())?;
        let exams = dealt.exams(&data, &project.fit, &project.export)?;
        let findings = self.measure(&exams, &project, [&title, &dealt.to_string()], against)?;
        Ok(Findings {
            cross_validation: Some(dealt),
            ..findings
        })
    }

    /// Takes the figures, and writes the report if one is wanted.
    fn measure(
        &self,
        exams: &[Exam],
        project: &Project,
        [title, method]: [&str; 2],
        against: Option<Changes>,
    ) -> Result<Findings> {
        let figures = Figures::new(&pooled_outcomes(exams, self.threshold)?);
        if let Some(path) = &self.report {
            let sizes = Sizes {
                budgets: self.sizes.clone(),
                options: project.export.clone(),
            };
            let (sizes, changes) = (&sizes.measure(exams)?, against.as_ref());
            let page = Page {
                title,
                method,
                exams,
                threshold: self.threshold,
                sizes,
                changes,
            };
            output::replace(path, page.html()?.as_bytes())?;
            eprintln!("wrote {}", plain(&path.to_string_lossy()));
        }
        Ok(Findings {
            figures: Some(figures),
            cross_validation: None,
            against,
        })
    }

    fn changes(
        &self,
        new: &Model<'_>,
        data: &Dataset,
        is_asked: fn(&Question) -> bool,
    ) -> Result<Option<Changes>> {
        let Some(path) = &self.against else {
            return Ok(None);
        };
        let old = blob::read(path)?;
        Changes::between(
            [&Model::from_bytes(&old)?, new],
            data,
            is_asked,
            self.threshold,
        )
        .map(Some)
    }

    /// The checkpoint that the model at `path` came from, if it is named or lies beside it.
    fn fitted(&self, path: &Path, model: &Model<'_>) -> Result<Option<(PathBuf, Fitted)>> {
        let load = |path: &PathBuf| -> Result<(PathBuf, Fitted)> {
            let Checkpoint::Answers(fitted) = Checkpoint::load(path)? else {
                anyhow::bail!(
                    "{} is of passages, which are measured only on a test file",
                    path.display()
                );
            };
            let labels = fitted.answers.iter().map(|answer| answer.label.as_str());
            let is_same = labels.eq(offered(model).map(|(label, _)| label));
            ensure!(
                is_same,
                "{} has other answers than the model",
                path.display()
            );
            Ok((path.clone(), fitted))
        };
        if let Some(named) = &self.checkpoint {
            return load(named).map(Some);
        }
        let beside = [
            path.with_extension("ckpt"),
            path.with_file_name("model.ckpt"),
        ];
        let found = beside.iter().find_map(|path| load(path).ok());
        match &found {
            Some((path, _)) => eprintln!("note: using {}", plain(&path.to_string_lossy())),
            None => eprintln!(
                "note: no checkpoint beside the model fits it; name one with --checkpoint"
            ),
        }
        Ok(found)
    }

    fn protect(&self, others: &[PathBuf]) -> Result<()> {
        let Some(report) = &self.report else {
            return Ok(());
        };
        // `--report test.csv`, with the report's own name forgotten, must not cost the file.
        let is_html = |ending: &std::ffi::OsStr| {
            ["html", "htm"]
                .iter()
                .any(|html| ending.eq_ignore_ascii_case(html))
        };
        if report.exists() && !report.extension().is_some_and(is_html) {
            return Err(bad_usage(format!(
                "{} exists and is not a .html file; name the report, as in --report report.html",
                report.display()
            )));
        }
        protect_inputs(report, self.data.iter().chain(others))
    }
}

/// Whether `path` is meant as a model, even if it turns out to be missing or damaged.
fn is_model(path: &Path) -> bool {
    let is_named_so = |ending: &std::ffi::OsStr| {
        ["hcnn", "ckpt", "uf2", "bin", "c"]
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    };
    path.extension().is_none_or(is_named_so) || blob::read(path).is_ok()
}

fn warn_of_unknown_ids(model: &Model<'_>, data: &Dataset) {
    let ids: std::collections::HashSet<_> = offered(model).map(|(id, _)| id).collect();
    let asked = data.questions.iter().filter(|question| question.is_test());
    let named = asked.filter_map(|q| Some((&q.place, data.answers[q.answer?].label.as_str())));
    for (place, id) in named.filter(|(_, id)| !ids.contains(id)).take(10) {
        eprintln!("warning: {place}: no passage has the id {}", quoted(id));
    }
}

fn is_labels_only(model: &Model<'_>) -> bool {
    offered(model).all(|(label, text)| label == text)
}

fn names(paths: &[PathBuf]) -> String {
    paths
        .iter()
        .map(|path| path.to_string_lossy())
        .collect::<Vec<_>>()
        .join(", ")
}

fn was_fitted_to(fitted: &Fitted, data: &Dataset) -> bool {
    let training = data
        .questions
        .iter()
        .filter(|question| question.is_training());
    training
        .map(|question| &question.text)
        .eq(fitted.questions.iter().map(|example| &example.text))
}

/// A checkpoint's questions. It keeps no lines, so they are numbered in order.
fn training_data(checkpoint: &Path, fitted: &Fitted) -> Dataset {
    let file = plain(&checkpoint.to_string_lossy());
    let questions = fitted
        .questions
        .iter()
        .zip(1..)
        .map(|(example, line)| Question {
            text: example.text.clone(),
            answer: example.answer,
            split: None,
            place: Place {
                file: file.clone(),
                line,
            },
        });
    Dataset {
        answers: fitted.answers.clone(),
        questions: questions.collect(),
        ..Dataset::default()
    }
}
