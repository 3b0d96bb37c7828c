use std::path::PathBuf;

use anyhow::Result;

use super::show;
use crate::device::{self, Device};
use crate::files::read_model;
use crate::terminal::Terminal;

/// Sends a model to a running device over its serial line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer push model.hcnn --port /dev/ttyACM0")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    #[command(flatten)]
    line: SerialLine,
}

/// Where a device is.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct SerialLine {
    /// The serial port, such as /dev/ttyACM0 or COM3
    #[arg(long)]
    port: PathBuf,
    /// The line's speed
    #[arg(long, default_value_t = device::USUAL_BAUD, value_parser = clap::value_parser!(u32).range(9600..))]
    baud: u32,
}

impl SerialLine {
    pub(super) fn open(&self) -> Result<Device> {
        Device::open(&self.port, self.baud)
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let file = read_model(&self.model)?;
        show(self.line.open()?.push(&file, &Terminal)? + "\n")
    }
}
