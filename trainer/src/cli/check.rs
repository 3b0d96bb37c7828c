use std::path::PathBuf;

use anyhow::{Result, ensure};
use hcnn_pipeline::content::check::{check_all, summary};
use hcnn_pipeline::learn::missing_topics;
use hcnn_pipeline::message::counted;
use hcnn_pipeline::read::Split;
use hcnn_pipeline::require;

use super::settings::Reading;
use super::{rendered, show};
use crate::terminal::{Terminal, note};

/// Finds mistakes in the questions, and exits with status 1 if there are any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer check questions.csv --test test.csv")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
    /// The passages that the questions name by id
    #[arg(long, value_name = "FILE")]
    passages: Option<PathBuf>,
    /// A directory: a sheet of people or places to look up. May be repeated
    #[arg(long, value_name = "FILE")]
    table: Vec<PathBuf>,
    /// Test or dev questions, which must not repeat those in DATA. May be repeated
    #[arg(long, alias = "dev", value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Report an answer with fewer different questions than this
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_questions: usize,
    /// Print a line of JSON for each finding
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: Reading,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut project = self.read.project(&self.data, &self.passages, |_| false)?;
        if !self.table.is_empty() {
            project.tables.clone_from(&self.table);
        }
        require!(
            !project.is_empty(),
            Usage,
            "name a file of questions, here or under `data` in this folder's trainer.toml"
        );
        let (manual, mut data, dev) = project.read_all(&Terminal)?;
        data.summaries.iter().for_each(note);
        if manual.is_none() {
            missing_topics(&data).iter().for_each(note);
        }
        let test = project.read_held_out(&self.test, &Terminal)?;
        test.summaries.iter().for_each(note);
        let held_out = [(test, Split::Test), (dev.unwrap_or_default(), Split::Dev)];
        let (manual, least) = (manual.as_deref(), self.min_questions);
        let findings = check_all(manual, &mut data, held_out, least, &Terminal);
        let (count, noun) =
            manual.map_or((data.answers.len(), "answer"), |own| (own.len(), "passage"));
        let lines = if self.json {
            findings
                .iter()
                .map(|f| rendered(f, true))
                .collect::<Result<_>>()?
        } else {
            summary(&findings, self.min_questions)
        };
        for line in &lines {
            show(format!("{}\n", line.trim_end()))?;
        }
        let questions = counted(data.questions.len(), "question");
        let checked = format!("{questions} for {}", counted(count, noun));
        let things = counted(lines.len(), "thing");
        ensure!(findings.is_empty(), "found {things} to mend in {checked}");
        if self.json {
            Ok(())
        } else {
            show(format!("found nothing to mend in {checked}\n"))
        }
    }
}
