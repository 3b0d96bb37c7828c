//! Passage models, from the files that hold a manual to the answers of core.

mod engine;
mod reading;

use hcnn_trainer::data::{Dataset, ReadOptions, Source, read_bytes};
use hcnn_trainer::passages::{self, Passage};
use hcnn_trainer::{Checkpoint, ExportOptions, FitOptions};

const MANUAL: &str = include_str!("../../../tests/data/bike-manual.md");
const QUESTIONS: &str = include_str!("../../../tests/data/bike-questions.csv");

/// Toy word vectors, which alone say what "scrub" and "grease" mean.
const VECTORS: &str = "wash 1 0 0 0\nsoap 1 0 0 0\nsponge 1 0 0 0\ncleaning 1 0 0 0\nscrub 1 0 0 0\n\
    key 0 1 0 0\nkeys 0 1 0 0\nchain 0 0 1 0\noil 0 0 1 0\noiling 0 0 1 0\ngrease 0 0 1 0\nbattery 0 0 0 1\n";

fn read(name: &str, text: &str) -> anyhow::Result<Vec<Passage>> {
    let source = Source::new(name, text.into())?;
    Ok(passages::read(&source, &ReadOptions::default())?.passages)
}

fn questions() -> Dataset {
    read_bytes(
        "questions.csv",
        QUESTIONS.as_bytes(),
        &ReadOptions::default(),
    )
    .unwrap()
}

fn blob(passages: Vec<Passage>, data: &Dataset, options: &FitOptions) -> Vec<u8> {
    let fitted = passages::fit(passages, data, options).unwrap();
    Checkpoint::Passages(fitted)
        .export(&ExportOptions::default())
        .unwrap()
}
