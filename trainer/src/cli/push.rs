use std::path::PathBuf;

use anyhow::Result;
use hcnn_project::device::{self, Device};
use hcnn_project::files::{name, read_model};

use super::show;
use crate::terminal::{Terminal, note};

/// Sends a model to a running device over its serial line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  trainer push model.hcnn\n  trainer push model.hcnn --port /dev/ttyACM0"
)]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// Signs the model with this key, if the device asks for a signature and it has none [default:
    /// trainer.toml's signing-key]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    #[command(flatten)]
    line: SerialLine,
}

/// Where a device is.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct SerialLine {
    /// The serial port, such as /dev/ttyACM0 or COM3 [default: the only one on USB]
    #[arg(long)]
    port: Option<PathBuf>,
    /// The line's speed
    #[arg(long, default_value_t = device::USUAL_BAUD, value_parser = clap::value_parser!(u32).range(9600..))]
    baud: u32,
}

impl SerialLine {
    pub(super) fn open(&self) -> Result<Device> {
        let found = || -> Result<PathBuf> {
            let port = device::only_usb_port(device::ports())?;
            note(format!("using {}", name(&port)));
            Ok(port)
        };
        Device::open(&self.port.clone().map_or_else(found, Ok)?, self.baud)
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let file = read_model(&self.model)?;
        show(
            self.line
                .open()?
                .push(&file, self.key.as_deref(), &Terminal)?
                + "\n",
        )
    }
}
