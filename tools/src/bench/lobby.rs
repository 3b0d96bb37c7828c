//! What visitors get from a few-shot sheet: a right answer, a right choice, or a wrong answer.

use anyhow::Result;

use super::steps::Scored;
use super::teacher::{ENGLISH, MULTILINGUAL};
use super::{Bench, table};

/// The lobbies and real FAQs, which have one question an answer.
pub(super) const SHEETS: [&str; 7] = [
    "kiosk-townhall",
    "kiosk-campus",
    "faq-stack",
    "faq-covid",
    "faq-vira",
    "faq-water-it",
    "faq-city-ja",
];

/// After those: each set, its teacher, whether it has suggestions, and its `--max-size`.
const ROWS: [(&str, &str, bool, &str); 10] = [
    ("kiosk-townhall", "", false, "128KiB"),
    ("kiosk-townhall", "", false, "96KiB"),
    ("clinc150-1shot", "", false, ""),
    ("clinc150-5shot", "", false, ""),
    ("faq-stack", "", true, ""),
    ("faq-covid", "", true, ""),
    ("faq-stack", ENGLISH, false, ""),
    ("faq-covid", ENGLISH, false, ""),
    ("faq-water-it", MULTILINGUAL, false, ""),
    ("faq-city-ja", MULTILINGUAL, false, ""),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let headings = format!("Set | Teacher | Suggestions | `--max-size` | {HEADINGS}");
    table::start("In a lobby, %", &headings);
    let rows = SHEETS
        .map(|set| (set, "", false, ""))
        .into_iter()
        .chain(ROWS);
    for (set, teacher, is_suggested, size) in rows.filter(|row| bench.includes(row.0)) {
        let is_taught = !teacher.is_empty();
        let budget = match size {
            "" => String::new(),
            size => format!("--max-size {size}"),
        };
        let seeds = bench.each_seed(|seed| {
            let (mut fit, folder) = (bench.trainer("fit"), bench.data_dir.join(set));
            match folder.join("directory.csv") {
                table if table.exists() => (fit.arg(folder.join("questions.csv")))
                    .arg("--table")
                    .arg(table),
                _ => fit.arg(bench.file(set, "train")?),
            };
            fit.args(teacher.split_whitespace());
            if is_suggested {
                fit.arg("--suggested").arg(bench.file(set, "suggested")?);
            }
            let name = format!("taught {is_taught} suggested {is_suggested}");
            bench.score(set, &bench.fit_as(set, fit, &name, seed)?, &budget)
        })?;
        let yes = |is: bool| if is { "yes" } else { "no" }.to_owned();
        let cells = [yes(is_taught), yes(is_suggested), size.into()];
        table::row(set, &[cells.join(" | "), figures(&seeds)?]);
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
        let far = outside(&format!("far/{figure}")).or_else(|_| outside(figure));
        cells.push(far.unwrap_or_default());
    }
    Ok(cells.join(" | "))
}
