use std::ffi::OsString;
use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, Result};
use hcnn::Model;
use hcnn_pipeline::measure::{Reply, SignalParts, explain};
use hcnn_pipeline::pack::parse_threshold;
use hcnn_pipeline::run::Runner;
use rustyline::error::ReadlineError;

use super::{rendered, show_to_reader};
use crate::files::read_model;

/// Answers questions exactly as a device would
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer ask model.hcnn \"When do you open?\" --explain")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// The question [default: a prompt in a terminal, otherwise each line of standard input]
    question: Vec<OsString>,
    /// Print a line of JSON for each question
    #[arg(long)]
    json: bool,
    /// How many of the best guesses to list [default: 3 at the prompt and with --json or --explain,
    /// otherwise 0]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Show which words decided and, for a passage, its signals and pooled matrix
    #[arg(long)]
    explain: bool,
    /// Overrides the model's threshold
    #[arg(long, value_name = "CONFIDENCE", value_parser = parse_threshold)]
    threshold: Option<f32>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let blob = read_model(&self.model)?;
        let model = Model::from_bytes(&blob)?;
        let mut runner = Runner::new(&model, self.threshold);
        let at_prompt = self.question.is_empty()
            && !self.json
            && std::io::stdin().is_terminal()
            && std::io::stdout().is_terminal();
        let lists_guesses = at_prompt || self.json || self.explain;
        let top = self.top.unwrap_or(if lists_guesses { 3 } else { 0 });
        let mut answer = |question: &[u8]| self.answer(&mut runner, question, top);
        if !self.question.is_empty() {
            return answer(self.question.join(" ".as_ref()).as_encoded_bytes()).map(drop);
        }
        if at_prompt {
            return prompt(|question| answer(question).map(drop));
        }
        for line in std::io::stdin().lock().split(b'\n') {
            if !answer(&line.context("cannot read standard input")?)? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether anyone still reads the answers.
    fn answer(&self, runner: &mut Runner<'_>, question: &[u8], top: usize) -> Result<bool> {
        let mut reply = runner.ask(question, |ranking| Reply::new(ranking, top))?;
        if self.explain {
            reply.explanation = Some(explain(runner, &String::from_utf8_lossy(question), None)?);
            reply.passage = SignalParts::new(runner, question)?;
        }
        show_to_reader(rendered(&reply, self.json)?)
    }
}

/// Answers each line that is typed, with editing and a history of the lines so far.
fn prompt(mut answer: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let config = rustyline::Config::builder().auto_add_history(true).build();
    let mut editor = rustyline::DefaultEditor::with_config(config)?;
    eprintln!("Type a question. The up arrow recalls one, and Ctrl-D leaves.");
    loop {
        match editor.readline("> ") {
            Ok(line) if line.trim().is_empty() => {}
            Ok(line) => answer(line.as_bytes())?,
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
    }
}
