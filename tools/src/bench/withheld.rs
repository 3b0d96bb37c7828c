//! A manual with a fifth of its passages taken away, so that it does not answer their questions.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};

use super::steps::{self, Scored};
use super::{Bench, lobby, sets, table, teacher};

const SET: &str = "passages-who";

pub(super) fn run(bench: &Bench) -> Result<()> {
    if !bench.includes(SET) {
        return Ok(());
    }
    let headings = format!("Set | Teacher | {}", lobby::HEADINGS);
    table::start("A manual that does not answer, %", &headings);
    for (is_taught, teacher) in [("no", ""), ("yes", teacher::ENGLISH)] {
        let seeds = bench.each_seed(|seed| without_a_fifth(bench, teacher, seed))?;
        table::row(SET, &[is_taught.into(), lobby::figures(&seeds)?]);
    }
    Ok(())
}

/// A passage's id, or that of a question's passage.
fn label(row: &Value) -> Option<&str> {
    row["id"].as_str().or(row["answer"].as_str())
}

/// Each seed takes another fifth. Its test questions are near, and clinc150's out-of-scope ones far.
fn without_a_fifth(bench: &Bench, teacher: &str, seed: u32) -> Result<Scored> {
    let passages: Vec<Value> = bench.records(SET, "passages")?;
    let labels = BTreeSet::from_iter(passages.iter().filter_map(label));
    let fifth = BTreeSet::from_iter(labels.into_iter().skip(seed as usize % 5).step_by(5));
    let is_withheld = |row: &Value| label(row).is_some_and(|label| fifth.contains(label));
    let split = |name| -> Result<(Vec<Value>, Vec<Value>)> {
        Ok(bench.records(SET, name)?.into_iter().partition(is_withheld))
    };
    let name = format!("fifth {teacher}");
    let folder = steps::folder(SET, &format!("{name} {seed}"))?;
    let kept = |name| sets::write_rows(folder.join(format!("{name}.jsonl")), &split(name)?.1);

    let mut fit = bench.trainer("fit");
    fit.arg(kept("train")?).args(teacher.split_whitespace());
    fit.arg("--dev").arg(kept("dev")?);
    fit.arg("--passages").arg(kept("passages")?);
    let model = bench.export(&bench.fit_as(SET, fit, &name, seed)?, "--max-size 768KiB")?;

    let (near, mut test) = split("test")?;
    let mut far = bench.records::<Value>("clinc150", "test")?;
    far.retain(|row| row["answer"].is_null());
    for (kind, rows) in [("near", near), ("far", far)] {
        let declined =
            |row: Value| json!({"question": row["question"], "answer": null, "kind": kind});
        test.extend(rows.into_iter().map(declined));
    }
    bench.evaluate(model, &sets::write_rows(folder.join("test.jsonl"), &test)?)
}
