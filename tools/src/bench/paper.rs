//! The paper's experiments: its Tables IV and V, and Figure 2.

use anyhow::Result;

use super::steps::{self, Scored, printed};
use super::{Bench, python, table};
use crate::cmd;
use crate::programs::release_binary;

const MODELS: [(&str, &str, &str); 4] = [
    ("CNN-2, int8", "cnn-2", "int8"),
    ("HCNN, int8", "hcnn", "int8"),
    ("HCNN-E, int8", "hcnn-e", "int8"),
    ("HCNN-E, f32", "hcnn-e", "f32"),
];

/// Those that `baselines.py` runs on a parser's words.
const PARSED_BASELINES: [&str; 4] = ["BoW-DT-LR", "BTW-LR", "DT-RNN", "CNN-1"];

fn sets(bench: &Bench) -> Vec<&'static str> {
    let sets = ["quiz-history", "quiz-literature"].into_iter();
    sets.filter(|set| bench.includes(set)).collect()
}

fn scores(bench: &Bench, set: &str, architecture: &str, weights: &str) -> Result<Vec<Scored>> {
    let fit = format!("--recipe paper --architecture {architecture}");
    bench.scores(set, &fit, &format!("--weights {weights}"))
}

pub(super) fn models(bench: &Bench) -> Result<()> {
    let baselines = release_binary("probes", "baselines")?;
    table::start(
        "The paper's models",
        &format!("Set | Model | {}", table::OUTCOME),
    );
    for set in sets(bench) {
        let (data, folder) = (bench.data_dir.join(set), steps::folder(set, "baselines")?);
        let pairs = bench.each_seed(|seed| {
            let seed = seed.to_string();
            let made = bench.step(&cmd!("{baselines} {data} {seed}"), folder.join(seed))?;
            Ok(serde_json::from_str::<[f64; 2]>(&printed(&made)?)?)
        })?;
        for (position, name) in ["BoW-LR", "Average-Embedding-LR"].into_iter().enumerate() {
            let shares: Vec<_> = pairs.iter().map(|pair| pair[position]).collect();
            baseline_row(set, name, &shares);
        }
        for name in PARSED_BASELINES {
            let shares = bench.each_seed(|seed| {
                let mut command = python::script("baselines.py")?;
                command
                    .arg(name)
                    .arg(&data)
                    .arg(seed.to_string())
                    .arg(&folder);
                let made = bench.step(&command, folder.join(format!("{name}-{seed}")))?;
                Ok(printed(&made)?.trim().parse()?)
            })?;
            baseline_row(set, name, &shares);
        }
        for (name, architecture, weights) in MODELS {
            let seeds = scores(bench, set, architecture, weights)?;
            table::row(set, &[name.into(), table::outcome(&seeds)?]);
        }
    }
    Ok(())
}

fn baseline_row(set: &str, name: &str, shares: &[f64]) {
    let mut cells = vec![name.to_owned(), table::percent(shares)];
    cells.resize(1 + table::OUTCOME.split('|').count(), String::new());
    table::row(set, &cells);
}

pub(super) fn window(bench: &Bench) -> Result<()> {
    table::start("The word window", "Set | Words | Accuracy %");
    for set in sets(bench) {
        for window in 2..=8 {
            let seeds = scores(
                bench,
                set,
                &format!("hcnn-e --word-window {window}"),
                "int8",
            )?;
            table::row(
                set,
                &[window.to_string(), table::share(&seeds, "/accuracy")?],
            );
        }
    }
    Ok(())
}
