use std::path::PathBuf;

use anyhow::Result;
use hcnn_pipeline::deliver::signing::hexadecimal;
use hcnn_project::{files, signing};

use super::show;
use crate::terminal::note;

/// Makes a key to sign models with, and prints the public key for the firmware
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  trainer keygen\n  trainer keygen --show --c")]
pub struct Args {
    /// The private key's file, which is never replaced
    #[arg(value_name = "FILE", default_value = "signing-key.pem")]
    key: PathBuf,
    /// Only print the public key of a file that exists
    #[arg(long)]
    show: bool,
    /// Print it as a C array
    #[arg(long)]
    c: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let key = if self.show {
            signing::read_key(&self.key)?
        } else {
            let key = signing::create_key(&self.key)?;
            note(format!(
                "wrote {}. Keep it secret, and keep a copy: devices will take no model without it",
                files::name(&self.key)
            ));
            key
        };
        let key = key.public_key();
        if self.c {
            let bytes = key.map(|byte| format!("{byte:#04x}")).join(", ");
            return show(format!(
                "static const uint8_t public_key[32] = {{{bytes}}};\n"
            ));
        }
        show(hexadecimal(&key) + "\n")
    }
}
