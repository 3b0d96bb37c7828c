use std::path::{Path, PathBuf};

use anstream::eprint;
use anyhow::{Result, ensure};
use hcnn::Model;
use hcnn::conversation::LocalTime;
use hcnn_pipeline::content::{Content, Kind};
use hcnn_pipeline::learn::Checkpoint;
use hcnn_pipeline::measure::{Changes, offered};
use hcnn_pipeline::pack::parse_threshold;
use hcnn_pipeline::read::{Question, Split};
use hcnn_pipeline::report::{Evaluation, FOLDS, Findings, can_cross_validate, exported_like};
use hcnn_pipeline::{Silent, require};
use hcnn_project::files::{self, has_extension, read_data, read_model};
use hcnn_project::fitting;
use hcnn_project::project::{Project, adds_to, overlay};

use super::ask::parse_time;
use super::guard::Guard;
use super::settings::{Reading, checked};
use super::{rendered, show, wrote};
use crate::terminal::{Terminal, note};
use crate::{Dataset, ExportOptions, FitOptions, Recipe, Size};

/// Measures a model on a test file. With no test file, it cross-validates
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
    /// Answer from this confidence, 0 to 1 [default: the model's threshold]
    #[arg(long, value_name = "CONFIDENCE", value_parser = parse_threshold)]
    threshold: Option<f32>,
    /// The local time at which to ask DATA, such as 2027-03-14T15:00 [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "data")]
    now: Option<LocalTime>,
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
    read: Reading,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        if let Some(data) = self.model.take_if(|path| !is_model(path)) {
            self.data.insert(0, data);
        }
        let needs_model = self.against.is_some()
            || self.checkpoint.is_some()
            || self.data.iter().any(|path| is_model(path));
        require!(
            self.model.is_some() || !needs_model,
            Usage,
            "name the model first: trainer eval MODEL DATA"
        );
        let blob = self.model.as_deref().map(read_model).transpose()?;
        let findings = match &blob {
            Some(blob) if !self.data.is_empty() => self.test(blob)?,
            _ => self.cross_validate(blob.as_deref().map(Model::from_bytes).transpose()?)?,
        };
        if self.all_answers && !self.json {
            return show(format!("{findings:#}"));
        }
        show(rendered(&findings, self.json)?)
    }

    fn test(&self, blob: &[u8]) -> Result<Findings> {
        require!(
            self.folds.is_none() && self.recipe.is_none(),
            Usage,
            "--folds and --recipe are for cross-validation; leave them out, or name no test file"
        );
        self.guard(self.data.iter().map(PathBuf::as_path))?;
        let model = Model::from_bytes(blob)?;
        let has_sizes = model.signal_weights().is_none();
        require!(
            has_sizes || self.sizes.is_empty() && self.checkpoint.is_none(),
            Usage,
            "a passage model is measured at its own size only; leave out --sizes and --checkpoint"
        );
        if self.checkpoint.is_some() && self.report.is_none() {
            note("with a test file, only --report uses --checkpoint");
        }
        let mut usual = Project::load()?.read;
        // Its fold is the one to fit to.
        usual.fold = None;
        let read = self.read.over(&usual)?;
        if read != self.read.options {
            note("using the [read] options of trainer.toml");
        }
        let mut data = read_data(&self.data, &read, &Terminal)?;
        data.marginalia.now = self.now;
        let is_answerable = |question: &Question| question.is_test() && question.answer.is_some();
        ensure!(
            self.report.is_none() || data.questions.iter().any(is_answerable),
            "a report needs test questions that have an answer; add some, or leave out --report"
        );
        let origin = (has_sizes && self.report.is_some()).then(|| self.origin(&model));
        let origin = origin.transpose()?.flatten().map(|(_, origin)| origin);
        let evaluation =
            Evaluation::on_test_files(blob, origin, &names(&self.data), data, &Terminal)?;
        let against = self.changes(&model, evaluation.questions(), Question::is_test)?;
        self.measure(&names(self.model.as_slice()), evaluation, against)
    }

    fn cross_validate(&self, model: Option<Model<'_>>) -> Result<Findings> {
        let (mut fit, export) = (FitOptions::default(), ExportOptions::default());
        fit.recipe = self.recipe;
        let mut project = self.read.project(&self.data, &None, |file| {
            adds_to(&fit, &file.fit) || file.export != export || file.dev.is_some()
        })?;
        self.guard(project.inputs())?;
        let is_passages = model.map(|model| model.signal_weights().is_some());
        require!(
            !is_passages.unwrap_or(project.passages.is_some()),
            Usage,
            "name a model and a file of test questions: passages are not cross-validated"
        );
        checked(&fit, &project.fit, |fit| fit.check(Kind::Answers, false))?;
        checked(&export, &project.export, |export| {
            export.check(Kind::Answers)
        })?;
        let (_, mut data, dev) = project.read_all(&Terminal)?;
        data.append(dev.unwrap_or_default(), Split::Dev, &Terminal);
        let (mut title, mut lacks_teacher) = (names(&project.data), false);
        let origin = model.map(|model| self.origin(&model)).transpose()?;
        if let Some((name, origin)) = origin.flatten() {
            // The folder's trainer.toml may describe another model than this one.
            if !Content::new(None, &data, None, &Silent)
                .is_ok_and(|own| own.has_questions_of(&origin.content))
            {
                (project, title) = (Project::default(), format!("the questions of {name}"));
                data = origin.content.to_dataset(&name);
            }
            origin.content.lend_extras(&mut data);
            if !origin.is_migrated {
                project.fit = FitOptions::default();
            }
            project.fit = overlay(&origin.options, &project.fit)?;
            lacks_teacher = origin.is_migrated && origin.is_distilled() && !project.fit.is_taught();
        }
        require!(
            !data.questions.is_empty(),
            Usage,
            "name a model and a test file, or a file of questions to cross-validate"
        );
        let against = model.map(|model| self.changes(&model, &data, Question::is_training));
        let against = against.transpose()?.flatten();
        if against.is_some() && self.report.is_none() {
            note(format!("with no test file, both models were asked {title}"));
            return Ok(Findings {
                against,
                ..Findings::default()
            });
        }
        require!(
            !lacks_teacher,
            Usage,
            "the model had a teacher; name it under [fit] in trainer.toml to cross-validate, or name a test file"
        );
        require!(
            self.report.is_some() || can_cross_validate(&data),
            Input,
            "no answer has a second question to hold out, so there is nothing to cross-validate. \
            Add other phrasings, name a model and a test file, or add --report to see what to mend"
        );
        let (fit, mut export) = (overlay(&fit, &project.fit)?, project.export);
        if let Some(model) = &model {
            export = exported_like(model, export);
        }
        note(format!("with no test file, cross-validating on {title}"));
        let deal = (self.folds.unwrap_or(FOLDS).into(), fit.seed.unwrap_or(1));
        let fit = |data: &Dataset| fitting::fit(None, data, None, &fit, &Terminal);
        let evaluation = Evaluation::cross_validated(&data, deal, fit, export, &Terminal)?;
        self.measure(&title, evaluation, against)
    }

    /// Takes the figures, and writes the report if one is wanted.
    fn measure(
        &self,
        title: &str,
        evaluation: Evaluation<'_>,
        against: Option<Changes>,
    ) -> Result<Findings> {
        if let Some(path) = &self.report {
            let page = evaluation.html(title, self.threshold, &self.sizes, against.as_ref())?;
            files::replace(path, page.as_bytes())?;
            eprint!("{}", wrote(path));
        }
        Ok(evaluation.findings(self.threshold, against)?)
    }

    fn changes(
        &self,
        new: &Model<'_>,
        data: &Dataset,
        is_asked: fn(&Question) -> bool,
    ) -> Result<Option<Changes>> {
        let Some(old) = self.against.as_deref().map(read_model).transpose()? else {
            return Ok(None);
        };
        let models = [&Model::from_bytes(&old)?, new];
        let changes = Changes::between(models, data, is_asked, self.threshold)?;
        Ok(Some(changes))
    }

    /// The checkpoint that `model` was exported from, and its name: the one given, or one beside it.
    fn origin(&self, model: &Model<'_>) -> Result<Option<(String, Checkpoint)>> {
        let load = |path: &PathBuf| {
            let (name, checkpoint) = (files::name(path), files::read_checkpoint(path)?);
            let labels = checkpoint.content.answers.iter().map(|a| &*a.label);
            ensure!(
                checkpoint.content.kind() == Kind::Answers
                    && labels.eq(offered(model).map(|(label, _)| label)),
                "{name} has other answers than the model; name the checkpoint that it was exported from"
            );
            Ok((name, checkpoint))
        };
        if let Some(named) = &self.checkpoint {
            return load(named).map(Some);
        }
        let path = self.model.clone().unwrap_or_default();
        let beside = [
            path.with_extension("ckpt"),
            path.with_file_name("model.ckpt"),
        ];
        let found = beside.iter().find_map(|path| load(path).ok());
        match &found {
            Some((name, _)) => note(format!("using {name}")),
            None => note("no checkpoint beside the model fits it; name one with --checkpoint"),
        }
        Ok(found)
    }

    fn guard<'p>(&self, inputs: impl IntoIterator<Item = &'p Path>) -> Result<()> {
        (self.report.as_ref()).map_or(Ok(()), |report| Guard::REPORT.check(report, inputs))
    }
}

fn names(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths.iter().map(|path| files::name(path)).collect();
    names.join(", ")
}

/// Whether `path` is meant as a model, even if it turns out to be missing or damaged.
fn is_model(path: &Path) -> bool {
    has_extension(path, &["", "hcnn", "ckpt", "uf2", "bin", "c"])
        || path.is_file() && read_model(path).is_ok()
}
