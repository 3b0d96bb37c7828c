use std::path::PathBuf;

use anyhow::Result;
use hcnn_pipeline::measure::Description;
use hcnn_project::files::read_model;

use super::{rendered, show};

/// Shows what a model holds, and the flash and RAM that it needs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer inspect model.hcnn --json")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let description = Description::new(&read_model(&self.model)?)?;
        show(rendered(&description, self.json)?)
    }
}
