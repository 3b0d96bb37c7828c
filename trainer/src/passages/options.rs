//! Which options of `fit` and `export` mean something for passages.

use anyhow::{Result, bail, ensure};
use hcnn::passages::MAX_BEST_SENTENCES;

use crate::export::ExportOptions;
use crate::fit::{FitOptions, Recipe};

const USED: [&str; 12] = [
    "recipe",
    "seed",
    "teacher",
    "vectors",
    "dimensions",
    "min-count",
    "epochs",
    "batch",
    "optimiser",
    "learning-rate",
    "best-sentences",
    "negatives",
];

impl FitOptions {
    /// Refuses an option that a passage model would ignore or cannot follow.
    pub(crate) fn check_for_passages(&self) -> Result<()> {
        self.check()?;
        let given = serde_json::to_value(self)?;
        let mut given = given.as_object().into_iter().flatten();
        let is_set = |value: &serde_json::Value| !value.is_null() && *value != false;
        if let Some((name, _)) =
            given.find(|(name, value)| is_set(value) && !USED.contains(&name.as_str()))
        {
            bail!("--{name} does not apply to passages; leave it out");
        }
        let least = usize::from(self.recipe == Some(Recipe::Paper));
        ensure!(
            self.best_sentences
                .is_none_or(|count| (least..=MAX_BEST_SENTENCES).contains(&count.into())),
            "--best-sentences must be {least} to {MAX_BEST_SENTENCES}"
        );
        Ok(())
    }

    /// The options that were given and that only the recursive network follows.
    pub(super) fn for_recursive_network(&self) -> Vec<&'static str> {
        let options = [
            ("--dimensions", self.dimensions.is_some()),
            ("--min-count", self.min_count.is_some()),
            ("--epochs", self.epochs.is_some()),
            ("--batch", self.batch.is_some()),
            ("--optimiser", self.optimiser.is_some()),
            ("--learning-rate", self.learning_rate.is_some()),
            ("--negatives", self.negatives.is_some()),
        ];
        options
            .into_iter()
            .filter_map(|(name, is_given)| is_given.then_some(name))
            .collect()
    }

    /// Refuses an option that only a passage model follows.
    pub(crate) fn check_for_answers(&self) -> Result<()> {
        self.check()?;
        ensure!(
            self.best_sentences.is_none() && self.negatives.is_none(),
            "--best-sentences and --negatives need --passages"
        );
        Ok(())
    }
}

impl ExportOptions {
    /// Refuses an option that a passage model cannot follow.
    pub(crate) fn check_for_passages(&self) -> Result<()> {
        self.check()?;
        ensure!(
            !self.labels_only,
            "a passage model reads its passages' text to rank them; leave out --labels-only"
        );
        ensure!(
            self.only.is_none(),
            "leave out --only; for passages, `trainer eval` shows BM25 alone"
        );
        Ok(())
    }
}
