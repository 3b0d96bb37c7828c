//! The default recipe: how often it is right, what each part adds, and what it declines.

use anyhow::Result;

use super::{Bench, table, teacher};

/// Each set, and the sizes to export it at.
const SETS: [(&str, &[&str]); 9] = [
    ("quiz-history", &["768KiB", "256KiB"]),
    ("quiz-literature", &["768KiB"]),
    ("clinc150", &["256KiB", "64KiB"]),
    ("clinc150-5shot", &["128KiB"]),
    ("clinc150-1shot", &["128KiB"]),
    ("banking77", &["256KiB"]),
    ("curekart", &["128KiB"]),
    ("chitchat-de", &["128KiB"]),
    ("chitchat-zh", &["128KiB"]),
];

/// The sets whose student is hierarchical.
const PARAGRAPHS: [&str; 2] = ["quiz-history", "quiz-literature"];

const WITH_OUT_OF_SCOPE: [&str; 4] = ["clinc150", "clinc150-5shot", "clinc150-1shot", "curekart"];

fn budgets(bench: &Bench) -> impl Iterator<Item = (&'static str, &'static str)> {
    let sets = SETS.into_iter().filter(|(set, _)| bench.includes(set));
    sets.flat_map(|(set, sizes)| sizes.iter().map(move |&size| (set, size)))
}

pub(super) fn whole(bench: &Bench) -> Result<()> {
    table::start(
        "Accuracy",
        &format!("Set | `--max-size` | {}", table::OUTCOME),
    );
    for (set, size) in budgets(bench) {
        let seeds = bench.scores(set, "", &format!("--max-size {size}"))?;
        table::row(set, &[size.into(), table::outcome(&seeds)?]);
    }
    Ok(())
}

pub(super) fn contributions(bench: &Bench) -> Result<()> {
    let headings = "Set | Teacher | `--max-size` | Both | Network alone | Index alone";
    table::start("What each part contributes", headings);
    let plain = budgets(bench).map(|(set, size)| (set, ("no", ""), size));
    let taught = PARAGRAPHS.into_iter().filter(|set| bench.includes(set));
    let taught = taught.map(|set| (set, ("yes", teacher::ENGLISH), "512KiB"));
    for (set, (is_taught, fit), size) in plain.chain(taught) {
        let mut cells = vec![is_taught.to_owned(), size.to_owned()];
        for only in ["", "--only network", "--only index"] {
            let seeds = bench.scores(set, fit, &format!("--max-size {size} {only}"))?;
            cells.push(table::share(&seeds, "/accuracy")?);
        }
        table::row(set, &cells);
    }
    Ok(())
}

pub(super) fn declining(bench: &Bench) -> Result<()> {
    let headings = "Set | `--max-size` | AUROC | Calibration error | Answered correctly % | \
                    In scope, declined % | Out of scope, declined % | Random keys, declined %";
    table::start("Declining", headings);
    let keys = random_keys();
    for (set, size) in budgets(bench).filter(|(set, _)| WITH_OUT_OF_SCOPE.contains(set)) {
        let seeds = bench.scores(set, "", &format!("--max-size {size}"))?;
        let mut cells = vec![size.to_owned()];
        for figure in ["/out_of_scope/auroc", "/calibration_error"] {
            cells.push(table::spread(&table::figures(&seeds, figure)?, 3));
        }
        for figure in ["/answered_correctly", "/declined", "/out_of_scope/declined"] {
            cells.push(table::share(&seeds, figure)?);
        }
        let mut declined = Vec::new();
        for seed in &seeds {
            let replies = bench.ask(&seed.model, &keys)?;
            let count = replies
                .iter()
                .filter(|reply| reply.answer.is_none())
                .count();
            declined.push(count as f64 / keys.len() as f64);
        }
        cells.push(table::percent(&declined));
        table::row(set, &cells);
    }
    Ok(())
}

/// A thousand lines of one to four runs of three to ten letters.
fn random_keys() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let line = |_| {
        let runs = (0..random.u32(1..=4)).map(|_| {
            (0..random.u32(3..=10))
                .map(|_| random.lowercase())
                .collect()
        });
        runs.collect::<Vec<String>>().join(" ")
    };
    (0..1000).map(line).collect()
}
