//! What visitors get from a thin sheet: a right answer, a right choice, or a wrong answer.

use anyhow::Result;

use super::steps::Scored;
use super::teacher::ENGLISH;
use super::{Bench, table};

const BUDGET: &str = "--max-size 256KiB";

/// Each set, and whether it has a teacher and suggestions.
const ROWS: [(&str, bool, bool); 11] = [
    ("faq-stack", false, false),
    ("faq-stack", true, false),
    ("faq-covid", false, false),
    ("faq-covid", true, false),
    ("clinc150-1shot", false, false),
    ("clinc150-1shot", true, false),
    ("clinc150", false, false),
    ("faq-stack", false, true),
    ("faq-stack", true, true),
    ("faq-covid", false, true),
    ("faq-covid", true, true),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    table::start(
        "In a lobby, %",
        &format!("Set | Teacher | Suggestions | {HEADINGS}"),
    );
    for (set, is_taught, is_suggested) in ROWS.into_iter().filter(|row| bench.includes(row.0)) {
        let seeds = bench.each_seed(|seed| {
            let mut fit = bench.fit_on(set, &bench.file(set, "train")?);
            if is_taught {
                fit.args(ENGLISH.split(' '));
            }
            if is_suggested {
                fit.arg("--suggested").arg(bench.file(set, "suggested")?);
            }
            let name = format!("taught {is_taught} suggested {is_suggested}");
            bench.score(set, &bench.fit_as(set, fit, &name, seed)?, BUDGET)
        })?;
        let yes = |is: bool| if is { "yes" } else { "no" }.to_owned();
        table::row(set, &[yes(is_taught), yes(is_suggested), figures(&seeds)?]);
    }
    Ok(())
}

/// The headings for [`figures`].
pub(super) const HEADINGS: &str =
    "Accuracy | Right | Served | Wrong | Near answered | Far answered | Far offered";

pub(super) fn figures(seeds: &[Scored]) -> Result<String> {
    let mut cells = Vec::new();
    for figure in [
        "accuracy",
        "answered_correctly",
        "served",
        "answered_wrongly",
    ] {
        cells.push(table::share(seeds, &format!("/{figure}"))?);
    }
    let outside = |figure: &str| table::share(seeds, &format!("/out_of_scope/{figure}"));
    cells.push(outside("near/answered").unwrap_or_default());
    for figure in ["answered", "offered"] {
        // A set that names no kinds has only far questions.
        cells.push(outside(&format!("far/{figure}")).or_else(|_| outside(figure))?);
    }
    Ok(cells.join(" | "))
}
