//! The `trainer` command.

mod cli;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use hcnn_trainer::terminal::plain_lines;

fn main() -> ExitCode {
    let Err(error) = cli::Command::parse().run() else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` has seen enough.
    if error
        .downcast_ref()
        .is_some_and(|e: &std::io::Error| e.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", plain_lines(&format!("{error:#}")));
    ExitCode::from(if error.is::<cli::BadUsage>() { 2 } else { 1 })
}
