use std::ffi::OsString;
use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, Result};
use hcnn::{Model, Offer};
use hcnn_pipeline::measure::{Reply, SignalParts, explain};
use hcnn_pipeline::message::plain_lines;
use hcnn_pipeline::pack::parse_threshold;
use hcnn_pipeline::run::Runner;
use rustyline::error::ReadlineError;

use super::{rendered, show, show_to_reader};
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
        if at_prompt {
            let mut offer = Offer::default();
            return prompt(|line| show(self.converse(&mut runner, line, top, &mut offer)?));
        }
        // Gives whether anyone still reads the answers.
        let mut answer =
            |question: &[u8]| show_to_reader(self.reply(&mut runner, question, top)?.0);
        if !self.question.is_empty() {
            return answer(self.question.join(" ".as_ref()).as_encoded_bytes()).map(drop);
        }
        for line in std::io::stdin().lock().split(b'\n') {
            if !answer(&line.context("cannot read standard input")?)? {
                break;
            }
        }
        Ok(())
    }

    /// What to print for a `line` at the prompt, which may pick from the last reply's `offer`.
    fn converse(
        &self,
        runner: &mut Runner<'_>,
        line: &[u8],
        top: usize,
        offer: &mut Offer,
    ) -> Result<String> {
        let picked = std::mem::take(offer).pick(line);
        if let Some(text) = picked.and_then(|answer| runner.model().text(answer)) {
            return Ok(plain_lines(text) + "\n");
        }
        let mut shown;
        (shown, *offer) = self.reply(runner, line, top)?;
        if *offer != Offer::default() {
            shown += "Type a number, or ask again.\n";
        }
        Ok(shown)
    }

    /// What to print for a question, and the choices in that.
    fn reply(
        &self,
        runner: &mut Runner<'_>,
        question: &[u8],
        top: usize,
    ) -> Result<(String, Offer)> {
        let (mut reply, offer) = runner.ask(question, |ranking| {
            (Reply::new(ranking, top), Offer::new(&ranking))
        })?;
        if self.explain {
            reply.explanation = Some(explain(runner, &String::from_utf8_lossy(question), None)?);
            reply.passage = SignalParts::new(runner, question)?;
        }
        Ok((rendered(&reply, self.json)?, offer))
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

#[cfg(test)]
mod tests {
    use hcnn::format::{Choices, Header};
    use hcnn_pipeline::blob::Sections;

    use super::*;

    #[test]
    fn at_the_prompt_a_number_picks_from_the_last_reply_only() {
        let stored = include_bytes!("../../tests/stored/index.hcnn");
        let mut sections = Sections(stored[Header::SIZE..].to_vec());
        sections.add(&Choices {
            least_choice: 0.0,
            offer: 0.0,
            text: "Did you mean:",
            questions: "",
            ends: &[],
        });
        let blob = sections.finish(2);
        let model = Model::from_bytes(&blob).unwrap();
        let args = Args {
            model: PathBuf::new(),
            question: Vec::new(),
            json: false,
            top: None,
            explain: false,
            threshold: None,
        };
        let (mut runner, mut offer) = (Runner::new(&model, Some(2.0)), Offer::default());
        let mut say = |line: &str| {
            args.converse(&mut runner, line.as_bytes(), 0, &mut offer)
                .unwrap()
        };
        let offered = say("dog");
        assert!(
            offered.starts_with("Did you mean:\n  1. dogs\n  2. "),
            "{offered}"
        );
        assert!(offered.ends_with("Type a number, or ask again.\n"));
        assert!(say(" 1").starts_with("Guide dogs"));
        assert!(!say("1").starts_with("Guide dogs"));
    }
}
