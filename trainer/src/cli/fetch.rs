use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use hcnn_pipeline::deliver::Misses;
use hcnn_pipeline::message::counted;

use super::push::SerialLine;
use super::show;
use crate::files;
use crate::log_file::LogFile;
use crate::terminal::{Terminal, note};

/// Moves the questions that a device could not answer into a log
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
    /// Have the device keep its misses from now on, until it restarts
    #[arg(long)]
    start: bool,
    /// Have it keep no more
    #[arg(long, conflicts_with = "start")]
    stop: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let start = Instant::now();
        let clock = || start.elapsed();
        let mut device = Misses::new(self.line.open()?, &clock);
        let kept = device.keep((self.start || self.stop).then_some(self.start))?;
        let records = device.read(kept, &Terminal)?;
        if records.is_empty() {
            show("the device has no misses\n")?;
        } else {
            let mut log = LogFile::open(&self.output)?;
            records.iter().try_for_each(|record| log.add(record))?;
            log.sync()?;
            let (count, name) = (
                counted(records.len(), "question"),
                files::name(&self.output),
            );
            show(format!("added {count} to {name}\n"))?;
            let erased = device.erase(kept);
            erased.context("the device still has them, so the next fetch adds them again")?;
        }
        if self.start {
            show("it now keeps them, until it restarts\n")?;
        } else if self.stop {
            show("it keeps no more\n")?;
        } else if !kept.keeping {
            note("the device is not keeping its misses; --start turns that on");
        }
        Ok(())
    }
}
