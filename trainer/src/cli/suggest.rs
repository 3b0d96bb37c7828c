use std::path::{Path, PathBuf};

use anyhow::Result;
use hcnn_pipeline::content::{Content, Kind};
use hcnn_pipeline::message::{counted, plain, plain_lines};
use hcnn_pipeline::read::Source;
use hcnn_pipeline::require;
use hcnn_pipeline::suggest::{DEFAULT_COUNT, Subject, Suggestions, Tally};
use hcnn_project::chat::{Client, EXPOSED, Limits};
use hcnn_project::files::{self, has_extension};
use hcnn_project::follow::follow_in_folder;
use hcnn_project::http::Environment;
use hcnn_project::project::Project;
use hcnn_project::suggestions::SuggestionFiles;

use super::guard::Guard;
use super::settings::Reading;
use super::{bad_usage, show, wrote};
use crate::terminal::{Terminal, note, warn};

/// Has a language model write more ways to ask for each answer, into a sheet of their own
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    trainer suggest --endpoint http://localhost:11434/v1 --model llama3.2\n  \
    trainer suggest --print-prompt > prompt.txt\n  \
    trainer suggest --from-reply reply.txt")]
pub struct Args {
    /// Files of questions and answers [default: those that trainer.toml names]
    data: Vec<PathBuf>,
    /// Ask for questions about these passages
    #[arg(long, value_name = "FILE")]
    passages: Option<PathBuf>,
    /// The OpenAI-compatible API to send the answers to. Its key, if any, is read from HCNN_API_KEY
    #[arg(long, value_name = "URL", group = "way", requires = "model")]
    endpoint: Option<String>,
    /// The model that the endpoint should use
    #[arg(long, value_name = "NAME", requires = "endpoint")]
    model: Option<String>,
    /// Send nothing, and print text to paste into any chat assistant
    #[arg(long, group = "way")]
    print_prompt: bool,
    /// Read what the assistant wrote back, or - for standard input. May be repeated
    #[arg(long, value_name = "FILE", group = "way")]
    from_reply: Vec<PathBuf>,
    /// How many questions to ask for, for each answer
    #[arg(long, value_name = "N", default_value_t = DEFAULT_COUNT as u8, value_parser = clap::value_parser!(u8).range(1..=50))]
    count: u8,
    /// The sheet to write, or to add to
    #[arg(short, long, value_name = "FILE", default_value = SuggestionFiles::USUAL)]
    output: PathBuf,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    read: Reading,
}

impl Args {
    pub fn run(self) -> Result<()> {
        require!(
            self.endpoint.is_some() || self.print_prompt || !self.from_reply.is_empty(),
            Usage,
            "say how to reach a language model: --print-prompt gives text to paste into any chat \
             assistant, and --endpoint URL --model NAME asks a server"
        );
        let client = (self.endpoint.as_ref().zip(self.model.as_ref()))
            .map(|(url, model)| Client::new(url, model, self.limits, &Environment::read()))
            .transpose()
            .map_err(bad_usage)?;
        if self.data.is_empty() && self.passages.is_none() {
            follow_in_folder(&Terminal);
        }
        let mut project = self.read.project(&self.data, &self.passages, |_| false)?;
        // Those are this command's output, and may not exist yet.
        project.suggested.clear();
        require!(
            !project.is_empty(),
            Usage,
            "name a file of questions, or run `trainer init` to start one"
        );
        let mut output = SuggestionFiles::new(&self.output);
        guard(&output, &project)?;
        let (manual, data, _) = project.read_all(&Terminal)?;
        let content = Content::new(manual.as_deref(), &data, None, &Terminal)?;
        let earlier = output.earlier(&project)?;
        let mut suggestions = Suggestions::open(&content, self.count.into(), &earlier, &Terminal)?;
        if self.print_prompt {
            return self.print(&suggestions);
        }

        let result = match &client {
            Some(_) if suggestions.pending().is_empty() => Ok(()),
            Some(client) => {
                self.announce(client, &suggestions, &content);
                suggestions.ask(client, &mut |now| Ok(output.save(now)?), &Terminal)
            }
            None => self.from_reply.iter().try_for_each(|path| {
                suggestions.read_reply(&open_reply(path)?, &Terminal)?;
                Ok(output.save(&suggestions)?)
            }),
        };
        // Even with nothing new, the rows follow their answers' labels and texts.
        let result = match result {
            Ok(()) if suggestions.rows() > 0 => output.save(&suggestions),
            result => result.map_err(Into::into),
        };
        if output.is_written {
            show(format!("{}\n{}", suggestions.tally(), wrote(&self.output)))?;
        }
        if result.is_ok() && !output.is_written && suggestions.tally() != Tally::default() {
            show(format!("{}\n", suggestions.tally()))?;
        }
        if result.is_err() && output.is_written {
            note("what came back is saved, and a rerun asks only for the rest");
        }
        result?;
        self.advise(&suggestions, &content)
    }

