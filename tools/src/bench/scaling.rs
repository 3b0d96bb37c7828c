//! How the time and memory of `fit` and `export` grow with the data.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::{Result, ensure};

use super::sets::Row;
use super::{Bench, steps, table};

const SET: &str = "clinc150";
const FACTOR: usize = 10;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let train = bench.rows(SET, "train")?;
    let larger = enlarged(&train)?;
    let folder = steps::folder(SET, "larger")?;
    let lines = larger.iter().map(serde_json::to_string);
    let file = folder.join("train.jsonl");
    fs::write(&file, lines.collect::<Result<Vec<_>, _>>()?.join("\n"))?;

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

/// Distinct questions: each new one joins the start of a question to the end of another with the
/// same answer. Half get a typo, so that the vocabulary grows as real data's would.
fn enlarged(rows: &[Row]) -> Result<Vec<Row>> {
    let mut by_answer = BTreeMap::<_, Vec<Vec<&str>>>::new();
    for row in rows {
        let words = row.question.split(' ').collect();
        by_answer.entry(&row.answer).or_default().push(words);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen: HashSet<_> = rows.iter().map(|row| row.question.clone()).collect();
    let mut larger = rows.to_vec();
    for (answer, questions) in by_answer {
        let wanted = questions.len() * (FACTOR - 1);
        let spliced = (0..wanted * 100).map(|_| {
            let [start, end] = [(); 2].map(|()| &questions[random.usize(..questions.len())]);
            let start = &start[..random.usize(1..=start.len())];
            let mut text = [start, &end[random.usize(..end.len())..]]
                .concat()
                .join(" ");
            let place = random.usize(..=text.len());
            if random.bool() && text.is_char_boundary(place) {
                text.insert(place, random.lowercase());
            }
            text
        });
        let new = spliced
            .filter(|text| seen.insert(text.clone()))
            .take(wanted);
        larger.extend(new.map(|question| Row {
            question,
            answer: answer.clone(),
        }));
    }
    ensure!(
        larger.len() == rows.len() * FACTOR,
        "{SET} has too few different words to enlarge"
    );
    Ok(larger)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_new_questions_all_differ() {
        let rows = ["when do you open", "café hours"].map(|question| Row {
            question: question.into(),
            answer: Some("hours".into()),
        });
        let larger = enlarged(&rows).unwrap().into_iter().map(|row| row.question);
        assert_eq!(larger.collect::<HashSet<_>>().len(), 20);
    }
}
