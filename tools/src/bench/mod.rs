//! `cargo xtask bench`: every figure in the docs, as Markdown tables on standard output.

mod accuracy;
mod boards;
mod fasttext;
mod lobby;
mod paper;
mod passages;
mod peers;
mod plot;
pub mod python;
mod sets;
mod steps;
mod table;
mod teacher;
mod withheld;

use std::path::PathBuf;
use std::{fs, path};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::process::output_dir;
use crate::programs::release_binary;

#[derive(clap::Args)]
#[command(
    after_help = "docs/benchmarks.md describes DATA_DIR.\n\nExample:\n  cargo xtask bench ../data accuracy --sets clinc150 --seeds 1"
)]
pub struct Bench {
    /// A folder for each data set, holding train.jsonl and test.jsonl
    data_dir: PathBuf,
    /// What to measure [default: everything, which takes hours]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// Measure only these sets, in the parts that have several
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    sets: Vec<String>,
    /// How many seeds a mean is taken over
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    /// Threads for fitting and exporting
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    threads: u32,
    /// Keep the steps that the last run finished
    #[arg(long)]
    resume: bool,
    /// The trainer to measure [default: build it]
    #[arg(long, value_name = "FILE")]
    trainer: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The default recipe's accuracy, size, time and memory on each set
    Accuracy,
    /// The network alone and the index alone
    Contributions,
    /// Right, served and wrong on FAQs, with and without a teacher and suggestions
    Lobby,
    /// Out-of-scope questions and random keys
    Declining,
    /// TF-IDF and MiniLM on the same FAQs
    Peers,
    /// Speed and size beside fastText and MiniLM, with a plot
    Speed,
    /// RAM and instructions on the emulated boards
    Boards,
    /// The paper's models and baselines
    Paper,
    /// The paper's word window
    Window,
    /// Fitting with a teacher, which is downloaded
    Teacher,
    /// Passage models
    Passages,
    /// The remedies that the passages' paper proposes
    Remedies,
    /// The recursive network on a parser's trees, beside core's
    Trees,
    /// A manual that does not answer
    Withheld,
}

impl Bench {
    pub fn run(mut self) -> Result<()> {
        for set in &self.sets {
            self.file(set, "test")?;
        }
        let data_dir = self.data_dir.display();
        ensure!(self.data_dir.is_dir(), "{data_dir} is not a folder");
        self.data_dir = path::absolute(&self.data_dir)?;
        if self.parts.is_empty() {
            self.parts = Part::value_variants().to_vec();
        }
        self.trainer = Some(match &self.trainer {
            Some(built) => path::absolute(built)?,
            None => release_binary("hcnn-trainer", "trainer")?,
        });
        if !self.resume {
            fs::remove_dir_all(output_dir("bench")?)?;
        }
        for part in &self.parts {
            match part {
                Part::Accuracy => accuracy::whole(&self),
                Part::Contributions => accuracy::contributions(&self),
                Part::Lobby => lobby::run(&self),
                Part::Declining => accuracy::declining(&self),
                Part::Peers => peers::accuracy(&self),
                Part::Speed => peers::speed(&self),
                Part::Boards => boards::run(&self),
                Part::Paper => paper::models(&self),
                Part::Window => paper::window(&self),
                Part::Teacher => teacher::run(&self),
                Part::Passages => passages::run(&self),
                Part::Remedies => passages::remedies(&self),
                Part::Trees => passages::trees(&self),
                Part::Withheld => withheld::run(&self),
            }?;
        }
        Ok(())
    }

    fn includes(&self, set: &str) -> bool {
        self.sets.is_empty() || self.sets.iter().any(|name| name == set)
    }

    fn each_seed<T>(&self, measure: impl FnMut(u32) -> Result<T>) -> Result<Vec<T>> {
        (1..=self.seeds).map(measure).collect()
    }
}
