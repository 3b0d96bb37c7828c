//! Passage models beside BM25 alone, and the remedies that their paper proposes.

use anyhow::Result;

use super::steps::{self, Scored};
use super::{Bench, boards, python, sets, table, teacher};
use crate::cmd;
use crate::firmware::Board;
use crate::programs::release_binary;

const WHO: &str = "passages-who";
const YAHOO: &str = "passages-yahoo";
const WHO_BUDGET: &str = "--max-size 768KiB";
const NETWORK: &str = "--best-sentences 2";
const PAPER: &str = "--recipe paper";

/// The training questions of the row with less data.
const FEW_QUESTIONS: usize = 2000;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let headings =
        "Set | Ranked by | Recall@15 | P@1 | MRR | P@1 found | MRR found | Blob KiB | CPU s";
    table::start("Passages", headings);
    let costed = bench.includes(WHO).then(|| who(bench)).transpose()?;
    if bench.includes(YAHOO) {
        yahoo(bench)?;
    }
    if let Some([asked, taught, with_network]) = costed {
        table::start("Passages on the emulated boards", boards::HEADINGS);
        for (board, seeds) in [
            (Board::Stm32f405, &asked),
            (Board::Stm32f405, &taught),
            (Board::Stm32f405, &with_network),
            (Board::Hifive1, &asked),
            (Board::Hifive1, &taught),
        ] {
            boards::measure(bench, board, WHO, WHO, &seeds[0].model)?;
        }
    }
    Ok(())
}

/// Returns the models fitted to questions: the default, with a teacher, and with the network too.
fn who(bench: &Bench) -> Result<[Vec<Scored>; 3]> {
    let alone = bench.each_seed(|seed| {
        let mut fit = bench.trainer("fit");
        fit.arg("--passages").arg(bench.file(WHO, "passages")?);
        bench.score(WHO, &bench.fit_as(WHO, fit, "alone", seed)?, WHO_BUDGET)
    })?;
    row(WHO, "BM25 alone, no questions", "bm25", &alone)?;
    row(WHO, "Default, no questions", "model", &alone)?;
    let asked = bench.scores(WHO, "", WHO_BUDGET)?;
    row(WHO, "BM25 alone, questions as headings", "bm25", &asked)?;
    row(WHO, "Default, questions", "model", &asked)?;
    let taught = bench.scores(WHO, teacher::ENGLISH, WHO_BUDGET)?;
    row(WHO, "Default, questions and teacher", "model", &taught)?;
    let with_network = bench.scores(WHO, &format!("{} {NETWORK}", teacher::ENGLISH), WHO_BUDGET)?;
    let name = format!("The same, `{NETWORK}`");
    row(WHO, &name, "model", &with_network)?;
    Ok([asked, taught, with_network])
}

fn yahoo(bench: &Bench) -> Result<()> {
    let usual = bench.scores(YAHOO, "", "")?;
    row(YAHOO, "Chance", "chance", &usual)?;
    row(YAHOO, "BM25 alone", "bm25", &usual)?;
    row(YAHOO, "Default", "model", &usual)?;
    for (before, options) in [("Default, ", NETWORK), ("", PAPER)] {
        let seeds = bench.scores(YAHOO, options, "")?;
        row(YAHOO, &format!("{before}`{options}`"), "model", &seeds)?;
    }
    Ok(())
}

/// `ranker` is `model`, `bm25` or `chance`, as `eval --json` names them.
fn row(set: &str, name: &str, ranker: &str, seeds: &[Scored]) -> Result<()> {
    let mut cells = vec![name.to_owned(), table::share(seeds, "/passages/recall")?];
    for among in ["", "_found"] {
        cells.push(table::share(
            seeds,
            &format!("/passages/{ranker}/p_at_1{among}"),
        )?);
        let ranks = table::figures(seeds, &format!("/passages/{ranker}/mrr{among}"))?;
        cells.push(table::spread(&ranks, 3));
    }
    let model = &seeds[0].model;
    cells.push(match ranker {
        "model" => format!("{:.0} | {:.0}", model.kib()?, model.usage.cpu_seconds),
        _ => " | ".into(),
    });
    table::row(set, &cells);
    Ok(())
}

/// `--recipe paper` on the host, as core cannot follow a parser's trees.
pub(super) fn trees(bench: &Bench) -> Result<()> {
    let probe = release_binary("probes", "trees")?;
    table::start("Trees, P@1 found", "Set | Core's pairing | A parser's");
    for set in [WHO, YAHOO].into_iter().filter(|set| bench.includes(set)) {
        let (data, folder) = (bench.data_dir.join(set), steps::folder(set, "trees")?);
        let mut parse = python::script("parse_trees.py")?;
        for split in ["passages", "train", "test"] {
            parse.arg(bench.file(set, split)?);
        }
        let parses = steps::beside(&bench.step(&parse, folder.join("parses"))?.path, "out");
        let cells = [("paired", None), ("parsed", Some(&parses))].map(|(name, parses)| {
            let shares = bench.each_seed(|seed| {
                let seed = seed.to_string();
                let command = cmd!("{probe} {data} {seed} {parses...}");
                let made = bench.step(&command, folder.join(format!("{name}-{seed}")))?;
                Ok(steps::printed(&made)?.trim().parse()?)
            });
            shares.map(|shares| table::percent(&shares))
        });
        table::row(set, &cells.into_iter().collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

pub(super) fn remedies(bench: &Bench) -> Result<()> {
    if !bench.includes(YAHOO) {
        return Ok(());
    }
    table::start("The paper's remedies", "Change | P@1 found");
    let row = |change: &str, seeds: Vec<Scored>| {
        let found = table::share(&seeds, "/passages/model/p_at_1_found");
        found.map(|found| table::row(change, &[found]))
    };
    for (change, options) in [
        ("None", ""),
        ("The paper's optimiser", "--optimiser sgd"),
        ("No first-stage negatives", "--negatives random"),
        ("Pretrained words", teacher::ENGLISH),
        ("No training", "--learning-rate 1e-12 --epochs 1"),
    ] {
        let seeds = bench.scores(YAHOO, format!("{PAPER} {options}").trim(), "")?;
        row(&format!("{change}: `{options}`").replace(": ``", ""), seeds)?;
    }

    let mut rows = bench.rows(YAHOO, "train")?;
    rows.truncate(FEW_QUESTIONS);
    let questions = sets::write_rows(steps::folder(YAHOO, "")?.join("few.jsonl"), &rows)?;
    let few = bench.each_seed(|seed| {
        let mut fit = bench.fit_on(YAHOO, &questions);
        fit.args(PAPER.split(' '));
        fit.arg("--passages").arg(bench.file(YAHOO, "passages")?);
        bench.score(YAHOO, &bench.fit_as(YAHOO, fit, "few", seed)?, "")
    })?;
    row(&format!("Less data: {FEW_QUESTIONS} questions"), few)
}
