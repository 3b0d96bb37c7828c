//! The key words of each answer. They score nothing: core asks them whether to believe the scores.

mod counts;
mod sections;

use std::collections::HashMap;

use hcnn::format::Precision;

pub(super) use counts::KeyCounts;

use super::Checkpoint;
use super::scorer::{Learner, Need, Scorer, ScorerInfo, Settings, SizeVariant, Source};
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
        let variants = MOST_KEYS.map(|rows| {
            let mut written = Sections::default();
            sections::add(&mut written, &whole, rows);
            SizeVariant::whole(Precision::Int8, rows, written.0.len())
        });
        let by_fold = HashMap::from([(checkpoint.whole(), whole)]);
        Ok(Some(Box::new(KeyWords {
            checkpoint,
            variants,
            by_fold,
        })))
    },
};

/// The sizes to choose from, by the keys that an answer keeps.
const MOST_KEYS: [usize; 9] = [96, 64, 44, 30, 20, 13, 8, 4, 2];

struct KeyWords<'c> {
    checkpoint: &'c Checkpoint,
    /// Largest first.
    variants: [SizeVariant; MOST_KEYS.len()],
    by_fold: HashMap<usize, KeyCounts>,
}

impl Scorer for KeyWords<'_> {
    fn info(&self) -> ScorerInfo {
        ScorerInfo {
            name: "key words",
            need: Need::Required,
            instructions: 0,
            least: self.variants[MOST_KEYS.len() - 1].bytes,
            signals: Vec::new(),
        }
    }

    fn usual_bytes(&self, room: usize) -> usize {
        room / 100 * 16
    }

    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        let fits = |own: &SizeVariant| bytes.is_none_or(|bytes| own.bytes <= bytes);
        Vec::from_iter(self.variants.into_iter().find(fits))
    }

    fn prepare(&mut self, fold: usize, _: &[SizeVariant], observer: &dyn Observer) -> Result<()> {
        let progress = Progress::new(observer, "counting key words", 1);
        progress.advance(0)?;
        self.by_fold
            .entry(fold)
            .or_insert_with(|| KeyCounts::new(self.checkpoint, fold));
        Ok(())
    }

    fn write(&self, fold: usize, variant: SizeVariant, _: &Settings, sections: &mut Sections) {
        sections::add(sections, &self.by_fold[&fold], variant.rows);
    }
}
