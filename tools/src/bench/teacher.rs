//! Accuracy with a teacher, beside the same budget without one.

use anyhow::Result;

use super::{Bench, table};

pub(super) const ENGLISH: &str = "--teacher sentence-transformers/all-MiniLM-L6-v2";
const MULTILINGUAL: &str = "--teacher sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const BUDGET: &str = "--max-size 384KiB";

const ROWS: [(&str, &str); 6] = [
    ("clinc150-5shot", ENGLISH),
    ("banking77-5shot", ENGLISH),
    ("clinc150", ENGLISH),
    ("banking77", ENGLISH),
    ("curekart", ENGLISH),
    ("chitchat-de", MULTILINGUAL),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    table::start(
        "With a teacher",
        &format!("Set | Without % | {}", table::outcome_headings()),
    );
    for (set, teacher) in ROWS.into_iter().filter(|(set, _)| bench.includes(set)) {
        let without = table::share(&bench.scores(set, "", BUDGET)?, "/accuracy")?;
        table::row(
            set,
            &[
                without,
                table::outcome(&bench.scores(set, teacher, BUDGET)?)?,
            ],
        );
    }
    Ok(())
}
