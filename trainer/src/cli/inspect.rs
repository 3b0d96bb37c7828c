use std::path::PathBuf;

use crate::blob;
use crate::inspect::Description;
use anyhow::Result;

use super::{show, show_json};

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
        let description = Description::new(&blob::read(&self.model)?)?;
        if self.json {
            show_json(&description)
        } else {
            show(description)
        }
    }
}
