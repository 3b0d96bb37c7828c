use std::ffi::OsString;
use std::io::BufRead;
use std::path::PathBuf;

use anyhow::Result;
use hcnn::Model;
use hcnn_trainer::blob;
use hcnn_trainer::eval::explain;
use hcnn_trainer::export::parse_threshold;
use hcnn_trainer::reply::Reply;
use hcnn_trainer::run::Runner;

use super::{show, show_json};

/// Answers questions exactly as a device would
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer ask model.hcnn \"When do you open?\" --explain")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// The question [default: each line of standard input]
    question: Option<OsString>,
    /// Print a line of JSON for each question
    #[arg(long)]
    json: bool,
    /// How many of the best guesses to list [default: 3 with --json or --explain, otherwise 0]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Show which words decided
    #[arg(long)]
    explain: bool,
    /// Overrides the model's threshold
    #[arg(long, value_name = "CONFIDENCE", value_parser = parse_threshold)]
    threshold: Option<f32>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let blob = blob::read(&self.model)?;
        let model = Model::from_bytes(&blob)?;
        let mut runner = Runner::new(&model, self.threshold);
        match &self.question {
            Some(question) => self.answer(&mut runner, question.as_encoded_bytes()),
            None => (std::io::stdin().lock().split(b'\n'))
                .try_for_each(|line| self.answer(&mut runner, &line?)),
        }
    }

    fn answer(&self, runner: &mut Runner<'_>, question: &[u8]) -> Result<()> {
        let top = self
            .top
            .unwrap_or(if self.json || self.explain { 3 } else { 0 });
        let mut reply = runner.ask(question, |ranking| Reply::new(ranking, top))?;
        if self.explain {
            reply.explanation = Some(explain(runner, &String::from_utf8_lossy(question))?);
        }
        if self.json {
            show_json(&reply)
        } else {
            show(reply)
        }
    }
}
