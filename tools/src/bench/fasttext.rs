//! Quantised fastText, on core's words.

use std::process::Command;

use anyhow::Result;

use super::Bench;
use super::sets::write_lines;
use super::steps::{self, Made, beside};
use crate::{cmd, programs};

/// A name, the options to learn with, and the rows to keep. The first are about what fastText's own
/// search finds for clinc150 in 256 KiB.
pub(super) const SETTINGS: [(&str, &str, &str); 2] = [
    ("fastText, words", "-dim 55 -bucket 0", "0"),
    (
        "fastText, n-grams",
        "-dim 64 -wordNgrams 2 -minn 3 -maxn 5 -bucket 200000",
        "10000",
    ),
];

pub(super) fn fit(
    bench: &Bench,
    set: &str,
    (name, options, rows): (&str, &str, &str),
) -> Result<Made> {
    programs::require(&["fasttext"])?;
    let mut train = bench.rows(set, "train")?;
    // fastText reads its file in order, and the sets are sorted by answer.
    fastrand::Rng::with_seed(1).shuffle(&mut train);
    // A small set needs as many steps as a large one.
    let epochs = (750_000 / train.len()).to_string();
    let lines = (train.iter()).filter_map(|row| {
        Some(format!(
            "__label__{} {}",
            row.answer.as_ref()?,
            spaced(&row.question)
        ))
    });
    let stem = steps::folder(set, name)?.join("model");
    let train = write_lines(beside(&stem, "train"), lines)?;
    let options = options.split(' ');
    let fasttext =
        |verb| cmd!("fasttext {verb} -verbose 0 -thread 1 -input {train} -output {stem}");
    let mut learn = fasttext("supervised");
    learn.args(options).args(["-lr", "1", "-epoch", &epochs]);
    bench.step(&learn, beside(&stem, "bin"))?;
    bench.step(
        fasttext("quantize").args(["-qnorm", "-cutoff", rows]),
        beside(&stem, "ftz"),
    )
}

/// Prints a label, after `__label__`, for each line of standard input.
pub(super) fn predict(model: &Made) -> Command {
    let path = &model.path;
    cmd!("fasttext predict {path} -")
}

/// fastText splits only at spaces, so it is given core's words.
pub(super) fn spaced(question: &str) -> String {
    let mut line = String::new();
    hcnn::text::Rules::V2.tokenise(question.as_bytes(), &mut |token| {
        if let hcnn::text::Token::Word(word, ..) = token {
            line.extend(word.iter().chain(&[' ']));
        }
    });
    line
}
