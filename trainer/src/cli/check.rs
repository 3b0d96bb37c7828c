use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{bad_usage, read_data, rendered, show};
use crate::check::{DEFAULT_MIN_QUESTIONS, check};
use crate::data::{ReadOptions, Split};
use crate::project::{Project, overlay};
use crate::terminal::counted;

/// Finds what in the questions would hurt a model, and exits with status 1 if there is any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer check questions.csv --test test.csv")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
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
    pub fn run(mut self) -> Result<()> {
        if self.data.is_empty() {
            let project = Project::load()?;
            self.read = overlay(&self.read, &project.read)?;
            self.data = project.data;
            self.test.extend(project.dev);
        }
        if self.data.is_empty() {
            return Err(bad_usage(
                "name a file of questions, or run this in the folder that has trainer.toml",
            ));
        }
        let mut data = read_data(&self.data, &self.read)?;
        if !self.test.is_empty() {
            data.append(read_data(&self.test, &self.read)?, Split::Test);
        }
        let findings = check(&data, self.min_questions);
        for finding in &findings {
            show(format!("{}\n", rendered(finding, self.json)?.trim_end()))?;
        }
        let checked = format!(
            "{} for {}",
            counted(data.questions.len(), "question"),
            counted(data.answers.len(), "answer")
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
}
