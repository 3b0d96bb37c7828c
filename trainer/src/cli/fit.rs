use std::path::PathBuf;

use anyhow::Result;
use hcnn_trainer::checkpoint::Checkpoint;
use hcnn_trainer::data::ReadOptions;
use hcnn_trainer::fit::{FitOptions, fit};
use hcnn_trainer::project::{Project, overlay};

use super::{bad_usage, protect_inputs, read_data, show};

/// Learns from questions and their answers, and writes a checkpoint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer fit questions.csv --seed 2 -o model.ckpt")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
    /// Questions to stop early and calibrate on [default: a slice of DATA]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// The checkpoint to write
    #[arg(short, long, value_name = "FILE", default_value = "model.ckpt")]
    output: PathBuf,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.fit.check().map_err(bad_usage)?;
        let project = if self.data.is_empty() {
            Project::load()?
        } else {
            Project::default()
        };
        let paths = if self.data.is_empty() {
            project.data
        } else {
            self.data
        };
        if paths.is_empty() {
            return Err(bad_usage(
                "name a file of questions, or run `trainer init` to start one",
            ));
        }
        let dev = self.dev.or(project.dev);
        protect_inputs(&self.output, paths.iter().chain(&dev))?;

        let read = overlay(&self.read, &project.read)?;
        let data = read_data(&paths, &read)?;
        let to_decline = data.questions.iter().filter(|q| q.answer.is_none()).count();
        let (questions, answers) = (data.questions.len() - to_decline, data.answers.len());
        let declines = if to_decline > 0 {
            format!(", and {to_decline} to decline")
        } else {
            String::new()
        };
        show(format!(
            "read {questions} questions for {answers} answers{declines}\n"
        ))?;
        let mut dev = dev.map(|path| read_data(&[path], &read)).transpose()?;
        if let Some(dev) = &mut dev {
            dev.adopt_labels(data.labelled_texts());
        }

        let fitted = fit(&data, dev.as_ref(), &overlay(&self.fit, &project.fit)?)?;
        if fitted.dev.is_empty() && fitted.folds.is_empty() {
            eprintln!(
                "note: too few answers have a second question to hold out, so accuracy is unmeasured"
            );
        }
        Checkpoint::Answers(fitted).save(&self.output)?;
        show(format!("wrote {}\n", self.output.display()))
    }
}
