use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use anstream::{eprint, eprintln};
use anyhow::Result;
use hcnn::Model;

use super::{read_model, show};
use crate::device;
use crate::terminal::plain;

/// Sends a model to a running device over its serial line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer push model.hcnn --port /dev/ttyACM0")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// The serial port, such as /dev/ttyACM0 or COM3
    #[arg(long)]
    port: PathBuf,
    /// The line's speed
    #[arg(long, default_value_t = 115_200, value_parser = clap::value_parser!(u32).range(9600..))]
    baud: u32,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let file = read_model(&self.model)?;
        let port = device::open_port(&self.port, self.baud)?;
        let mut shown = false;
        let pushed = device::push(port, &file, |sent| {
            shown = stderr().is_terminal();
            if shown {
                eprint!("\rsent {}%", 100 * sent / file.len());
            }
        });
        if shown {
            eprintln!();
        }
        pushed?;
        let version = plain(Model::from_bytes(&file)?.content_version());
        show(format!("the device now runs version {version}\n"))
    }
}
