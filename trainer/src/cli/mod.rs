//! The subcommands, one file each.

mod ask;
mod check;
mod completions;
mod eval;
mod export;
mod fit;
mod guard;
mod init;
mod inspect;
mod push;

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::eprintln;
use anyhow::{Context, Result, bail};
use clap::Parser;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::data::{self, Dataset, ReadOptions};
use crate::project::{Project, overlay};
use crate::terminal::{plain, plain_json, plain_lines};

/// Runs the command that this process's arguments give.
pub fn main() -> ExitCode {
    let Err(error) = Command::parse().run() else {
        return ExitCode::SUCCESS;
    };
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

/// Reads a model's file, and checks that core accepts it.
fn read_model(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read {name}; `trainer export` writes the model"))?;
    if bytes.starts_with(crate::checkpoint::MAGIC) {
        bail!("{name} is a checkpoint; `trainer export` turns it into a model");
    }
    hcnn::Model::from_bytes(&bytes).with_context(|| name.to_string())?;
    Ok(bytes)
}

/// Reads data files, and passes on what the reader left out or assumed.
fn read_data(paths: &[PathBuf], options: &ReadOptions) -> Result<Dataset> {
    let data = data::read(paths, options)?;
    show_notes(&data.notes);
    Ok(data)
}

/// Reads dev or test files that accompany training files, whose fold is not theirs.
fn read_held_out(paths: &[PathBuf], options: &ReadOptions) -> Result<Dataset> {
    read_data(
        paths,
        &ReadOptions {
            fold: None,
            ..options.clone()
        },
    )
}

fn read_dev(project: &Project) -> Result<Option<Dataset>> {
    let read = |path| read_held_out(std::slice::from_ref(path), &project.read);
    project.dev.as_ref().map(read).transpose()
}

/// The options that were `given` over those of `trainer.toml`, if together they pass `check`.
fn checked<T: Serialize + DeserializeOwned>(
    given: &T,
    file: &T,
    check: impl Fn(&T) -> Result<()>,
) -> Result<T> {
    let merged = overlay(given, file)?;
    match check(&merged) {
        Ok(()) => Ok(merged),
        Err(error) => Err(match check(given) {
            Ok(()) => bad_usage(format!("{}: {error}", Project::FILE)),
            Err(own) => bad_usage(own),
        }),
    }
}

/// The folder's project, unless the command names its own files. Then it is empty, and a note says
/// so if `would_apply` finds that anything is lost.
fn project_unless(
    names_files: bool,
    would_apply: impl FnOnce(&Project) -> bool,
) -> Result<Project> {
    if !names_files {
        return Project::load();
    }
    if Project::load().is_ok_and(|project| would_apply(&project)) {
        eprintln!(
            "note: the settings in {} are not used, as the command names its own input; leave that out to use them",
            Project::FILE
        );
    }
    Ok(Project::default())
}

fn show_notes(notes: &[String]) {
    for note in notes {
        eprintln!("note: {note}");
    }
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
    format!("wrote {}\n", plain(&path.to_string_lossy()))
}
