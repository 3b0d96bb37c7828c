//! `predict MODEL QUESTIONS`: core doing what `fasttext predict` does, to be timed beside it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};

use anyhow::{Result, bail};
use hcnn::{Engine, Model};

fn main() -> Result<()> {
    let [_, model, questions] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: predict MODEL QUESTIONS");
    };
    let blob = fs::read(model)?;
    let model = Model::from_bytes(&blob)?;
    let mut workspace = vec![0; model.workspace_words()];
    let mut engine = Engine::new(&model, &mut workspace)?;
    let mut out = BufWriter::new(io::stdout().lock());
    for question in BufReader::new(File::open(questions)?).split(b'\n') {
        engine.reset();
        engine.push(&question?);
        let label = engine.rank().answer().map_or("", |guess| guess.label);
        writeln!(out, "{label}")?;
    }
    Ok(out.flush()?)
}
