use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{show, wrote};
use crate::files;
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
        let name = files::name(&questions);
        if questions.exists() {
            show(format!("kept {name}\n"))?;
        } else {
            // Without a byte order mark, Excel would garble each £ and é.
            let starter = concat!("\u{feff}", include_str!("../../starter/questions.csv"));
            files::replace(&questions, starter.as_bytes())?;
            show(format!("wrote {name}, a model-written example\n"))?;
        }
        files::replace(&project, include_bytes!("../../starter/trainer.toml"))?;
        show(wrote(&project) + "next, in that folder: trainer fit && trainer export\n")
    }
}
