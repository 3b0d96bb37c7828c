//! fastText on the same questions, with the same threads.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::sets::Row;
use super::steps::{self, Made, beside, printed};
use super::{Bench, table};
use crate::programs::FASTTEXT;

/// It searches its own settings for ten minutes, among those that quantise to our size.
const AUTOTUNE: &str = "supervised -autotune-duration 600 -autotune-modelsize 262144 -verbose 0";
const SIZE: &str = "256KiB";
const SETS: [&str; 2] = ["clinc150", "banking77"];

/// The test questions are answered this many times over, so that loading counts for nothing.
const REPEATS: usize = 40;

pub(super) fn accuracy(bench: &Bench) -> Result<()> {
    let headings = "Set | Accuracy % | Size KiB";
    table::start("fastText", headings);
    for set in SETS.into_iter().filter(|set| bench.includes(set)) {
        let mut test = bench.rows(set, "test")?;
        test.retain(|row| row.answer.is_some());
        let questions = write_lines(set, "test", test.iter().map(|row| spaced(&row.question)))?;
        let model = fit(bench, set)?;
        let guesses = bench.step(&predict(&model, &questions)?, beside(&model.path, "test"))?;
        let guesses = printed(&guesses)?;
        let pairs = guesses.lines().zip(&test);
        let right = pairs.filter(|(guess, row)| Some(*guess) == label(row).as_deref());
        let accuracy = table::percent(&[right.count() as f64 / test.len() as f64]);
        table::row(set, &[accuracy, format!("{:.0}", model.kib()?)]);
    }
    Ok(())
}

pub(super) fn speed(bench: &Bench) -> Result<()> {
    let set = SETS[0];
    let test = bench.rows(set, "test")?;
    let count = test.len() * REPEATS;
    let asked = || test.iter().cycle().take(count).map(|row| &row.question);
    let rate = |command: &Command, model: &Made| {
        let answered = bench.step(command, beside(&model.path, "speed"))?;
        ensure!(
            printed(&answered)?.lines().count() == count,
            "{command:?} skipped questions"
        );
        Ok(format!("{:.0}", count as f64 / answered.usage.cpu_seconds))
    };

    let mut core = Command::new(steps::build_predict()?);
    table::start(
        "Speed on the host",
        &format!("Program | {} | Questions a CPU second", table::USAGE),
    );
    let (checkpoint, model) = (bench.fit(set, "--seed 1")?, bench.usual_model(set, SIZE)?);
    core.arg(&model.path)
        .arg(write_lines(set, "raw", asked().cloned())?);
    table::row(
        "`trainer fit`",
        &[table::usage(checkpoint.usage), String::new()],
    );
    table::row(
        "`trainer export`",
        &[table::usage(model.usage), rate(&core, &model)?],
    );

    let questions = write_lines(set, "spaced", asked().map(|question| spaced(question)))?;
    let model = fit(bench, set)?;
    let rate = rate(&predict(&model, &questions)?, &model)?;
    table::row("`fasttext supervised`", &[table::usage(model.usage), rate]);
    Ok(())
}

/// The best quantised model that fastText finds, on the dev file or else a tenth of the training one.
fn fit(bench: &Bench, set: &str) -> Result<Made> {
    let lines = |rows: Vec<Row>| {
        let line = |row: &Row| Some(format!("{} {}", label(row)?, spaced(&row.question)));
        Vec::from_iter(rows.iter().filter_map(line))
    };
    let mut train = lines(bench.rows(set, "train")?);
    // fastText reads its file in order, and the sets are sorted by answer.
    fastrand::Rng::with_seed(1).shuffle(&mut train);
    let dev = match bench.file(set, "dev").is_ok() {
        true => lines(bench.rows(set, "dev")?),
        false => train.split_off(train.len() / 10 * 9),
    };
    let input = write_lines(set, "train", train.into_iter())?;
    let stem = input.with_file_name("model");
    let mut command = FASTTEXT.command()?;
    command.args(AUTOTUNE.split(' '));
    command.args(["-thread", &bench.threads.to_string()]);
    command
        .arg("-autotune-validation")
        .arg(write_lines(set, "dev", dev.into_iter())?);
    command.arg("-input").arg(&input).arg("-output").arg(&stem);
    bench.step(&command, beside(&stem, "ftz"))
}

fn predict(model: &Made, questions: &Path) -> Result<Command> {
    let mut command = FASTTEXT.command()?;
    command.arg("predict").arg(&model.path).arg(questions);
    Ok(command)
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

fn write_lines(set: &str, name: &str, lines: impl Iterator<Item = String>) -> Result<PathBuf> {
    let path = steps::folder(set, "fasttext")?.join(format!("{name}.txt"));
    fs::write(&path, lines.map(|line| line + "\n").collect::<String>())?;
    Ok(path)
}
