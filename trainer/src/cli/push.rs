use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use hcnn::Model;
use hcnn_pipeline::deliver::{REPLY_TIME, push};
use hcnn_pipeline::message::plain;

use super::show;
use crate::files::{self, read_model};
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
    #[arg(long, default_value_t = 115_200, value_parser = clap::value_parser!(u32).range(9600..))]
    baud: u32,
}

impl SerialLine {
    pub(super) fn open(&self) -> Result<serial2::SerialPort> {
        let open = || {
            let mut port = serial2::SerialPort::open(&self.port, self.baud)?;
            port.set_read_timeout(REPLY_TIME)?;
            port.discard_input_buffer().map(|()| port)
        };
        open().with_context(|| format!("cannot open {} as a serial port", files::name(&self.port)))
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let file = read_model(&self.model)?;
        let port = self.line.open()?;
        let start = Instant::now();
        push(port, &file, &|| start.elapsed(), &Terminal)?;
        let version = plain(Model::from_bytes(&file)?.content_version());
        show(format!("the device now runs version {version}\n"))
    }
}
