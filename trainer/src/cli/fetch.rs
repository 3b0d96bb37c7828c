use std::path::PathBuf;

use anyhow::Result;
use hcnn_pipeline::deliver::log::Record;
use hcnn_pipeline::message::counted;
use hcnn_project::files;
use hcnn_project::log_file::LogFile;

use super::push::SerialLine;
use super::show;
use crate::terminal::{Terminal, note};

/// Moves a device's misses, the questions that it could not answer, into a log
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  trainer fetch --port /dev/ttyACM0 --start\n  \
    trainer fetch --port /dev/ttyACM0 -o log.jsonl"
)]
pub struct Args {
    #[command(flatten)]
    line: SerialLine,
    /// The log to add them to
    #[arg(short, long, value_name = "FILE", default_value = "log.jsonl")]
    output: PathBuf,
    /// The key that the device asks for, if any [default: trainer.toml's signing-key]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Have the device keep its misses from now on
    #[arg(long)]
    start: bool,
    /// Have it keep no more
    #[arg(long, conflicts_with = "start")]
    stop: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let store = |records: &[Record]| {
            let mut log = LogFile::open(&self.output)?;
            records.iter().try_for_each(|record| log.add(record))?;
            log.sync()?;
            let (count, name) = (
                counted(records.len(), "question"),
                files::name(&self.output),
            );
            show(format!("added {count} to {name}\n"))
        };
        let keeps = (self.start || self.stop).then_some(self.start);
        let (count, is_keeping) =
            self.line
                .open()?
                .fetch(keeps, self.key.as_deref(), store, &Terminal)?;
        if count == 0 {
            show("the device has no misses\n")?;
        }
        if self.start {
            show("it now keeps them\n")?;
        } else if self.stop {
            show("it keeps no more\n")?;
        } else if !is_keeping {
            note("the device is not keeping its misses; --start turns that on");
        }
        Ok(())
    }
}
