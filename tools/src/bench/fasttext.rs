//! fastText on the same questions, with the same threads.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::sets::Row;
use super::steps::{self, Made, beside, printed};
use super::{Bench, table};
use crate::{cmd, programs};

const SET: &str = "clinc150";

pub(super) fn run(bench: &Bench) -> Result<()> {
    if !bench.includes(SET) {
        return Ok(());
    }
    table::start("fastText", "Set | Accuracy % | Size KiB");
    let mut test = bench.rows(SET, "test")?;
    test.retain(|row| row.answer.is_some());
    let questions = write_lines("test", test.iter().map(|row| spaced(&row.question)))?;
    let model = fit(bench)?;
    let path = &model.path;
    let predict = cmd!("fasttext predict {path} {questions}");
    let guesses = printed(&bench.step(&predict, beside(path, "test"))?)?;
    let pairs = guesses.lines().zip(&test);
    let right = pairs.filter(|(guess, row)| Some(*guess) == label(row).as_deref());
    let accuracy = table::percent(&[right.count() as f64 / test.len() as f64]);
    table::row(SET, &[accuracy, format!("{:.0}", model.kib()?)]);
    Ok(())
}

/// The best model that fastText finds in ten minutes, among those that quantise to our 256 KiB.
fn fit(bench: &Bench) -> Result<Made> {
    programs::require(&["fasttext"])?;
    let lines = |rows: Vec<Row>| {
        let line = |row: &Row| Some(format!("{} {}", label(row)?, spaced(&row.question)));
        Vec::from_iter(rows.iter().filter_map(line))
    };
    let mut train = lines(bench.rows(SET, "train")?);
    // fastText reads its file in order, and the sets are sorted by answer.
    fastrand::Rng::with_seed(1).shuffle(&mut train);
    let train = write_lines("train", train.into_iter())?;
    let dev = write_lines("dev", lines(bench.rows(SET, "dev")?).into_iter())?;
    let (stem, threads) = (train.with_file_name("model"), bench.threads.to_string());
    let autotune = cmd!(
        "fasttext supervised -verbose 0 -thread {threads} -input {train} -output {stem}
        -autotune-validation {dev} -autotune-duration 600 -autotune-modelsize 262144"
    );
    bench.step(&autotune, beside(&stem, "ftz"))
}

fn label(row: &Row) -> Option<String> {
    let answer = row.answer.as_ref()?;
    Some(format!(
        "__label__{}",
        answer.replace(char::is_whitespace, "_")
    ))
}

/// fastText splits only at spaces, so it is given core's words.
fn spaced(question: &str) -> String {
    let mut line = String::new();
    hcnn::text::Rules::V2.tokenise(question.as_bytes(), &mut |token| {
        if let hcnn::text::Token::Word(word, ..) = token {
            line.extend(word.iter().chain(&[' ']));
        }
    });
    line
}

fn write_lines(name: &str, lines: impl Iterator<Item = String>) -> Result<PathBuf> {
    let path = steps::folder(SET, "fasttext")?.join(format!("{name}.txt"));
    fs::write(&path, lines.map(|line| line + "\n").collect::<String>())?;
    Ok(path)
}
