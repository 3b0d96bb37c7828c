use std::path::{Path, PathBuf};

use crate::checkpoint::Checkpoint;
use crate::data::{Dataset, ReadOptions, Source, Split};
use crate::fit::{FitOptions, Recipe, fit};
use crate::passages;
use crate::project::{Project, overlay};
use crate::teacher::{USUAL_TEACHER, unlabelled};
use anyhow::Result;

use super::{bad_usage, protect_inputs, protect_others, read_data, show};

/// With fewer questions an answer than this, a teacher is suggested.
const THIN: usize = 15;

/// Learns from questions and their answers, and writes a checkpoint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer fit questions.csv --seed 2 -o model.ckpt")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
    /// Answer with these passages, which DATA, if there is any, names by id: JSON Lines, a table,
    /// Markdown or plain text
    #[arg(long, value_name = "FILE", help_heading = "Passages")]
    passages: Option<PathBuf>,
    /// Questions to stop early and calibrate on [default: a slice of DATA]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// The checkpoint to write
    #[arg(short, long, value_name = "FILE", default_value = "model.ckpt")]
    output: PathBuf,
    /// Logged questions with no answers, as more text for the teacher: lines, or a table
    #[arg(
        long,
        alias = "unlabeled",
        value_name = "FILE",
        help_heading = "Teacher"
    )]
    unlabelled: Vec<PathBuf>,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.fit.check().map_err(bad_usage)?;
        let project = if self.data.is_empty() && self.passages.is_none() {
            Project::load()?
        } else {
            Project::default()
        };
        let paths = if self.data.is_empty() {
            project.data
        } else {
            self.data
        };
        let manual = self.passages.or(project.passages);
        if paths.is_empty() && manual.is_none() {
            return Err(bad_usage(
                "name a file of questions, or run `trainer init` to start one",
            ));
        }
        let dev = self.dev.or(project.dev);
        let options = overlay(&self.fit, &project.fit)?;
        let logs = if self.unlabelled.is_empty() {
            project.unlabelled
        } else {
            self.unlabelled
        };
        if !logs.is_empty() && !options.is_taught() {
            return Err(bad_usage("--unlabelled needs --teacher or --vectors"));
        }
        let inputs = paths
            .iter()
            .chain(&dev)
            .chain(&logs)
            .chain(&manual)
            .chain(&options.vectors);
        protect_inputs(&self.output, inputs)?;
        protect_others(&self.output)?;

        let read = overlay(&self.read, &project.read)?;
        if let Some(manual) = manual {
            if !logs.is_empty() {
                return Err(bad_usage(
                    "--unlabelled does not apply to passages; leave it out",
                ));
            }
            let checkpoint = fit_passages(&manual, (&paths, dev), &read, &options)?;
            return save(&checkpoint, &self.output);
        }
        options.check_for_answers().map_err(bad_usage)?;
        let mut data = read_data(&paths, &read)?;
        for log in &logs {
            data.unlabelled
                .extend(unlabelled::read(&Source::open(log)?, &read)?);
        }
        let to_decline = data.questions.iter().filter(|q| q.answer.is_none()).count();
        let (questions, answers) = (data.questions.len() - to_decline, data.answers.len());
        let declines = if to_decline > 0 {
            format!(", and {to_decline} to decline")
        } else {
            String::new()
        };
        show(format!(
            "read {questions} questions for {answers} answers{declines}\n"
        ))?;
        if !logs.is_empty() {
            show(format!(
                "read {} unlabelled questions\n",
                data.unlabelled.len()
            ))?;
        }
        let mut dev = dev.map(|path| read_data(&[path], &read)).transpose()?;
        if let Some(dev) = &mut dev {
            dev.adopt_labels(data.labelled_texts());
        }

        let fitted = fit(&data, dev.as_ref(), &options)?;
        if fitted.dev.is_empty() && fitted.folds.is_empty() {
            eprintln!(
                "note: too few answers have a second question to hold out, so accuracy is unmeasured"
            );
        }
        if !options.is_taught() && fitted.recipe == Recipe::Default && questions < THIN * answers {
            eprintln!(
                "note: with fewer than {THIN} questions an answer, a teacher helps with visitors' other words; for English, add --teacher {USUAL_TEACHER}"
            );
        }
        save(&Checkpoint::Answers(fitted), &self.output)
    }
}

fn fit_passages(
    manual: &Path,
    (paths, dev): (&[PathBuf], Option<PathBuf>),
    read: &ReadOptions,
    options: &FitOptions,
) -> Result<Checkpoint> {
    options.check_for_passages().map_err(bad_usage)?;
    let manual = passages::read(&Source::open(manual)?, read)?;
    manual
        .notes
        .iter()
        .for_each(|note| eprintln!("note: {note}"));
    let mut data = if paths.is_empty() {
        Dataset::default()
    } else {
        read_data(paths, read)?
    };
    let questions = data.questions.iter().filter(|q| q.is_training()).count();
    show(format!(
        "read {} passages and {questions} questions\n",
        manual.passages.len()
    ))?;
    if let Some(dev) = dev {
        data.append(read_data(&[dev], read)?, Split::Dev);
    }
    Ok(Checkpoint::Passages(passages::fit(
        manual.passages,
        &data,
        options,
    )?))
}

fn save(checkpoint: &Checkpoint, path: &Path) -> Result<()> {
    checkpoint.save(path)?;
    show(format!("wrote {}\n", path.display()))
}
