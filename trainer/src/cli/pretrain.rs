use std::path::PathBuf;

use anyhow::Result;
use hcnn_pipeline::learn::pretrain;
use hcnn_pipeline::message::counted;
use hcnn_pipeline::read::{phrasebook, unlabelled};
use hcnn_project::{files, teacher};

use super::guard::Guard;
use super::{show, wrote};
use crate::ReadOptions;
use crate::terminal::Terminal;

/// Teaches a network a language, and writes a base for `fit --base`
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  trainer pretrain sentences.txt --teacher sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 -o german.base"
)]
pub struct Args {
    /// Files of short general texts, one on each line
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// A sentence-embedding model, on huggingface.co or in a folder
    #[arg(long, value_name = "NAME|DIR")]
    teacher: String,
    /// Topics and their wordings, as JSON Lines of {"formal": [...], "typed": [...], "answers": [...]}
    #[arg(long, value_name = "FILE")]
    phrasebook: Option<PathBuf>,
    /// Passes over the texts
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The base to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let inputs = self.corpus.iter().chain(&self.phrasebook);
        Guard::BASE.check(&self.output, inputs.map(PathBuf::as_path))?;
        let mut texts = Vec::new();
        for path in &self.corpus {
            texts.extend(unlabelled::read(
                &files::open(path)?,
                &ReadOptions::default(),
            )?);
        }
        let topics = self
            .phrasebook
            .map(|path| phrasebook::read(&files::open(&path)?));
        let topics = topics.transpose()?.unwrap_or_default();
        show(format!(
            "read {} and {}\n",
            counted(texts.len(), "text"),
            counted(topics.len(), "topic")
        ))?;
        let teacher = teacher::model(&self.teacher, &Terminal)?;
        let base = pretrain(texts, &topics, self.epochs.into(), &*teacher, &Terminal)?;
        files::replace(&self.output, &base.to_bytes())?;
        show(wrote(&self.output))
    }
}
