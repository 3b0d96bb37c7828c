//! The index: a sparse linear classifier over words, word pairs and character n-grams.
//!
//! What it should hold depends on the bytes that it may take, so it is learnt at a ladder of sizes.
//! A blob gets the best postings of the next size up.

mod matrix;
mod names;
mod prune;
mod svm;
mod tuning;

use std::collections::HashMap;

use hcnn::format::Precision;
use hcnn::text::Features;

pub use prune::LearntIndex;

use super::Checkpoint;
use super::checkpoint::{ArrayRecord, damaged};
use super::scorer::{Learner, Need, Scorer, ScorerInfo, Settings, Signal, SizeVariant, Source};
use crate::blob::Sections;
use crate::blob::index::{Posting, encode, encoded_size};
use crate::content::Kind;
use crate::words::count_words;
use crate::{Observer, Progress, Result};

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn: |fitting| {
        let (checkpoint, observer) = (fitting.checkpoint, fitting.observer);
        if checkpoint.options.is_paper() {
            return Ok(None);
        }
        let records = (0..=checkpoint.whole()).map(|fold| learn(checkpoint, fold, observer));
        Ok(Some(("index".into(), records.collect::<Result<_>>()?)))
    },
    open: |checkpoint, choices| {
        let index = Indexes {
            checkpoint,
            features: features(checkpoint),
            learnt: HashMap::new(),
        };
        let is_wanted = choices
            .only
            .map_or(!checkpoint.options.is_paper(), |only| only == Source::Index);
        Ok(is_wanted.then(|| Box::new(index) as _))
    },
};

/// The most bytes that the section takes besides its arrays.
const OVERHEAD: usize = 28;

/// With no budget, the index is tried at each halving from about this many bytes a word of
/// training text, down to [`SMALLEST`].
const BYTES_PER_WORD: usize = 16;
const SMALLEST: usize = 8 << 10;
const LARGEST: usize = 4 << 20;

/// With this many questions an answer, 4-grams and the parts of short words say nothing that the
/// other features do not, and only take time.
const RICH: f32 = 50.0;

/// In a paragraph enough words are spelt right, and n-grams would multiply the look-ups.
pub(super) fn features(checkpoint: &Checkpoint) -> Features {
    let is_rich = checkpoint.content.questions_per_answer() >= RICH;
    let short = 1 << 3 | if is_rich { 1 << 1 } else { 1 << 4 } | 1;
    Features {
        pairs: true,
        gram_lengths: if checkpoint.content.has_short_questions() {
            short
        } else {
            0
        },
    }
}

/// Below this size, each rung of the ladder is half a halving, as every posting counts.
const TIGHT: usize = 512 << 10;

/// The top of the ladder.
fn largest(checkpoint: &Checkpoint) -> usize {
    let texts = checkpoint.examples(checkpoint.whole());
    let words: usize = texts.iter().map(|example| count_words(&example.text)).sum();
    (words * BYTES_PER_WORD)
        .next_power_of_two()
        .clamp(SMALLEST, LARGEST)
}

/// The `sizes` of a fold's ladder, largest first, and the postings under each one's name.
fn learn(checkpoint: &Checkpoint, fold: usize, observer: &dyn Observer) -> Result<ArrayRecord> {
    let examples = checkpoint.examples(fold);
    let (answers, features) = (checkpoint.outputs(), features(checkpoint));
    let rungs =
        std::iter::successors(
            Some((8 * largest(checkpoint)).min(LARGEST)),
            |&bytes| match bytes {
                _ if bytes <= SMALLEST => None,
                _ if !bytes.is_power_of_two() => Some(1 << bytes.ilog2()),
                ..=TIGHT => Some(bytes / 10 * 7),
                _ => Some(bytes / 2),
            },
        );
    let rungs = Vec::from_iter(rungs);
    let progress = Progress::new(observer, "learning the index", rungs.len());
    let mut index = LearntIndex::new(&examples, (answers, features), &progress)?;
    let penalties = match checkpoint.content.has_short_questions() {
        true => Vec::new(),
        false => names::penalties(&checkpoint.content.descriptions(), &examples, features),
    };
    let mut record = ArrayRecord::default().with_postings("penalties", &penalties);
    let mut sizes = Vec::new();
    for bytes in rungs {
        progress.advance(1)?;
        if sizes.is_empty()
            || index.size() > bytes && bytes >= encoded_size(answers, answers, answers)
        {
            index.shrink(bytes, &progress)?;
            record = record.with_postings(&bytes.to_string(), &index.postings());
            sizes.push(bytes);
        }
    }
    Ok(record.with_integers("sizes", sizes))
}

