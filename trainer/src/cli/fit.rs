use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::Result;

use super::guard::Guard;
use super::{bad_usage, checked, project_unless, read_data, read_dev, show, wrote};
use crate::check::similar_answers;
use crate::checkpoint::Checkpoint;
use crate::data::{Dataset, ReadOptions, Split};
use crate::fit::{FitOptions, Recipe};
use crate::passages;
use crate::project::{Project, adds_to};
use crate::teacher::USUAL_TEACHER;
use crate::terminal::counted;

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
        let project = self.project()?;
        if project.data.is_empty() && project.passages.is_none() {
            return Err(bad_usage(
                "name a file of questions, or run `trainer init` to start one",
            ));
        }
        project.check_unlabelled().map_err(bad_usage)?;
        Guard::CHECKPOINT.check(&self.output, project.inputs())?;
        let checkpoint = match &project.passages {
            Some(manual) => fit_passages(manual, &project)?,
            None => fit_answers(&project)?,
        };
        checkpoint.save(&self.output)?;
        show(wrote(&self.output))
    }

    /// The command line, over `trainer.toml` if it names no data.
    fn project(&self) -> Result<Project> {
        let names_files = !self.data.is_empty() || self.passages.is_some();
        let mut project = project_unless(names_files, |file| {
            adds_to(&self.read, &file.read)
                || adds_to(&self.fit, &file.fit)
                || self.passages.is_none() && file.passages.is_some()
                || self.dev.is_none() && file.dev.is_some()
                || self.unlabelled.is_empty() && !file.unlabelled.is_empty()
        })?;
        if names_files {
            project.data.clone_from(&self.data);
            project.passages.clone_from(&self.passages);
        }
        project.dev = self.dev.clone().or(project.dev);
        if !self.unlabelled.is_empty() {
            project.unlabelled.clone_from(&self.unlabelled);
        }
        project.read = checked(&self.read, &project.read, ReadOptions::check)?;
        let check = match project.passages {
            Some(_) => FitOptions::check_for_passages,
            None => FitOptions::check_for_answers,
        };
        project.fit = checked(&self.fit, &project.fit, check)?;
        Ok(project)
    }
}

fn fit_answers(project: &Project) -> Result<Checkpoint> {
    let options = &project.fit;
    let mut data = read_data(&project.data, &project.read)?;
    data.unlabelled = project.read_unlabelled()?;
    let to_decline = data.questions.iter().filter(|q| q.answer.is_none()).count();
    let (questions, answers) = (data.questions.len() - to_decline, data.answers.len());
    let mut summary = format!(
        "read {} for {}",
        counted(questions, "question"),
        counted(answers, "answer")
    );
    if to_decline > 0 {
        summary += &format!(", and {to_decline} to decline");
    }
    if !data.unlabelled.is_empty() {
        summary += &format!(
            "\nread {}",
            counted(data.unlabelled.len(), "unlabelled question")
        );
    }
    show(summary + "\n")?;
    if let [first, others @ ..] = &similar_answers(&data)[..] {
        eprintln!("warning: {first}");
        if !others.is_empty() {
            eprintln!(
                "warning: `trainer check` lists {} more like it",
                others.len()
            );
        }
    }

    let checkpoint = Checkpoint::fit(&data, read_dev(project)?.as_ref(), options)?;
    if let Checkpoint::Answers(fitted) = &checkpoint {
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
    }
    Ok(checkpoint)
}

fn fit_passages(manual: &Path, project: &Project) -> Result<Checkpoint> {
    let manual = passages::open(manual, &project.read)?;
    let mut data = if project.data.is_empty() {
        Dataset::default()
    } else {
        read_data(&project.data, &project.read)?
    };
    let questions = data.questions.iter().filter(|q| q.is_training()).count();
    show(format!(
        "read {} and {}\n",
        counted(manual.len(), "passage"),
        counted(questions, "question")
    ))?;
    if let Some(dev) = read_dev(project)? {
        data.append(dev, Split::Dev);
    }
    passages::fit(manual, &data, &project.fit).map(Checkpoint::Passages)
}
