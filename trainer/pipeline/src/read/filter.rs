//! Chooses questions by their fold or category.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::{Split, tidy};
use crate::message::{listed, quoted};

/// The split that a fold's name stands for. QANTA has a guesser's and a buzzer's fold of each.
pub(super) fn split_named(fold: &str) -> Option<Split> {
    match fold
        .to_lowercase()
        .trim_start_matches("guess")
        .trim_start_matches("buzz")
    {
        "train" | "training" => Some(Split::Train),
        "dev" | "devtest" | "development" | "val" | "valid" | "validation" => Some(Split::Dev),
        "test" | "testing" => Some(Split::Test),
        _ => None,
    }
}

/// `--fold` or `--category`.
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
            seen: BTreeSet::new(),
            matched: false,
            file_lacks_it: false,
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
        let is_same_split = match self.wanted {
            // Only the plain names stand for a whole split: `guessdev` is not `buzzdev`.
            Some(name @ ("train" | "dev" | "val" | "test")) => {
                fold.and_then(split_named) == split_named(name)
            }
            _ => false,
        };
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
        let unknown: Vec<_> = unknown.map(|fold| quoted(fold)).collect();
        (!self.is_set() && !unknown.is_empty()).then(|| {
            format!(
                "folds other than train, dev and test are always read ({}): choose one with --fold",
                listed(&unknown)
            )
        })
    }

    pub(super) fn check_matched(&self) -> Result<()> {
        if let Some(wanted) = self
            .wanted
            .filter(|_| !self.matched && !self.seen.is_empty())
        {
            let seen: Vec<_> = self.seen.iter().map(|value| quoted(value)).collect();
            bail!(
                "--{} {} matches nothing: choose from {}",
                self.option,
                quoted(wanted),
                listed(&seen)
            );
        }
        Ok(())
    }
}
