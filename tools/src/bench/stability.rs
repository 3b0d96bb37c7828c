//! How many replies change after an edit that should change none.

use anyhow::Result;

use super::sets::{self, Row};
use super::{Bench, steps, table};
use crate::line_mode::Answer;

const SET: &str = "banking77-5shot";

/// Questions on other subjects, with new answers that sort among the set's at different places.
const UNRELATED: [(&str, &str); 4] = [
    ("Are dogs allowed inside?", "Animals"),
    ("Where can I park my bicycle?", "bicycles"),
    ("Do you serve vegetarian food at lunch?", "menu"),
    ("What will the weather be like tomorrow?", "weather"),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let train = bench.rows(SET, "train")?;
    let test = bench.rows(SET, "test")?.into_iter();
    let questions: Vec<_> = test.map(|row| row.question).collect();
    let measure = |name: &str, rows: &[Row]| -> Result<(Vec<Answer>, f64)> {
        let folder = steps::folder(SET, name)?;
        let fit = bench.fit_on(SET, &sets::write_training(&folder, rows)?);
        let model = bench.export(&bench.write(fit, "", folder.join("model.ckpt"))?, "")?;
        Ok((bench.ask(&model, &questions)?, model.kib()?))
    };

    table::start(
        &format!("Stability, on {} questions of {SET}", questions.len()),
        "Edit | Replies changed | % | Of those, to or from declining | Blob KiB",
    );
    let (before, kib) = measure("unedited", &train)?;
    table::row("None", &[format!(" | | | {kib:.0}")]);
    let compare = |edit: &str, name: &str, rows: &[Row]| -> Result<()> {
        let (after, kib) = measure(name, rows)?;
        let pairs = before.iter().zip(&after);
        let changed = pairs.filter(|(old, new)| old.answer != new.answer);
        let declining =
            (changed.clone()).filter(|(old, new)| old.answer.is_none() || new.answer.is_none());
        let (changed, declining) = (changed.count(), declining.count());
        let percent = table::percent(&[changed as f64 / questions.len() as f64]);
        let cells = format!("{changed} | {percent} | {declining} | {kib:.0}");
        table::row(edit, &[cells]);
        Ok(())
    };
    bench.each_seed(|seed| {
        let mut rows = train.clone();
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut rows);
        compare(
            &format!("Shuffle {seed}"),
            &format!("shuffled {seed}"),
            &rows,
        )
    })?;
    for (question, answer) in UNRELATED {
        let mut rows = train.clone();
        rows.push(Row {
            question: question.into(),
            answer: Some(answer.into()),
        });
        compare(
            &format!("Append \"{question}\""),
            &format!("with {answer}"),
            &rows,
        )?;
    }
    Ok(())
}
