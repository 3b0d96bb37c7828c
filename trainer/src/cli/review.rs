use std::path::PathBuf;

use anstream::eprint;
use anyhow::Result;
use hcnn_pipeline::require;
use hcnn_pipeline::review::{Review, join};
use hcnn_project::files::{self, has_extension};
use hcnn_project::project::Project;
use hcnn_project::publish::versions::{self, Versions};
use hcnn_project::review::{REVIEWED, read_log, reviewed};

use super::guard::Guard;
use super::{rendered, show, wrote};
use crate::terminal::{Terminal, note};

/// Lists the misses in a log as a sheet, with a likely answer for each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer review week-10.jsonl week-11.jsonl -o review.csv")]
pub struct Args {
    /// What the screen, `trainer ask --log` or a device has logged
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The sheet to write. An earlier one stays as you left it, and gains the new misses
    #[arg(short, long, value_name = "FILE", default_value = "review.csv")]
    output: PathBuf,
    /// The model to ask for likely answers [default: model.hcnn, if there is one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Print every group as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        require!(
            has_extension(&self.output, &["csv"]),
            Usage,
            "the review is written as CSV; give -o a name that ends in .csv"
        );
        let project = Project::load()?;
        let own = self.logs.iter().chain(&project.tests).map(PathBuf::as_path);
        Guard::READ_BACK.check(&self.output, project.inputs().chain(own))?;
        let logs = self.logs.iter().map(|path| read_log(path, &Terminal));
        let records = join(&logs.collect::<Result<Vec<_>>>()?);
        let data = (!project.is_empty()).then(|| project.read_all(&Terminal));
        let data = data.transpose()?.map(|(_, data, _)| data);
        let blob = match &self.model {
            Some(path) => Some(files::read_model(path)?),
            None => versions::published()?,
        };
        if blob.is_none() {
            note("with no model here, the likely answers are those that the log names");
        }
        let reviewed = reviewed(files::read_if_any(REVIEWED.as_ref())?.as_deref())?;
        let review = Review::new(
            &records,
            data.as_ref(),
            blob.as_deref(),
            &Versions::read()?.models(),
            &reviewed,
        )?;

        let seen = files::read_if_any(&self.output)?;
        let earlier = seen
            .as_ref()
            .map(|_| files::open(&self.output))
            .transpose()?;
        // Deleting the sheet starts afresh.
        let record = self.output.with_extension("listed.json");
        let mut listed = seen
            .as_ref()
            .map(|_| files::remembered(&record))
            .unwrap_or_default();
        let sheet = review.sheet(&data.unwrap_or_default(), earlier.as_ref(), &mut listed)?;
        files::replace_unchanged(&self.output, seen.as_deref(), Some(&sheet))?;
        files::replace(&record, &serde_json::to_vec(&listed)?)?;
        show(rendered(&review, self.json)?)?;
        eprint!("{}", wrote(&self.output));
        if !review.groups.is_empty() {
            note(
                "under `label`, give each row an answer's id or (decline), or else write a new answer. \
                 Delete the rest; then add the file to `data` in trainer.toml",
            );
        }
        Ok(())
    }
}
