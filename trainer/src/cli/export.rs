use std::path::PathBuf;

use anyhow::Result;
use hcnn_trainer::checkpoint::Checkpoint;
use hcnn_trainer::export::{ExportOptions, HeldOut, Measure, export};
use hcnn_trainer::inspect::Description;
use hcnn_trainer::output;
use hcnn_trainer::project::{Project, overlay};

use super::{bad_usage, protect_inputs, show};

/// Turns a checkpoint into the model that a device runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer export model.ckpt --max-size 96KiB -o model.hcnn")]
pub struct Args {
    /// What `trainer fit` wrote [default: model.ckpt, with trainer.toml's options]
    checkpoint: Option<PathBuf>,
    /// The model to write
    #[arg(short, long, value_name = "FILE", default_value = "model.hcnn")]
    output: PathBuf,
    #[command(flatten)]
    export: ExportOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.export.check().map_err(bad_usage)?;
        let project = if self.checkpoint.is_none() {
            Project::load()?
        } else {
            Project::default()
        };
        let options = overlay(&self.export, &project.export)?;
        let path = self.checkpoint.unwrap_or("model.ckpt".into());
        protect_inputs(&self.output, project.data.iter().chain([&path]))?;

        let exported = match Checkpoint::load(&path)? {
            Checkpoint::Answers(fitted) => export(&fitted, &options)?,
        };
        output::replace(&self.output, &exported.blob)?;
        show(Description::new(&exported.blob)?)?;
        show(accuracy(exported.held_out.as_ref()))?;
        show(format!("wrote {}\n", self.output.display()))
    }
}

fn accuracy(held_out: Option<&HeldOut>) -> String {
    let Some(held_out) = held_out else {
        return "accuracy         unmeasured, as no question could be held out; the threshold is \
                the usual one\n"
            .into();
    };
    let row =
        |name: &str, measure: Measure| format!("  {name:<19}{:.1}%\n", 100.0 * measure.accuracy);
    let mut rows = format!(
        "accuracy on {} held-out questions\n",
        held_out.exported.questions
    );
    rows.extend(
        held_out
            .unquantised
            .map(|measure| row("before quantising", measure)),
    );
    rows += &row("as exported", held_out.exported);
    if let Some([network, index]) = held_out.parts {
        rows.extend([row("network alone", network), row("index alone", index)]);
    }
    rows
}
