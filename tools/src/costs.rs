//! Fails when code size, instruction counts or stack use grow. Unlike times, they are repeatable.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::firmware::Board;
use crate::image::Image;
use crate::line_mode::Kiosk;
use crate::process::root;
use crate::trainer::{self, SAMPLE_QUESTIONS};
use crate::{no_panic, targets};

const BASELINE: &str = "tools/costs.json";
/// Leaves room for another release of the compiler.
const TOLERANCE_PERCENT: u64 = 5;
/// What the project promises, whatever the baseline says.
const LIMITS: [(&str, u64); 5] = [
    ("instructions a question, stm32f405", 1_000_000),
    ("instructions a question, mps2-an505", 400_000),
    ("lean engine bytes, Cortex-M4", 26 * 1024),
    ("lean engine bytes, Cortex-M0", 26 * 1024),
    ("instructions to load 100 bytes, microbit", 800),
];

/// The lean ones have what a sheet in Latin letters needs.
const ENGINES: [(&str, Option<&str>); 3] = [
    ("engine", None),
    ("lean engine", Some("index,key-words")),
    (
        "lean network engine",
        Some("index,key-words,f32,sentence-convolution,pairwise"),
    ),
];

type Costs = BTreeMap<String, u64>;

/// Measures the starter model and compares it with the baseline, or makes it the baseline.
pub fn check(trainer: &Path, update: bool) -> Result<()> {
    let work = tempfile::tempdir()?;
    let usual = trainer::starter_model(trainer, work.path())?;
    let costs = measure(&usual, &trainer::small_model(trainer, work.path())?)?;
    let listing = serde_json::to_string_pretty(&costs)? + "\n";
    print!("{listing}");
    for (name, limit) in LIMITS {
        ensure!(costs[name] <= limit, "{name} is over its limit of {limit}");
    }
    let path = root().join(BASELINE);
    if update {
        return Ok(fs::write(path, listing)?);
    }
    let grown = regressions(&serde_json::from_slice(&fs::read(path)?)?, &costs);
    ensure!(
        grown.is_empty(),
        "{}\nIf that is intended, run `cargo xtask costs --update` and commit {BASELINE}.",
        grown.join("\n")
    );
    Ok(())
}

fn measure(usual: &Path, small: &Path) -> Result<Costs> {
    let mut costs = Costs::new();
    for (core, target) in [
        ("Cortex-M4", targets::CORTEX_M4F),
        ("Cortex-M0", targets::CORTEX_M0),
    ] {
        for (name, parts) in ENGINES {
            let engine = Image::read(&no_panic::link_engine(target, parts)?)?;
            costs.insert(format!("{name} bytes, {core}"), engine.flash_bytes()?);
        }
    }
    for board in Board::EMULATED {
        // The usual model is in f32, and the small one in fixed point.
        let model = if board == Board::Stm32f405 {
            usual
        } else {
            small
        };
        let firmware = board.build()?;
        let mut kiosk = Kiosk::start(board, &firmware, model)?;
        let (mut instructions, mut stack_bytes) = (0, 0);
        for question in SAMPLE_QUESTIONS {
            let reply = kiosk.ask(question.as_bytes())?;
            instructions += reply.cost.instructions;
            stack_bytes = reply.cost.stack_bytes.max(stack_bytes);
        }
        let load = kiosk.load()?;
        for (name, cost) in [
            ("firmware bytes", Image::read(&firmware)?.flash_bytes()?),
            (
                "instructions a question",
                instructions / SAMPLE_QUESTIONS.len() as u64,
            ),
            ("stack bytes to answer", stack_bytes),
            ("stack bytes to load", load.stack_bytes),
            (
                "instructions to load 100 bytes",
                100 * load.instructions / fs::metadata(model)?.len(),
            ),
        ] {
            costs.insert(format!("{name}, {}", board.name()), cost);
        }
    }
    Ok(costs)
}

fn regressions(baseline: &Costs, costs: &Costs) -> Vec<String> {
    let grown = costs.iter().filter_map(|(name, &now)| {
        let before = baseline.get(name).copied().unwrap_or(0);
        let allowed = before + before * TOLERANCE_PERCENT / 100;
        (now > allowed).then(|| format!("{name} grew from {before} to {now}"))
    });
    grown.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_past_the_tolerance_is_a_regression() {
        let costs = |value| Costs::from([("code".to_owned(), value)]);
        assert!(regressions(&costs(1000), &costs(1050)).is_empty());
        assert_eq!(
            regressions(&costs(1000), &costs(1051)),
            ["code grew from 1000 to 1051"]
        );
        assert_eq!(regressions(&Costs::new(), &costs(1)).len(), 1);
    }
}
