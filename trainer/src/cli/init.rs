use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hcnn_project::files;
use hcnn_project::project::Project;
use hcnn_project::starter::{MUSEUM, SMALL_TALK, TOWN_HALL, for_excel};

use super::{show, wrote};
use crate::terminal::note;

/// Writes trainer.toml, and a starter questions.csv and directory.csv
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  trainer init my-kiosk\n  \
    trainer init my-kiosk --empty --small-talk")]
pub struct Args {
    /// The folder, which is made if need be
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Give questions.csv only its header, in place of the example
    #[arg(long)]
    empty: bool,
    /// Write an example with follow-ups and a second language
    #[arg(long, conflicts_with = "empty")]
    conversations: bool,
    /// Add small-talk.csv, in which to reword the replies to hello, thanks, goodbye and help
    #[arg(long)]
    small_talk: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let project = self.dir.join(Project::FILE);
        ensure!(
            !project.exists(),
            "{} exists already; edit it, or name another folder",
            project.display()
        );
        std::fs::create_dir_all(&self.dir)
            .with_context(|| format!("cannot make {}", self.dir.display()))?;
        let [settings, questions, directory] = if self.conversations {
            TOWN_HALL
        } else {
            MUSEUM
        };
        let (sheet, description) = match self.empty {
            true => (
                "id,question,answer\n",
                "empty: give it a row for each answer",
            ),
            false => (questions, "a model-written example"),
        };
        let is_example = self.write_sheet("questions.csv", sheet, description)? && !self.empty;
        let mut settings = settings.to_owned();
        if is_example {
            self.write_sheet("directory.csv", directory, "model-written")?;
        } else {
            // The example's rooms and people must not reach the keeper's own visitors.
            let lines = MUSEUM[0].split_inclusive('\n');
            settings = String::from_iter(lines.filter(|own| !own.starts_with("# The starter")))
                .replace("\ntables", "\n# tables");
        }
        if self.small_talk {
            self.write_sheet("small-talk.csv", SMALL_TALK, "to reword")?;
            settings =
                settings.replace("\"questions.csv\"", "\"questions.csv\", \"small-talk.csv\"");
        }
        files::replace(&project, settings.as_bytes())?;
        show(wrote(&project) + "next, in that folder:\n  trainer fit\n  trainer export\n")?;
        if !is_example {
            note(
                "one question an answer is enough to start, and `trainer suggest` has a language model write more",
            );
        }
        Ok(())
    }

    /// Writes a sheet unless there is one, and returns whether it did.
    fn write_sheet(&self, name: &str, text: &str, description: &str) -> Result<bool> {
        let path = self.dir.join(name);
        let name = files::name(&path);
        if path.exists() {
            return show(format!("kept {name}\n")).map(|()| false);
        }
        files::replace(&path, &for_excel(text))?;
        show(format!("wrote {name}, {description}\n")).map(|()| true)
    }
}
