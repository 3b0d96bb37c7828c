use std::ffi::OsString;
use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context as _, Result};
use hcnn::Model;
use hcnn::conversation::{Context, Conversation, LocalTime};
use hcnn_pipeline::deliver::log::{Record, Visit};
use hcnn_pipeline::measure::{Reply, SignalParts, explain};
use hcnn_pipeline::message::{listed, quoted};
use hcnn_pipeline::pack::parse_threshold;
use hcnn_pipeline::require;
use hcnn_pipeline::run::Runner;
use hcnn_project::files::read_model;
use hcnn_project::log_file::{LogFile, today};
use rustyline::error::ReadlineError;

use super::{rendered, show, show_to_reader};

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
    /// Let each line follow on from the last, as at the prompt. An empty line starts a new visitor
    #[arg(long)]
    conversation: bool,
    /// Reply in this language, such as fr [default: the question's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// The local time, such as 2027-03-14T15:00, for opening hours and dated answers [default: none]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<LocalTime>,
    /// How many of the best guesses to list [default: 3 at the prompt and with --json or --explain,
    /// otherwise 0]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Show which words decided and, for a passage, how it was scored
    #[arg(long)]
    explain: bool,
    /// Answer from this confidence, 0 to 1 [default: the model's threshold]
    #[arg(long, value_name = "CONFIDENCE", value_parser = parse_threshold)]
    threshold: Option<f32>,
    /// Add each question and what it got to this log, as the visitor's screen does
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

pub(super) fn parse_time(text: &str) -> Result<LocalTime, &'static str> {
    LocalTime::parse(text.as_bytes())
        .ok_or("write a date and a time from 2000 to 2099, such as 2027-03-14T15:00")
}

/// A model, and the visitor who is asking it.
struct Kiosk<'m> {
    runner: Runner<'m>,
    conversation: Conversation<'m>,
    context: Context,
    log: Option<LogFile>,
    visit: Visit,
}

impl<'m> Kiosk<'m> {
    fn new(model: &'m Model<'m>, blob: &'m [u8], args: &Args) -> Result<Self> {
        let (mut conversation, mut context) = (Conversation::new(model, blob)?, Context::new());
        conversation.set_time(args.now);
        if let Some(code) = &args.language {
            require!(
                conversation.set_language(&mut context, code.as_bytes()),
                Usage,
                "the model has no language {}; choose from {}",
                quoted(code),
                listed(conversation.languages().map(quoted))
            );
        }
        Ok(Self {
            runner: Runner::new(model, args.threshold),
            conversation,
            context,
            log: args.log.as_deref().map(LogFile::open).transpose()?,
            visit: Visit::default(),
        })
    }

    /// Starts a new visitor.
    fn reset(&mut self) {
        self.context.reset();
        self.visit = Visit::default();
    }

    fn note(&mut self, question: &[u8], reply: &Reply) -> Result<()> {
        let Some(log) = &mut self.log else {
            return Ok(());
        };
        let version = self.runner.model().content_version();
        let record = Record::new(question, reply, version, Some(today()));
        let change = self.visit.note(record, reply);
        if let Some((old, new)) = &change.amended {
            log.amend(old, new)?;
        }
        change.added.iter().try_for_each(|record| log.add(record))
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let blob = read_model(&self.model)?;
        let model = Model::from_bytes(&blob)?;
        let mut kiosk = Kiosk::new(&model, &blob, &self)?;
        let at_prompt = self.question.is_empty()
            && !self.json
            && std::io::stdin().is_terminal()
            && std::io::stdout().is_terminal();
        let lists_guesses = at_prompt || self.json || self.explain;
        let top = self.top.unwrap_or(if lists_guesses { 3 } else { 0 });
        if at_prompt {
            if self.log.is_some() {
                eprintln!("Questions are saved, to improve the answers.");
            }
            return prompt(|line| show(self.converse(&mut kiosk, line, top)?));
        }
        // Gives whether anyone still reads the answers.
        let mut answer = |question: &[u8]| {
            if !self.conversation {
                kiosk.reset();
            }
            show_to_reader(rendered(
                &self.reply(&mut kiosk, question, top)?,
                self.json,
            )?)
        };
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

    /// What to print for a `line` at the prompt, which always holds a conversation.
    fn converse(&self, kiosk: &mut Kiosk<'_>, line: &[u8], top: usize) -> Result<String> {
        let reply = self.reply(kiosk, line, top)?;
        Ok(match reply.choices[..] {
            _ if line.trim_ascii().is_empty() => String::new(),
            [] => reply.to_string(),
            _ => format!("{reply}Type a number, or ask again.\n"),
        })
    }

    fn reply(&self, kiosk: &mut Kiosk<'_>, question: &[u8], top: usize) -> Result<Reply> {
        let Kiosk {
            runner,
            conversation,
            context,
            ..
        } = kiosk;
        let mut reply = Reply::new(conversation, &mut runner.engine()?, context, question, top);
        if self.explain {
            reply.explanation = Some(explain(runner, &String::from_utf8_lossy(question), None)?);
            reply.passage = SignalParts::new(runner, question)?;
        }
        if question.trim_ascii().is_empty() {
            kiosk.reset();
        } else {
            kiosk.note(question, &reply)?;
        }
        Ok(reply)
    }
}

/// Answers each line that is typed, with editing and a history of the lines so far.
fn prompt(mut answer: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let config = rustyline::Config::builder().auto_add_history(true).build();
    let mut editor = rustyline::DefaultEditor::with_config(config)?;
    eprintln!("Type a question. The up arrow recalls one, and Ctrl-D leaves.");
    loop {
        match editor.readline("> ") {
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
        let blob = sections.finish();
        let model = Model::from_bytes(&blob).unwrap();
        let args = Args {
            model: PathBuf::new(),
            question: Vec::new(),
            json: false,
            top: None,
            explain: false,
            threshold: Some(2.0),
            conversation: false,
            language: None,
            now: None,
            log: None,
        };
        let mut kiosk = Kiosk::new(&model, &blob, &args).unwrap();
        let mut say = |line: &str| args.converse(&mut kiosk, line.as_bytes(), 0).unwrap();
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
