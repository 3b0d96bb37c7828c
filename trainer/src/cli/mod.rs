//! The subcommands, one file each.

mod ask;
mod check;
mod completions;
mod eval;
mod export;
mod fit;
mod init;
mod inspect;
mod push;

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::data::{self, Dataset, ReadOptions};
use crate::device::c_source;
use crate::terminal::{plain, plain_lines};
use anyhow::Result;
use clap::Parser;

/// Runs the command that this process's arguments give.
pub fn main() -> ExitCode {
    let Err(error) = Command::parse().run() else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` has seen enough.
    if error
        .downcast_ref()
        .is_some_and(|e: &io::Error| e.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", plain_lines(&format!("{error:#}")));
    ExitCode::from(if error.is::<BadUsage>() { 2 } else { 1 })
}

/// Turns a list of questions and answers into a model that a microcontroller runs offline.
#[derive(Parser)]
#[command(name = "trainer", version)]
#[command(
    after_help = "Example:\n  trainer init && trainer fit && trainer export\n  \
                        trainer ask model.hcnn \"When do you open?\""
)]
enum Command {
    Init(init::Args),
    Check(Box<check::Args>),
    Fit(Box<fit::Args>),
    Export(export::Args),
    Ask(ask::Args),
    Eval(Box<eval::Args>),
    Inspect(inspect::Args),
    Push(push::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Init(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Fit(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Ask(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Inspect(args) => args.run(),
            Self::Push(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

/// A mistake in the command rather than in the data, which exits with status 2.
#[derive(Debug)]
struct BadUsage(String);

impl Display for BadUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadUsage {}

fn bad_usage(message: impl Display) -> anyhow::Error {
    BadUsage(message.to_string()).into()
}

/// Reads data files, and passes on what the reader left out or assumed.
fn read_data(paths: &[PathBuf], options: &ReadOptions) -> Result<Dataset> {
    let data = data::read(paths, options)?;
    data.notes
        .iter()
        .for_each(|note| eprintln!("note: {}", plain(note)));
    Ok(data)
}

/// `print!` that returns an error, rather than panicking, when the reader has gone.
fn show(text: impl Display) -> Result<()> {
    Ok(write!(io::stdout().lock(), "{text}")?)
}

/// Prints one line of JSON.
fn show_json(value: &impl serde::Serialize) -> Result<()> {
    show(serde_json::to_string(value)? + "\n")
}

/// Refuses to write a checkpoint or a model over a file of the user's own.
fn protect_others(output: &std::path::Path) -> Result<()> {
    let marks = [&b"HCKP"[..], b"HCNN", b"UF2\n", c_source::NOTICE.as_bytes()];
    // A damaged model has lost its mark, but not its name.
    let is_named_as_ours = output.extension().is_some_and(|ending| {
        ["ckpt", "hcnn", "uf2"]
            .iter()
            .any(|ours| ending.eq_ignore_ascii_case(ours))
    });
    if is_named_as_ours || !output.is_file() {
        return Ok(());
    }
    let bytes = std::fs::read(output).unwrap_or_default();
    if bytes.is_empty() || marks.iter().any(|mark| bytes.starts_with(mark)) {
        return Ok(());
    }
    Err(bad_usage(format!(
        "{} exists and the trainer did not write it; delete it, or write to another file",
        output.display()
    )))
}

/// Refuses to write a result over one of the files that it is made from.
fn protect_inputs<'p>(
    output: &std::path::Path,
    inputs: impl IntoIterator<Item = &'p PathBuf>,
) -> Result<()> {
    let Ok(target) = output.canonicalize() else {
        return Ok(());
    };
    if inputs
        .into_iter()
        .any(|input| input.canonicalize().is_ok_and(|input| input == target))
    {
        return Err(bad_usage(format!(
            "{} is an input; write to another file",
            output.display()
        )));
    }
    Ok(())
}
