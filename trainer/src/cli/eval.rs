use std::path::PathBuf;

use anyhow::Result;
use hcnn::Model;
use hcnn_trainer::blob;
use hcnn_trainer::data::ReadOptions;
use hcnn_trainer::eval::{Figures, outcomes};
use hcnn_trainer::export::parse_threshold;

use super::{read_data, show, show_json};

/// Measures a model on questions whose answers are known
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer eval model.hcnn test.csv")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// Files of questions that the model was not fitted to
    #[arg(required = true)]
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
    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let blob = blob::read(&self.model)?;
        let data = read_data(&self.data, &self.read)?;
        let figures = Figures::new(&outcomes(
            &Model::from_bytes(&blob)?,
            &data,
            self.threshold,
        )?);
        match (self.json, self.all_answers) {
            (true, _) => show_json(&figures),
            (false, true) => show(format!("{figures:#}")),
            (false, false) => show(figures),
        }
    }
}
