use std::path::PathBuf;

use anyhow::Result;
use hcnn_project::{files, signing};

use super::guard::Guard;
use super::{show, wrote};

/// Signs a model, for devices that have a key
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer sign model.hcnn --key signing-key.pem -o signed.hcnn")]
pub struct Args {
    /// What `trainer export` wrote
    model: PathBuf,
    /// What `trainer keygen` wrote [default: trainer.toml's signing-key]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// A device refuses a lower number than its model has [default: the seconds since 1970]
    #[arg(long, value_name = "NUMBER")]
    sequence: Option<u64>,
    /// The signed model to write
    #[arg(short, long, value_name = "FILE", default_value = "signed.hcnn")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        Guard::BLOB.check(&self.output, self.key.as_deref())?;
        let (file, key) = (
            files::read_model(&self.model)?,
            signing::chosen_key(self.key.as_deref())?,
        );
        let sequence = self.sequence.map_or_else(signing::sequence_now, Ok)?;
        files::replace(&self.output, &key.sign(&file, sequence)?)?;
        show(format!(
            "sequence number {sequence}\n{}",
            wrote(&self.output)
        ))
    }
}
