use std::path::PathBuf;

use anyhow::Result;
use hcnn_pipeline::edit::{converted, csv};
use hcnn_pipeline::read::Grid;
use hcnn_pipeline::require;
use hcnn_project::files;

use super::guard::Guard;
use super::{show, wrote};
use crate::ReadOptions;
use crate::terminal::{Terminal, note};

/// Turns documents, chatbot exports and other files of questions into one sheet
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer convert agent.zip -o questions.csv")]
pub struct Args {
    /// Files of questions and answers
    #[arg(required_unless_present = "passages")]
    data: Vec<PathBuf>,
    /// Write the passages of this manual instead, to check or mend how it was cut
    #[arg(long, value_name = "FILE", conflicts_with = "data")]
    passages: Option<PathBuf>,
    /// The sheet to write, which must be new [default: questions.csv, or passages.csv]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let usual = self
            .passages
            .as_ref()
            .map_or("questions.csv", |_| "passages.csv");
        let output = self.output.clone().unwrap_or(usual.into());
        require!(
            files::has_extension(&output, &["csv"]),
            Usage,
            "the sheet is a CSV file, so its name must end in .csv"
        );
        let inputs = || self.data.iter().chain(&self.passages).map(PathBuf::as_path);
        Guard::NEW.check(&output, inputs())?;
        if let Some(path) = &self.passages {
            let manual = files::read_manual(path, &self.read, &Terminal)?;
            note(&manual.summary);
            let Grid { columns, rows, .. } = Grid::of_passages(&manual.passages);
            let rows = std::iter::once(columns).chain(rows.into_iter().map(|row| row.cells));
            files::replace(&output, &csv(rows, b','))?;
            return show(wrote(&output));
        }
        let data = files::read_data(&self.data, &self.read, &Terminal)?;
        let converted = converted(&data);
        data.summaries.iter().chain(&converted.notes).for_each(note);
        let stem = output.file_stem().unwrap_or_default().to_string_lossy();
        let synonyms = output.with_file_name(format!("{stem}-synonyms.csv"));
        if let Some(bytes) = &converted.synonyms {
            Guard::NEW.check(&synonyms, inputs())?;
            files::replace(&synonyms, bytes)?;
            show(wrote(&synonyms))?;
            note(format!(
                "pass --synonyms {} to `trainer fit`",
                files::name(&synonyms)
            ));
        }
        files::replace(&output, &converted.sheet)?;
        show(wrote(&output))
    }
}
