//! Passage models, beside BM25 alone.

use anyhow::Result;

use super::steps::{self, Scored};
use super::{Bench, boards, table, teacher};
use crate::firmware::Board;

const WHO: &str = "passages-who";
const YAHOO: &str = "passages-yahoo";
const WHO_BUDGET: &str = "--max-size 768KiB";

const FIGURES: [&str; 5] = [
    "recall",
    "bm25/p_at_1",
    "model/p_at_1",
    "bm25/p_at_1_found",
    "model/p_at_1_found",
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let headings = "Set | Fit | Recall@15 | BM25 P@1 | P@1 | BM25 P@1 among those found | P@1 among those found";
    table::start("Passages", &format!("{headings} | {}", table::USAGE));
    if bench.includes(YAHOO) {
        row(
            YAHOO,
            "`--recipe paper`",
            &bench.scores(YAHOO, "--recipe paper", "")?,
        )?;
        row(YAHOO, "default", &bench.scores(YAHOO, "", "")?)?;
    }
    if !bench.includes(WHO) {
        return Ok(());
    }
    let alone = bench.each_seed(|seed| {
        let mut fit = bench.trainer("fit");
        fit.arg("--passages").arg(bench.file(WHO, "passages")?);
        let path = steps::folder(WHO, &format!("alone {seed}"))?.join("model.ckpt");
        bench.score(
            WHO,
            &bench.write(fit, &format!("--seed {seed}"), path)?,
            WHO_BUDGET,
        )
    })?;
    row(WHO, "no questions", &alone)?;
    row(WHO, "default", &bench.scores(WHO, "", WHO_BUDGET)?)?;
    let taught = bench.scores(WHO, teacher::ENGLISH, WHO_BUDGET)?;
    row(WHO, "with a teacher", &taught)?;
    table::start("Passages on the emulated board", boards::HEADINGS);
    boards::measure(bench, Board::Stm32f405, WHO, &taught[0].model)
}

fn row(set: &str, fit: &str, seeds: &[Scored]) -> Result<()> {
    let mut cells = vec![fit.to_owned()];
    for figure in FIGURES {
        cells.push(table::share(seeds, &format!("/passages/{figure}"))?);
    }
    cells.push(table::usage(seeds[0].model.usage));
    table::row(set, &cells);
    Ok(())
}