    fn print(&self, suggestions: &Suggestions<'_>) -> Result<()> {
        let parts = suggestions.parts();
        for (part, number) in parts.iter().zip(1..) {
            if parts.len() > 1 {
                show(format!("===== Part {number} of {} =====\n\n", parts.len()))?;
            }
            show(plain_lines(part) + "\n")?;
        }
        note(match parts.len() {
            0 => "there is nothing to ask, as no answer is new or changed".into(),
            parts => format!(
                "paste {} into a chat assistant, save what it writes as reply.txt, and run this \
                 command with --from-reply reply.txt in place of --print-prompt",
                match parts {
                    1 => "this".into(),
                    _ => format!("the {parts} parts one at a time"),
                }
            ),
        });
        Ok(())
    }

    /// Says what will leave the computer, before it does.
    fn announce(&self, client: &Client, suggestions: &Suggestions<'_>, content: &Content) {
        let key = client
            .key_name
            .map(|name| format!(", with the key in {name}"));
        note(format!(
            "sending {} to {} at {}{}: the text and a few questions of {}, and a question or \
             title of the others",
            counted(suggestions.pending().len(), "request"),
            plain(self.model.as_deref().unwrap_or_default()),
            client.address,
            key.unwrap_or_default(),
            pending_answers(suggestions, content),
        ));
        if client.is_exposed {
            warn(EXPOSED);
        }
    }

    /// Says what is left to do.
    fn advise(&self, suggestions: &Suggestions<'_>, content: &Content) -> Result<()> {
        let again = match self.endpoint {
            Some(_) => "run this again",
            None => "--print-prompt asks",
        };
        show(match suggestions.pending()[..] {
            [] => "nothing is left to ask until an answer is added or changed\n".into(),
            [Subject::Decline(_), ..] => format!("{again} for the questions to decline\n"),
            _ => format!(
                "{again} for the {} left\n",
                pending_answers(suggestions, content)
            ),
        })?;
        let name = files::name(&self.output);
        if suggestions.rows() == 0 {
            return Ok(());
        }
        if !self.data.is_empty() || self.passages.is_some() {
            return show(format!(
                "next: delete its wrong rows, and give `trainer fit` the option --suggested {name}\n"
            ));
        }
        let listed = Project::load().unwrap_or_default().suggested;
        let is_output =
            |path: &PathBuf| path.canonicalize().ok() == self.output.canonicalize().ok();
        if listed.iter().any(is_output) {
            return show("next: delete its wrong rows, and run `trainer fit`\n");
        }
        let paths = listed.iter().chain([&self.output]);
        let paths: Vec<_> = paths
            .map(|path| serde_json::Value::from(files::name(path).replace('\\', "/")).to_string())
            .collect();
        show(format!(
            "next: delete its wrong rows, and {} {}:\n  suggested = [{}]\n",
            match listed[..] {
                [] => "add this line at the top of",
                _ => "change this line in",
            },
            Project::FILE,
            paths.join(", ")
        ))
    }
}

fn pending_answers(suggestions: &Suggestions<'_>, content: &Content) -> String {
    let is_answer = |subject: &Subject| matches!(subject, Subject::Answer(_));
    let count = suggestions.pending().into_iter().filter(is_answer).count();
    match content.kind() {
        Kind::Answers => counted(count, "answer"),
        Kind::Passages => counted(count, "passage"),
    }
}

fn open_reply(path: &Path) -> hcnn_pipeline::Result<Source> {
    match path.to_str() {
        Some("-") => Source::new("standard input", std::io::stdin()),
        _ => files::open(path),
    }
}

/// Refuses an output that is no CSV file, or is one of the keeper's own.
fn guard(output: &SuggestionFiles, project: &Project) -> Result<()> {
    require!(
        has_extension(&output.sheet, &["csv"]),
        Usage,
        "the suggestions are written as CSV; give -o a name that ends in .csv"
    );
    [&output.sheet, &output.record]
        .into_iter()
        .try_for_each(|path| {
            let own = project.data.iter().chain(&project.passages);
            Guard::READ_BACK.check(path, own.chain(&project.dev).map(PathBuf::as_path))
        })
}
