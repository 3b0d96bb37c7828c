//! The subcommands, one file each.

mod ask;
mod check;
mod completions;
mod convert;
mod eval;
mod export;
mod fetch;
mod fit;
mod guard;
mod init;
mod inspect;
mod keygen;
mod pretrain;
mod publish;
mod push;
mod review;
mod serve;
mod settings;
mod sign;
mod suggest;
mod wildcards;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anstream::eprintln;
use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use hcnn_pipeline::Error;
use hcnn_pipeline::message::{plain_json, plain_lines};
use hcnn_project::files;
use serde::Serialize;

/// Runs the command that `arguments` give, after the program's name, and returns its exit status.
pub fn run(mut arguments: Vec<OsString>) -> u8 {
    let mut run = || {
        if cfg!(windows) {
            arguments = wildcards::expand(Command::command(), &arguments)?;
        }
        Command::parse_from(&arguments).run()
    };
    let result = run();
    // Inside Python, nothing else would.
    _ = io::stdout().flush();
    let Err(error) = result else { return 0 };
    eprintln!("error: {}", plain_lines(&format!("{error:#}")));
    1 + u8::from(matches!(error.downcast_ref(), Some(Error::Usage(_))))
}

/// Turns a list of questions and answers into a model that a microcontroller runs offline.
#[derive(Parser)]
#[command(name = "trainer", version)]
#[command(
    after_help = "Examples:\n  trainer serve my-kiosk    # does it all in a browser\n  \
                        trainer init\n  trainer fit\n  trainer export\n  \
                        trainer ask model.hcnn \"When do you open?\""
)]
enum Command {
    Serve(serve::Args),
    Init(init::Args),
    Convert(Box<convert::Args>),
    Check(Box<check::Args>),
    Suggest(Box<suggest::Args>),
    Fit(Box<fit::Args>),
    Export(Box<export::Args>),
    Ask(ask::Args),
    Eval(Box<eval::Args>),
    Inspect(inspect::Args),
    Publish(publish::Args),
    Keygen(keygen::Args),
    Sign(sign::Args),
    Push(push::Args),
    Fetch(fetch::Args),
    Review(review::Args),
    Pretrain(pretrain::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Serve(args) => args.run(),
            Self::Init(args) => args.run(),
            Self::Convert(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Suggest(args) => args.run(),
            Self::Fit(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Ask(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Inspect(args) => args.run(),
            Self::Publish(args) => args.run(),
            Self::Keygen(args) => args.run(),
            Self::Sign(args) => args.run(),
            Self::Push(args) => args.run(),
            Self::Fetch(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Pretrain(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

/// A mistake in the command rather than in the data, which exits with status 2.
fn bad_usage(message: impl Display) -> anyhow::Error {
    Error::Usage(message.to_string()).into()
}

/// Prints `text`, and returns whether anyone still reads, as `head` may not.
fn show_to_reader(text: impl Display) -> Result<bool> {
    match write!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        result => result.map(|()| true).context("cannot write the output"),
    }
}

/// Prints `text`. A reader that has gone changes neither the files written nor the exit status.
fn show(text: impl Display) -> Result<()> {
    show_to_reader(text).map(drop)
}

/// `value` as a line of JSON if `is_json`, and otherwise as it displays.
fn rendered(value: &(impl Display + Serialize), is_json: bool) -> Result<String> {
    Ok(if is_json {
        plain_json(&serde_json::to_string(value)?) + "\n"
    } else {
        value.to_string()
    })
}

/// Tells the user which file was written.
fn wrote(path: &Path) -> String {
    format!("wrote {}\n", files::name(path))
}
