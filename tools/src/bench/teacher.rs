//! Accuracy with a teacher, beside the same budget without one.

use anyhow::Result;

use super::{Bench, steps, table};

pub(super) const ENGLISH: &str = "--teacher sentence-transformers/all-MiniLM-L6-v2";
const MULTILINGUAL: &str = "--teacher sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const BUDGET: &str = "--max-size 384KiB";

const ROWS: [(&str, &str); 7] = [
    ("clinc150-1shot", ENGLISH),
    ("clinc150-5shot", ENGLISH),
    ("banking77-5shot", ENGLISH),
    ("chitchat-de", MULTILINGUAL),
    ("curekart", ENGLISH),
    ("clinc150", ENGLISH),
    ("banking77", ENGLISH),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let headings = "Set | No teacher % | Teacher % | Out of scope, declined %";
    table::start("With a teacher", &format!("{headings} | Refit, CPU s"));
    for (set, teacher) in ROWS.into_iter().filter(|(set, _)| bench.includes(set)) {
        let (without, with) = (
            bench.scores(set, "", BUDGET)?,
            bench.scores(set, teacher, BUDGET)?,
        );
        let declined = [&without, &with].map(|seeds| table::share(seeds, "/out_of_scope/declined"));
        let cells = [
            table::share(&without, "/accuracy")?,
            table::share(&with, "/accuracy")?,
            match declined {
                [Ok(without), Ok(with)] => format!("{without} → {with}"),
                _ => String::new(),
            },
            // The last seed, whose texts the first has put in the cache.
            format!("{:.0}", with[with.len() - 1].model.usage.cpu_seconds),
        ];
        table::row(set, &cells);
    }
    with_vectors(bench)?;
    first_fit(bench)
}

fn with_vectors(bench: &Bench) -> Result<()> {
    let Some(vectors) = &bench.vectors else {
        eprintln!("note: word vectors are measured only with --vectors FILE");
        return Ok(());
    };
    table::start("With word vectors", "Set | Accuracy %");
    for set in ["clinc150-5shot", "banking77-5shot"] {
        if !bench.includes(set) {
            continue;
        }
        let seeds = bench.each_seed(|seed| {
            let mut fit = bench.fit_on(set, &bench.file(set, "train")?);
            fit.arg("--vectors").arg(vectors);
            bench.score(set, &bench.fit_as(set, fit, "vectors", seed)?, BUDGET)
        })?;
        table::row(set, &[table::share(&seeds, "/accuracy")?]);
    }
    Ok(())
}

/// With an empty cache, so that the teacher is downloaded and reads every text.
fn first_fit(bench: &Bench) -> Result<()> {
    let set = "clinc150";
    if !bench.includes(set) {
        return Ok(());
    }
    table::start("A first fit", &format!("Set | {}", table::USAGE));
    let mut fit = bench.fit_on(set, &bench.file(set, "train")?);
    fit.args(ENGLISH.split(' '));
    let cache = tempfile::tempdir_in(steps::folder(set, "")?)?;
    fit.env("HCNN_CACHE_DIR", cache.path());
    table::row(
        set,
        &[table::usage(bench.fit_as(set, fit, "first", 1)?.usage)],
    );
    Ok(())
}
