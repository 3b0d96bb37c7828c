//! Accuracy with a teacher, beside the same budget without one.

use anyhow::Result;

use super::{Bench, steps, table};

pub(super) const ENGLISH: &str = "--teacher sentence-transformers/all-MiniLM-L6-v2";
pub(super) const MULTILINGUAL: &str =
    "--teacher sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

pub(super) fn run(bench: &Bench) -> Result<()> {
    table::start(
        "With a teacher",
        "Set | The base alone % | With a teacher %",
    );
    let sets = ["clinc150-1shot", "clinc150-5shot", "banking77-5shot"];
    for set in sets.into_iter().filter(|set| bench.includes(set)) {
        let accuracy =
            |fit| table::share(&bench.scores(set, fit, "--max-size 384KiB")?, "/accuracy");
        table::row(set, &[accuracy("")?, accuracy(ENGLISH)?]);
    }
    first_fit(bench)
}

/// With an empty cache, so that the teacher is downloaded and reads every text.
fn first_fit(bench: &Bench) -> Result<()> {
    let set = "clinc150";
    if !bench.includes(set) {
        return Ok(());
    }
    table::start("A first fit", "Set | CPU s");
    let mut fit = bench.fit_on(set, &bench.file(set, "train")?);
    fit.args(ENGLISH.split(' '));
    let cache = tempfile::tempdir_in(steps::folder(set, "")?)?;
    fit.env("HCNN_CACHE_DIR", cache.path());
    let seconds = bench.fit_as(set, fit, "first", 1)?.usage.cpu_seconds;
    table::row(set, &[format!("{seconds:.0}")]);
    Ok(())
}
