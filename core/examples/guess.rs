//! Prints the label of the best guess for each line of standard input, as `fasttext predict` does.
//!
//! `cargo run --release -p hcnn --example guess model.hcnn < questions.txt`

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};
use std::{env, fs};

use hcnn::{Engine, Model};

fn main() -> Result<(), Box<dyn Error>> {
    let blob = fs::read(env::args_os().nth(1).ok_or("name a model")?)?;
    let model = Model::from_bytes(&blob)?;
    let mut workspace = vec![0; model.workspace_words()];
    let mut engine = Engine::new(&model, &mut workspace)?;
    let mut output = BufWriter::new(io::stdout().lock());
    for question in io::stdin().lock().split(b'\n') {
        engine.reset();
        engine.push(&question?);
        let best = engine.rank().top().next();
        writeln!(output, "{}", best.map_or("", |guess| guess.label))?;
    }
    Ok(output.flush()?)
}
