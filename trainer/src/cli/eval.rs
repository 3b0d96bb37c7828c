use std::path::{Path, PathBuf};

use anstream::{eprint, eprintln};
use anyhow::{Result, ensure};
use hcnn::Model;

use super::guard::{Guard, has_extension};
use super::{
    bad_usage, checked, project_unless, read_data, read_dev, read_model, rendered, show, wrote,
};
use crate::data::{Dataset, Question, ReadOptions, Split};
use crate::export::{ExportOptions, parse_threshold};
use crate::fit::{FitOptions, Recipe};
use crate::output;
use crate::project::{Project, adds_to};
use crate::report::{Changes, Findings, Origin, Trial, exported_like, file_names};
use crate::size::Size;

const FOLDS: u8 = 5;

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
    /// How many parts to hold out in turn [default: 5]
    #[arg(long, value_name = "N", help_heading = "Cross-validation")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..))]
    folds: Option<u8>,
    /// The recipe to fit each with [default: the checkpoint's, or trainer.toml's]
    #[arg(long, help_heading = "Cross-validation")]
    recipe: Option<Recipe>,
    #[command(flatten)]
    read: ReadOptions,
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
        if self.all_answers && !self.json {
            return show(format!("{findings:#}"));
        }
        show(rendered(&findings, self.json)?)
    }

    fn test(&self, path: &Path) -> Result<Findings> {
        if self.folds.is_some() || self.recipe.is_some() {
            return Err(bad_usage(
                "--folds and --recipe are for cross-validation; leave them out, or name no test file",
            ));
        }
        self.guard(&self.data)?;
        let blob = read_model(path)?;
        let model = Model::from_bytes(&blob)?;
        if model.signal_weights().is_some() && (!self.sizes.is_empty() || self.checkpoint.is_some())
        {
            return Err(bad_usage(
                "a passage model is measured at its own size only; leave out --sizes and --checkpoint",
            ));
        }
        if self.checkpoint.is_some() && self.report.is_none() {
            eprintln!("note: with a test file, only --report uses --checkpoint");
        }
        let data = read_data(&self.data, &self.test_reading()?)?;
        let is_answerable = |question: &Question| question.is_test() && question.answer.is_some();
        ensure!(
            self.report.is_none() || data.questions.iter().any(is_answerable),
            "a report needs test questions that have an answer; add some, or leave out --report"
        );
        let origin = match self.report {
            Some(_) if model.signal_weights().is_none() => self.origin(path, &model)?,
            _ => None,
        };
        let trial = Trial::on_test_files(path, &blob, origin, &self.data, data)?;
        let against = self.changes(&model, trial.questions(), Question::is_test)?;
        self.measure(trial, against)
    }

    /// The reading options, over those of `trainer.toml`.
    fn test_reading(&self) -> Result<ReadOptions> {
        // Its fold is the one to fit to.
        let usual = ReadOptions {
            fold: None,
            ..Project::load()?.read
        };
        let read = checked(&self.read, &usual, ReadOptions::check)?;
        if read != self.read {
            eprintln!("note: using the [read] options of {}", Project::FILE);
        }
        Ok(read)
    }

    fn cross_validate(&self) -> Result<Findings> {
        let fit = FitOptions {
            recipe: self.recipe,
            ..FitOptions::default()
        };
        let export = ExportOptions::default();
        let mut project = project_unless(!self.data.is_empty(), |file| {
            adds_to(&self.read, &file.read)
                || adds_to(&fit, &file.fit)
                || file.export != export
                || file.dev.is_some()
        })?;
        project.data.extend(self.data.iter().cloned());
        project.read = checked(&self.read, &project.read, ReadOptions::check)?;
        self.guard(project.inputs())?;
        let blob = self.model.as_deref().map(read_model).transpose()?;
        let model = blob.as_deref().map(Model::from_bytes).transpose()?;
        if model.as_ref().map_or(project.passages.is_some(), |model| {
            model.signal_weights().is_some()
        }) {
            return Err(bad_usage(
                "name a model and a file of test questions: passages are not cross-validated",
            ));
        }

        checked(&fit, &project.fit, FitOptions::check_for_answers)?;
        checked(&export, &project.export, ExportOptions::check)?;

        let mut title = file_names(&project.data);
        let mut data = (!project.data.is_empty())
            .then(|| read_data(&project.data, &project.read))
            .transpose()?;
        if let Some((path, model)) = self.model.as_ref().zip(model.as_ref()) {
            if let Some(origin) = self.origin(path, model)? {
                // The folder's trainer.toml may describe another model than this one.
                if !data.as_ref().is_some_and(|data| origin.was_fitted_to(data)) {
                    project = Project::default();
                    title = format!("the questions of {}", origin.name);
                    data = Some(origin.questions());
                }
                origin.pass_on_recipe(&mut project.fit).map_err(bad_usage)?;
            }
            project.export = exported_like(model, project.export);
        }
        let mut data = data.ok_or_else(|| {
            bad_usage("name a model and a test file, or a file of questions to cross-validate")
        })?;
        let against = model.map(|model| self.changes(&model, &data, Question::is_training));
        let against = against.transpose()?.flatten();
        if against.is_some() && self.report.is_none() {
            eprintln!("note: with no test file, both models were asked {title}");
            return Ok(Findings {
                against,
                ..Findings::default()
            });
        }

        eprintln!("note: with no test file, cross-validating on {title}");
        project.fit.recipe = self.recipe.or(project.fit.recipe);
        project.check_unlabelled().map_err(bad_usage)?;
        data.unlabelled = project.read_unlabelled()?;
        if let Some(dev) = read_dev(&project)? {
            data.append(dev, Split::Dev);
        }
        let folds = self.folds.unwrap_or(FOLDS).into();
        self.measure(
            Trial::cross_validated(title, &data, &project, folds)?,
            against,
        )
    }

    /// Takes the figures, and writes the report if one is wanted.
    fn measure(&self, trial: Trial, against: Option<Changes>) -> Result<Findings> {
        if let Some(path) = &self.report {
            let page = trial.html(self.threshold, &self.sizes, against.as_ref())?;
            output::replace(path, page.as_bytes())?;
            eprint!("{}", wrote(path));
        }
        Ok(Findings {
            against,
            ..trial.findings(self.threshold)?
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
        let old = read_model(path)?;
        let models = [&Model::from_bytes(&old)?, new];
        Changes::between(models, data, is_asked, self.threshold).map(Some)
    }

    fn origin(&self, path: &Path, model: &Model<'_>) -> Result<Option<Origin>> {
        match &self.checkpoint {
            Some(named) => Origin::load(named, model).map(Some),
            None => Ok(Origin::beside(path, model)),
        }
    }

    fn guard<'p>(&self, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
        self.report
            .as_ref()
            .map_or(Ok(()), |report| Guard::REPORT.check(report, inputs))
    }
}

/// Whether `path` is meant as a model, even if it turns out to be missing or damaged.
fn is_model(path: &Path) -> bool {
    has_extension(path, &["", "hcnn", "ckpt", "uf2", "bin", "c"])
        || path.is_file() && read_model(path).is_ok()
}
