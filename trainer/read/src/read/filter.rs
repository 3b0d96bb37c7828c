//! Chooses questions by their fold or category.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::{Split, tidy};
use crate::message::{listed, quoted};

/// The split that a fold's name stands for. QANTA has a guesser's and a buzzer's fold of each.
pub(super) fn split_named(fold: &str) -> Option<Split> {
    let fold = fold.to_lowercase();
    match fold.trim_start_matches("guess").trim_start_matches("buzz") {
        "train" | "training" => Some(Split::Train),
        "dev" | "devtest" | "development" | "val" | "valid" | "validation" => Some(Split::Dev),
        "test" | "testing" => Some(Split::Test),
        _ => None,
    }
}

/// `--fold` or `--category`.
#[derive(Default)]
pub(super) struct Filter<'a> {
    option: &'static str,
    wanted: Option<&'a str>,
    seen: BTreeSet<String>,
    matched: bool,
    file_lacks_it: bool,
}

impl<'a> Filter<'a> {
    pub(super) fn new(option: &'static str, wanted: Option<&'a str>) -> Self {
        Self {
            option,
            wanted,
            ..Self::default()
        }
    }

    pub(super) fn admits(&mut self, value: Option<&str>) -> bool {
        self.seen
            .extend(value.filter(|value| !value.is_empty()).map(str::to_owned));
        let Some(wanted) = self.wanted else {
            return true;
        };
        let Some(value) = value else {
            self.file_lacks_it = true;
            return true;
        };
        let matches = tidy::column_key(value) == tidy::column_key(wanted);
        self.matched |= matches;
        matches
    }

    /// Like [`Self::admits`], but `train`, `dev` and `test` stand for every fold of their split.
    pub(super) fn admits_fold(&mut self, fold: Option<&str>) -> bool {
        // Only the plain names stand for a whole split: `guessdev` is not `buzzdev`.
        let is_same_split = matches!(self.wanted, Some("train" | "dev" | "val" | "test"))
            && fold.and_then(split_named) == self.wanted.and_then(split_named);
        self.matched |= is_same_split;
        is_same_split || self.admits(fold)
    }

    pub(super) fn is_set(&self) -> bool {
        self.wanted.is_some()
    }

    /// A note for the user, if the file that has just ended had questions with no such value.
    pub(super) fn end_file(&mut self, name: &str) -> Option<String> {
        let option = self.option;
        std::mem::take(&mut self.file_lacks_it)
            .then(|| format!("{name}: --{option} does not apply to questions with no {option}"))
    }

    /// A note for the user, if folds were read that belong to no split.
    pub(super) fn unknown_folds(&self) -> Option<String> {
        let unknown = self.seen.iter().filter(|fold| split_named(fold).is_none());
        let unknown = listed(unknown.map(quoted));
        (!self.is_set() && !unknown.is_empty()).then(|| {
  format!("folds other than train, dev and test are always read ({unknown}): choose one with --fold")
})
    }

    pub(super) fn check_matched(&self) -> Result<()> {
        let (option, wanted) = (self.option, quoted(self.wanted.unwrap_or_default()));
        ensure!(
            !self.is_set() || self.matched || self.seen.is_empty(),
            "--{option} {wanted} matches nothing: choose from {}",
            listed(self.seen.iter().map(quoted))
        );
        Ok(())
    }
}
