use std::path::{Path, PathBuf};

use anyhow::Result;
use hcnn_pipeline::content::check::similar_answers;
use hcnn_pipeline::message::counted;
use hcnn_pipeline::require;
use hcnn_project::follow::follow_in_folder;
use hcnn_project::project::{Project, adds_to};
use hcnn_project::{files, fitting, sources};

use super::guard::Guard;
use super::settings::{Reading, checked};
use super::{show, wrote};
use crate::terminal::{Terminal, note, warn};
use crate::{Dataset, FitOptions};

/// With fewer questions an answer than this, `suggest` is advised.
const THIN: usize = 15;

/// Learns from questions and their answers, and writes a checkpoint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer fit questions.csv --seed 2 -o model.ckpt")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
    /// Answer from this manual: a PDF, Word, HTML, Markdown or text file, a folder of those, JSON
    /// Lines or a sheet. Any questions in DATA name their passages by id
    #[arg(long, value_name = "FILE", help_heading = "Passages")]
    passages: Option<PathBuf>,
    /// Held-out questions, which measure the model and are not learnt [default: a part of DATA]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Suggested questions, as `trainer suggest` writes them. May be repeated
    #[arg(long, value_name = "FILE")]
    suggested: Vec<PathBuf>,
    /// A sheet with a row for each group of words and phrases that mean the same. May be repeated
    #[arg(long, value_name = "FILE")]
    synonyms: Vec<PathBuf>,
    /// A directory: a sheet of people or places to look up. May be repeated
    #[arg(long, value_name = "FILE")]
    table: Vec<PathBuf>,
    /// The checkpoint to write
    #[arg(short, long, value_name = "FILE", default_value = "model.ckpt")]
    output: PathBuf,
    /// Logged questions with no answers, as more text for the teacher: lines, or a sheet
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
    read: Reading,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.data.is_empty() && self.passages.is_none() {
            follow_in_folder(&Terminal);
        }
        let project = self.project()?;
        require!(
            !project.is_empty(),
            Usage,
            "name a file of questions, or run `trainer init` to start one"
        );
        Guard::CHECKPOINT.check(&self.output, project.inputs())?;
        let own_file =
            (self.data.is_empty() && self.passages.is_none()).then_some(Path::new(Project::FILE));
        let sources = sources::fingerprints(project.inputs().chain(own_file), &self.output);

        let (manual, data, dev) = project.read_all(&Terminal)?;
        data.summaries.iter().for_each(note);
        match &manual {
            Some(manual) => {
                let questions = data.questions.iter().filter(|q| q.is_training()).count();
                show(format!(
                    "read {} and {}\n",
                    counted(manual.len(), "passage"),
                    counted(questions, "question")
                ))?;
            }
            None => describe(&data, &project.fit)?,
        }
        let mut checkpoint = fitting::fit(
            manual.as_deref(),
            &data,
            dev.as_ref(),
            &project.fit,
            &Terminal,
        )?;
        checkpoint.sources = sources;
        files::replace(&self.output, &checkpoint.to_bytes())?;
        show(wrote(&self.output))
    }

    /// The command line, over `trainer.toml` if it names no data.
    fn project(&self) -> Result<Project> {
        let mut project = self.read.project(&self.data, &self.passages, |file| {
            adds_to(&self.fit, &file.fit)
                || self.dev.is_none() && file.dev.is_some()
                || self.unlabelled.is_empty() && !file.unlabelled.is_empty()
                || self.suggested.is_empty() && !file.suggested.is_empty()
                || self.synonyms.is_empty() && !file.synonyms.is_empty()
                || self.table.is_empty() && !file.tables.is_empty()
        })?;
        project.dev = self.dev.clone().or(project.dev);
        for (given, files) in [
            (&self.unlabelled, &mut project.unlabelled),
            (&self.suggested, &mut project.suggested),
            (&self.synonyms, &mut project.synonyms),
            (&self.table, &mut project.tables),
        ] {
            if !given.is_empty() {
                files.clone_from(given);
            }
        }
        let (kind, has_logs) = (project.kind(), !project.unlabelled.is_empty());
        project.fit = checked(&self.fit, &project.fit, |fit| fit.check(kind, has_logs))?;
        Ok(project)
    }
}

/// Says what was read, and what would make a better model of it.
fn describe(data: &Dataset, options: &FitOptions) -> Result<()> {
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
    if let Some(sheet) = &data.suggested {
        summary += &format!(
            "\nread {}",
            counted(sheet.questions.len(), "model-written question")
        );
    }
    show(summary + "\n")?;

    if let [first, others @ ..] = &similar_answers(data)[..] {
        warn(first.to_string());
        if !others.is_empty() {
            warn(format!(
                "`trainer check` lists {} more like it",
                others.len()
            ));
        }
    }
    let is_thin = !options.is_paper() && questions < THIN * answers;
    if is_thin && data.suggested.is_none() {
        note(
            "one question an answer works, and more make it better; `trainer suggest` has a language model write them",
        );
    }
    Ok(())
}
