//! Sets with a fifth taken away: answers that have no question, and passages that are missing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::lobby;
use super::steps::{self, Scored};
use super::teacher::ENGLISH;
use super::{Bench, table};

const ANSWER_SETS: [(&str, &str); 4] = [
    ("faq-stack", "256KiB"),
    ("faq-covid", "256KiB"),
    ("clinc150-5shot", "256KiB"),
    ("quiz-history", "512KiB"),
];
const MANUAL: &str = "passages-who";
const TEACHERS: [(&str, &str); 2] = [("no", ""), ("yes", ENGLISH)];

/// Every fifth label of a set. Each seed takes another fifth.
struct Fifth {
    labels: BTreeSet<String>,
    folder: PathBuf,
}

impl Fifth {
    fn new(set: &str, all: &[Value], seed: u32) -> Result<Self> {
        let labels = BTreeSet::from_iter(all.iter().filter_map(label)).into_iter();
        Ok(Self {
            labels: labels
                .skip(seed as usize % 5)
                .step_by(5)
                .map(Into::into)
                .collect(),
            folder: steps::folder(set, &format!("fifth {seed}"))?,
        })
    }

    /// The rows of the fifth, and the others.
    fn split(&self, rows: Vec<Value>) -> (Vec<Value>, Vec<Value>) {
        (rows.into_iter()).partition(|row| label(row).is_some_and(|own| self.labels.contains(own)))
    }

    fn write(&self, name: &str, rows: &[Value]) -> Result<PathBuf> {
        let path = self.folder.join(format!("{name}.jsonl"));
        fs::write(
            &path,
            String::from_iter(rows.iter().map(|row| row.to_string() + "\n")),
        )?;
        Ok(path)
    }
}

fn label(row: &Value) -> Option<&str> {
    ["id", "label", "answer"]
        .iter()
        .find_map(|field| row[field].as_str())
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let headings = "Set | Teacher | That fifth, with its questions | That fifth, without | The rest, before | The rest, after";
    table::start("Answers with no question, accuracy %", headings);
    for (set, size) in ANSWER_SETS.into_iter().filter(|own| bench.includes(own.0)) {
        for (is_taught, teacher) in TEACHERS {
            let seeds =
                bench.each_seed(|seed| without_questions(bench, (set, size), teacher, seed))?;
            let column = |i| table::percent(&Vec::from_iter(seeds.iter().map(|own| own[i])));
            table::row(
                set,
                &[is_taught.into(), column(0), column(1), column(2), column(3)],
            );
        }
    }
    if bench.includes(MANUAL) {
        table::start(
            "A manual that does not answer, %",
            &format!("Set | Teacher | {}", lobby::HEADINGS),
        );
        for (is_taught, teacher) in TEACHERS {
            let seeds = bench.each_seed(|seed| without_passages(bench, teacher, seed))?;
            table::row(MANUAL, &[is_taught.into(), lobby::figures(&seeds)?]);
        }
    }
    Ok(())
}

/// The accuracy on the fifth with its questions and without, and then the same on the rest.
fn without_questions(
    bench: &Bench,
    (set, size): (&str, &str),
    teacher: &str,
    seed: u32,
) -> Result<[f64; 4]> {
    let fifth = Fifth::new(set, &bench.records(set, "train")?, seed)?;
    let (described, mut rows) = fifth.split(bench.records(set, "train")?);
    rows.extend(described.into_iter().map(|mut row| {
        row["question"] = json!("");
        row
    }));
    let (options, budget) = (
        format!("{teacher} --seed {seed}"),
        format!("--max-size {size}"),
    );
    let without = fit(bench, set, &fifth, &fifth.write("train", &rows)?)?;
    let without = bench.write(
        without,
        &options,
        fifth.folder.join(checkpoint_name(teacher)),
    )?;
    let models = [
        bench.export(&bench.fit(set, &options)?, &budget)?,
        bench.export(&without, &budget)?,
    ];
    let (own, rest) = fifth.split(bench.records(set, "test")?);
    let (own, rest) = (fifth.write("own", &own)?, fifth.write("rest", &rest)?);
    let accuracy = |model: usize, test| {
        bench
            .evaluate(models[model].clone(), test)?
            .figure("/accuracy")
    };
    Ok([
        accuracy(0, &own)?,
        accuracy(1, &own)?,
        accuracy(0, &rest)?,
        accuracy(1, &rest)?,
    ])
}

/// A model without a fifth of the passages. Their test questions are near, and clinc150's out-of-scope ones far.
fn without_passages(bench: &Bench, teacher: &str, seed: u32) -> Result<Scored> {
    let fifth = Fifth::new(MANUAL, &bench.records(MANUAL, "passages")?, seed)?;
    let kept = |split| fifth.write(split, &fifth.split(bench.records(MANUAL, split)?).1);
    let mut fit = fit(bench, MANUAL, &fifth, &kept("train")?)?;
    fit.arg("--passages").arg(kept("passages")?);
    let (near, mut test) = fifth.split(bench.records(MANUAL, "test")?);
    let mut far = bench.records::<Value>("clinc150", "test")?;
    far.retain(|row| row["answer"].is_null());
    for (kind, rows) in [("near", near), ("far", far)] {
        let declined =
            |row: Value| json!({"question": row["question"], "answer": null, "kind": kind});
        test.extend(rows.into_iter().map(declined));
    }
    let checkpoint = bench.write(
        fit,
        &format!("{teacher} --seed {seed}"),
        fifth.folder.join(checkpoint_name(teacher)),
    )?;
    bench.evaluate(
        bench.export(&checkpoint, "--max-size 768KiB")?,
        &fifth.write("test", &test)?,
    )
}

/// `fit`, with the dev questions that are not the fifth's.
fn fit(bench: &Bench, set: &str, fifth: &Fifth, questions: &Path) -> Result<Command> {
    let mut fit = bench.trainer("fit");
    fit.arg(questions);
    if let Ok(dev) = bench.records(set, "dev") {
        fit.arg("--dev")
            .arg(fifth.write("dev", &fifth.split(dev).1)?);
    }
    Ok(fit)
}

fn checkpoint_name(teacher: &str) -> &'static str {
    if teacher.is_empty() {
        "plain.ckpt"
    } else {
        "taught.ckpt"
    }
}