/// The postings of a ladder that fit in a section of `bytes`.
fn within(record: &ArrayRecord, bytes: usize, answers: usize) -> Option<Vec<Posting>> {
    let mut penalties = record.postings("penalties", answers)?;
    let penalty_bytes = encoded_size(penalties.len(), penalties.len(), answers);
    let has_room = !penalties.is_empty() && 4 * penalty_bytes <= bytes;
    let room = bytes - OVERHEAD - usize::from(has_room) * penalty_bytes;
    let sizes = record.integers("sizes")?;
    let size = sizes
        .iter()
        .rfind(|&&size| size >= room)
        .or(sizes.first())?;
    let mut postings = record.postings(&size.to_string(), answers)?;
    postings.truncate(prune::count_within(
        postings.iter().map(|own| own.hash),
        room,
        answers,
    ));
    // Core adds up two postings of one feature and answer like any others.
    postings.extend(penalties.drain(..).filter(|_| has_room));
    Some(postings)
}

struct Indexes<'c> {
    checkpoint: &'c Checkpoint,
    features: Features,
    /// By fold and bytes.
    learnt: HashMap<(usize, usize), Vec<Posting>>,
}

impl Scorer for Indexes<'_> {
    fn info(&self) -> ScorerInfo {
        let answers = self.checkpoint.outputs();
        let unmeasured = match (
            self.checkpoint.is_distilled() && self.checkpoint.content.has_short_questions(),
            self.checkpoint.has_key_words(),
        ) {
            (true, _) if self.checkpoint.options.is_taught() => 4.8,
            (true, _) => 9.0,
            (false, true) => 12.0,
            (false, false) => 19.0,
        };
        ScorerInfo {
            name: "index",
            need: Need::Required,
            instructions: if self.features.gram_lengths == 0 {
                900
            } else {
                1800
            },
            // With less than a posting an answer, it could not name them all.
            least: OVERHEAD + encoded_size(answers, answers, answers),
            signals: vec![Signal::of_part(Source::Index, 12.0, unmeasured)],
        }
    }

    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        let variant = |bytes| SizeVariant {
            bytes,
            ..SizeVariant::of_rows(Precision::Int8, 0)
        };
        if let Some(bytes) = bytes {
            return Vec::from_iter((bytes >= self.info().least).then(|| variant(bytes)));
        }
        let largest = largest(self.checkpoint);
        let halvings = (0..6).map(|halvings| largest >> halvings);
        halvings
            .filter(|&bytes| bytes >= SMALLEST)
            .map(variant)
            .collect()
    }

    fn prepare(
        &mut self,
        fold: usize,
        variants: &[SizeVariant],
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut sizes: Vec<usize> = variants.iter().map(|variant| variant.bytes).collect();
        sizes.retain(|&bytes| !self.learnt.contains_key(&(fold, bytes)));
        if sizes.is_empty() {
            return Ok(());
        }
        let record = self
            .checkpoint
            .record_or("index", fold, || learn(self.checkpoint, fold, observer))?;
        for bytes in sizes {
            let postings = within(&record, bytes, self.checkpoint.outputs()).ok_or_else(damaged)?;
            self.learnt.insert((fold, bytes), postings);
        }
        Ok(())
    }

    fn write(
        &self,
        fold: usize,
        variant: SizeVariant,
        settings: &Settings,
        sections: &mut Sections,
    ) {
        let layout = (self.checkpoint.outputs(), self.features);
        encode(
            sections,
            &self.learnt[&(fold, variant.bytes)],
            layout,
            settings.weight(Source::Index),
        );
    }
}
