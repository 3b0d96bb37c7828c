use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::show;
use crate::output;
use crate::project::Project;

/// Writes trainer.toml and a starter questions.csv
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer init my-kiosk")]
pub struct Args {
    /// The folder, which is made if need be
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (project, questions) = (self.dir.join(Project::FILE), self.dir.join("questions.csv"));
        ensure!(
            !project.exists(),
            "{} exists already; edit it, or name another folder",
            project.display()
        );
        std::fs::create_dir_all(&self.dir)
            .with_context(|| format!("cannot make {}", self.dir.display()))?;
        if questions.exists() {
            show(format!("kept {}\n", questions.display()))?;
        } else {
            output::replace(&questions, include_bytes!("../../starter/questions.csv"))?;
            show(format!(
                "wrote {}, a model-written example\n",
                questions.display()
            ))?;
        }
        output::replace(&project, include_bytes!("../../starter/trainer.toml"))?;
        show(format!(
            "wrote {}\nnext, in that folder: trainer fit && trainer export\n",
            project.display()
        ))
    }
}
