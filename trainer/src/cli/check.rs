use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{
    bad_usage, checked, project_unless, read_data, read_dev, read_held_out, rendered, show,
};
use crate::check::{DEFAULT_MIN_QUESTIONS, check, check_with_passages};
use crate::data::{Dataset, ReadOptions, Split};
use crate::passages::{self, Passage};
use crate::project::{Project, adds_to};
use crate::terminal::counted;

/// Finds what in the questions would hurt a model, and exits with status 1 if there is any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer check questions.csv --test test.csv")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
    /// The passages that the questions name by id
    #[arg(long, value_name = "FILE")]
    passages: Option<PathBuf>,
    /// Test or dev questions, which must not be among those. May be repeated
    #[arg(long, alias = "dev", value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Report an answer with fewer different questions than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MIN_QUESTIONS)]
    min_questions: usize,
    /// Print a line of JSON for each finding
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let project = self.project()?;
        let open = |manual: &PathBuf| passages::open(manual, &project.read);
        let manual = project.passages.as_ref().map(open).transpose()?;
        let data = self.questions(&project, manual.as_deref().unwrap_or_default())?;
        let (findings, answers) = match &manual {
            Some(manual) => (
                check_with_passages(&data, manual),
                counted(manual.len(), "passage"),
            ),
            None => (
                check(&data, self.min_questions),
                counted(data.answers.len(), "answer"),
            ),
        };
        for finding in &findings {
            show(format!("{}\n", rendered(finding, self.json)?.trim_end()))?;
        }
        let checked = format!(
            "{} for {answers}",
            counted(data.questions.len(), "question")
        );
        ensure!(
            findings.is_empty(),
            "found {} to mend in {checked}",
            counted(findings.len(), "thing")
        );
        if self.json {
            Ok(())
        } else {
            show(format!("found nothing to mend in {checked}\n"))
        }
    }

    /// The command line, over `trainer.toml` if it names no data.
    fn project(&self) -> Result<Project> {
        let names_files = !self.data.is_empty() || self.passages.is_some();
        let mut project = project_unless(names_files, |file| {
            adds_to(&self.read, &file.read) || self.passages.is_none() && file.passages.is_some()
        })?;
        if names_files {
            project.data.clone_from(&self.data);
            project.passages.clone_from(&self.passages);
        }
        if project.data.is_empty() && project.passages.is_none() {
            return Err(bad_usage(
                "name a file of questions, here or under `data` in this folder's trainer.toml",
            ));
        }
        project.read = checked(&self.read, &project.read, ReadOptions::check)?;
        Ok(project)
    }

    /// The training, dev and test questions together. Those that quote a passage get its id.
    fn questions(&self, project: &Project, manual: &[Passage]) -> Result<Dataset> {
        let with_ids = |mut data: Dataset| {
            data.adopt_labels(manual.iter().map(Passage::labelled_text));
            data
        };
        let mut data = Dataset::default();
        if !project.data.is_empty() {
            data = with_ids(read_data(&project.data, &project.read)?);
        }
        if !self.test.is_empty() {
            data.append(
                with_ids(read_held_out(&self.test, &project.read)?),
                Split::Test,
            );
        }
        if let Some(dev) = read_dev(project)? {
            data.append(with_ids(dev), Split::Dev);
        }
        Ok(data)
    }
}
