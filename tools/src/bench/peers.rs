//! The engine beside TF-IDF, fastText and MiniLM. Each is a program that prints a label for each
//! line that it reads, on one thread.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::sets::{Row, write_lines};
use super::steps::{self, printed};
use super::{Bench, fasttext, lobby, plot, python, table};
use crate::cmd;
use crate::process::{output, output_dir, root, run};

const FEW: &str = "clinc150-1shot";
const SIZES: [&str; 6] = ["64KiB", "96KiB", "128KiB", "256KiB", "383KiB", "768KiB"];

/// A program is timed on this many questions, or if it is MiniLM on a hundredth of them.
const TIMED: usize = 500_000;

/// A program, and what it needs done to a question.
struct Peer<'a> {
    name: &'a str,
    command: Command,
    prepare: fn(&str) -> String,
}

impl<'a> Peer<'a> {
    fn python(bench: &Bench, set: &str, name: &'a str) -> Result<Self> {
        let mut command = python::peers()?;
        command
            .arg(name.to_lowercase())
            .arg(bench.data_dir.join(set));
        Ok(Self {
            name,
            command,
            prepare: str::to_owned,
        })
    }

    fn answer(&self, bench: &Bench, set: &str, rows: &[&Row]) -> Result<steps::Made> {
        let path = steps::folder(set, self.name)?.join(rows.len().to_string());
        let lines = rows.iter().map(|row| (self.prepare)(&row.question));
        bench.step_on(
            &self.command,
            Some(&write_lines(path.clone(), lines)?),
            path,
        )
    }

    /// The share of the test questions with an answer whose best guess is right.
    fn accuracy(&self, bench: &Bench, set: &str) -> Result<f64> {
        let all = bench.rows(set, "test")?;
        let rows = Vec::from_iter(all.iter().filter(|row| row.answer.is_some()));
        let guesses = printed(&self.answer(bench, set, &rows)?)?.replace("__label__", "");
        let pairs = guesses.lines().zip(&rows);
        let right = pairs.filter(|(guess, row)| Some(*guess) == row.answer.as_deref());
        Ok(right.count() as f64 / rows.len() as f64)
    }

    /// Prints a row, and returns its size in KiB and its accuracy. Loading is not timed.
    fn race(&self, bench: &Bench, set: &str, kib: f64, timed: usize) -> Result<(f64, f64)> {
        let (all, accuracy) = (bench.rows(set, "test")?, self.accuracy(bench, set)?);
        let seconds = |count| {
            let made = self.answer(bench, set, &Vec::from_iter(all.iter().cycle().take(count)));
            made.map(|own| own.usage.cpu_seconds)
        };
        let rate = timed as f64 / (seconds(timed + 1)? - seconds(1)?);
        let cells = format!("{kib:.0} | {} | {rate:.0}", table::percent(&[accuracy]));
        table::row(set, &[self.name.into(), cells]);
        Ok((kib, 100.0 * accuracy))
    }
}

pub(super) fn accuracy(bench: &Bench) -> Result<()> {
    table::start("The peers' best guess, %", "Set | TF-IDF | MiniLM");
    for set in lobby::SHEETS.into_iter().filter(|set| bench.includes(set)) {
        let share = |name| Peer::python(bench, set, name)?.accuracy(bench, set);
        let shares = [share("TF-IDF")?, share("MiniLM")?];
        table::row(set, &shares.map(|own| table::percent(&[own])));
    }
    Ok(())
}

pub(super) fn speed(bench: &Bench) -> Result<()> {
    run(cmd!(
        "cargo build --release -p hcnn --features compressed-text --example guess --target-dir target"
    ))?;
    let ours = |name, model: &Path| {
        let mut command = Command::new(root().join("target/release/examples/guess"));
        command.arg(model);
        Peer {
            name,
            command,
            prepare: str::to_owned,
        }
    };
    table::start(
        "Speed",
        "Set | Model | KiB | Accuracy % | Questions a second",
    );
    let mut curves = Vec::new();
    for (set, size) in [(FEW, "383KiB"), ("clinc150", "256KiB")] {
        let checkpoint = bench.fit(set, "--seed 1")?;
        for (name, options) in [
            ("hcnn", ""),
            ("hcnn, fixed point", "--arithmetic fixed"),
            ("hcnn, the index alone", "--only index"),
        ] {
            let model = bench.export(&checkpoint, &format!("--max-size {size} {options}"))?;
            ours(name, &model.path).race(bench, set, model.kib()?, TIMED)?;
        }
        for settings @ (name, ..) in fasttext::SETTINGS {
            let model = fasttext::fit(bench, set, settings)?;
            let (command, prepare) = (fasttext::predict(&model), fasttext::spaced);
            let point = Peer {
                name,
                command,
                prepare,
            }
            .race(bench, set, model.kib()?, TIMED)?;
            curves.extend((set == FEW).then(|| (name, vec![point])));
        }
    }
    let kib = output(python::peers()?.arg("size"))?.parse::<f64>()? / 1024.0;
    let point = Peer::python(bench, FEW, "MiniLM")?.race(bench, FEW, kib, TIMED / 100)?;
    curves.push(("MiniLM, int8", vec![point]));

    let checkpoint = bench.fit(FEW, "--seed 1")?;
    let points = SIZES.into_iter().map(|size| {
        let scored = bench.score(FEW, &checkpoint, &format!("--max-size {size}"))?;
        Ok((scored.model.kib()?, 100.0 * scored.figure("/accuracy")?))
    });
    curves.push(("hcnn", points.collect::<Result<_>>()?));
    let path = output_dir("bench")?.join("accuracy-by-size.svg");
    fs::write(
        &path,
        plot::svg(&format!("Best guess right on {FEW}, %"), &curves),
    )?;
    eprintln!("wrote {}", path.display());
    Ok(())
}
