//! How the time and memory of `fit` and `export` grow with the data.

use anyhow::{Context, Result};

use super::generate::{QUESTIONS_PER_ANSWER, more_answers, more_questions};
use super::{Bench, sets, steps, table};

const SET: &str = "clinc150";
const FACTOR: usize = 10;
const ANSWERS: usize = 1000;

pub(super) fn run(bench: &Bench) -> Result<()> {
    questions(bench)?;
    answers(bench)
}

fn questions(bench: &Bench) -> Result<()> {
    let train = bench.rows(SET, "train")?;
    let larger = more_questions(&train, FACTOR).context(SET)?;
    let folder = steps::folder(SET, "larger")?;
    let file = sets::write_training(&folder, &larger)?;

    table::start(
        "Ten times the data",
        &format!("Step | Questions | {}", table::USAGE),
    );
    let large = bench.write(bench.fit_on(SET, &file), "", folder.join("model.ckpt"))?;
    for (rows, checkpoint) in [(train, bench.fit(SET, "--seed 1")?), (larger, large)] {
        let model = bench.export(&checkpoint, "--max-size 256KiB")?;
        for (step, made) in [("`fit`", checkpoint), ("`export`", model)] {
            table::row(step, &[rows.len().to_string(), table::usage(made.usage)]);
        }
    }
    Ok(())
}

fn answers(bench: &Bench) -> Result<()> {
    let train = bench.rows(SET, "train")?;
    table::start(
        &format!("Ten times the answers, of {QUESTIONS_PER_ANSWER} generated questions each"),
        &format!("Step | Answers | {}", table::USAGE),
    );
    for answers in [ANSWERS, ANSWERS * FACTOR] {
        let folder = steps::folder(SET, &format!("{answers} answers"))?;
        let rows = more_answers(&train, answers).context(SET)?;
        let mut fit = bench.trainer("fit");
        fit.arg(sets::write_training(&folder, &rows)?);
        let checkpoint = bench.write(fit, "", folder.join("model.ckpt"))?;
        let model = bench.export(&checkpoint, "")?;
        for (step, made) in [("`fit`", checkpoint), ("`export`", model)] {
            table::row(step, &[answers.to_string(), table::usage(made.usage)]);
        }
    }
    Ok(())
}
