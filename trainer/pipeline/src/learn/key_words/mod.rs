//! The key words of each answer. They score nothing: core asks them whether to believe the scores.

mod counts;
mod sections;

use std::collections::HashMap;

use hcnn::format::Precision;

pub(super) use counts::KeyCounts;

use super::Checkpoint;
use super::scorer::{Cut, Learner, Need, Outline, Scorer, Settings, Source};
use crate::blob::Sections;
use crate::content::Kind;
use crate::{Observer, Progress, Result};

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn: |_| Ok(None),
    open: |checkpoint, choices| {
        if !checkpoint.has_key_words() || choices.only == Some(Source::Network) {
            return Ok(None);
        }
        let whole = KeyCounts::new(checkpoint, checkpoint.whole());
        let cuts = MOST_KEYS.map(|rows| {
            let mut written = Sections::default();
            sections::add(&mut written, &whole, rows);
            Cut {
                precision: Precision::Int8,
                rows,
                bytes: written.0.len(),
                is_whole: true,
            }
        });
        let by_fold = HashMap::from([(checkpoint.whole(), whole)]);
        Ok(Some(Box::new(KeyWords {
            checkpoint,
            cuts,
            by_fold,
        })))
    },
};

/// The sizes to choose from, by the keys that an answer keeps.
const MOST_KEYS: [usize; 9] = [96, 64, 44, 30, 20, 13, 8, 4, 2];

struct KeyWords<'c> {
    checkpoint: &'c Checkpoint,
    /// Largest first.
    cuts: [Cut; MOST_KEYS.len()],
    by_fold: HashMap<usize, KeyCounts>,
}

impl Scorer for KeyWords<'_> {
    fn outline(&self) -> Outline {
        Outline {
            name: "key words",
            need: Need::Required,
            share: 16,
            instructions: 0,
            least: self.cuts[MOST_KEYS.len() - 1].bytes,
            signals: Vec::new(),
        }
    }

    fn cuts(&self, bytes: Option<usize>) -> Vec<Cut> {
        Vec::from_iter(
            self.cuts
                .into_iter()
                .find(|cut| bytes.is_none_or(|bytes| cut.bytes <= bytes)),
        )
    }

    fn prepare(&mut self, fold: usize, _: &[Cut], observer: &dyn Observer) -> Result<()> {
        let progress = Progress::new(observer, "counting key words", 1);
        progress.advance(0)?;
        self.by_fold
            .entry(fold)
            .or_insert_with(|| KeyCounts::new(self.checkpoint, fold));
        Ok(())
    }

    fn write(&self, fold: usize, cut: Cut, _: &Settings, sections: &mut Sections) {
        sections::add(sections, &self.by_fold[&fold], cut.rows);
    }
}
