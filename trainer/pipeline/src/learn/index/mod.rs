//! The index: a sparse linear classifier over words, word pairs and character n-grams.
//!
//! What it should hold depends on the bytes that it may take, so it is learnt while packing.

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
use super::scorer::{Cut, Learner, Need, Outline, Scorer, Signal, Weights};
use crate::blob::Sections;
use crate::blob::index::{Posting, encode, encoded_size};
use crate::content::Kind;
use crate::words::count_words;
use crate::{Observer, Progress, Result};

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn: |_| Ok(None),
    open: |checkpoint, choices| {
        let index = Indexes {
            checkpoint,
            features: features(checkpoint),
            learnt: HashMap::new(),
        };
        let is_wanted = choices
            .only
            .map_or(!checkpoint.options.is_paper(), |only| only == "index");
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
    let is_new = checkpoint.format_version() >= 2;
    let is_rich = is_new && checkpoint.content.questions_per_answer() >= RICH;
    let short = 1 << 3 | if is_rich { 1 << 1 } else { 1 << 4 } | u8::from(is_new);
    Features {
        pairs: true,
        gram_lengths: if checkpoint.content.has_short_questions() {
            short
        } else {
            0
        },
    }
}

struct Indexes<'c> {
    checkpoint: &'c Checkpoint,
    features: Features,
    /// By fold and bytes.
    learnt: HashMap<(usize, usize), Vec<Posting>>,
}

impl Scorer for Indexes<'_> {
    fn outline(&self) -> Outline {
        let answers = self.checkpoint.content.answers.len();
        let unmeasured = match (
            self.checkpoint.is_distilled() && self.checkpoint.content.has_short_questions(),
            self.checkpoint.has_key_words(),
        ) {
            (true, _) => 4.8,
            (false, true) => 12.0,
            (false, false) => 19.0,
        };
        Outline {
            name: "index",
            need: Need::Required,
            share: 100,
            instructions: if self.features.gram_lengths == 0 {
                900
            } else {
                1800
            },
            // With less than a posting an answer, it could not name them all.
            least: OVERHEAD + encoded_size(answers, answers, answers),
            signals: vec![Signal::of_part("index", 12.0, unmeasured)],
        }
    }

    fn cuts(&self, bytes: Option<usize>) -> Vec<Cut> {
        let cut = |bytes| Cut {
            bytes,
            ..Cut::of_rows(Precision::Int8, 0)
        };
        if let Some(bytes) = bytes {
            return Vec::from_iter((bytes >= self.outline().least).then(|| cut(bytes)));
        }
        let texts = self.checkpoint.examples(self.checkpoint.whole());
        let words: usize = texts.iter().map(|example| count_words(&example.text)).sum();
        let largest = (words * BYTES_PER_WORD)
            .next_power_of_two()
            .clamp(SMALLEST, LARGEST);
        let halvings = (0..6).map(|halvings| largest >> halvings);
        halvings
            .filter(|&bytes| bytes >= SMALLEST)
            .map(cut)
            .collect()
    }

    fn prepare(&mut self, fold: usize, cuts: &[Cut], observer: &dyn Observer) -> Result<()> {
        let mut sizes: Vec<usize> = cuts.iter().map(|cut| cut.bytes).collect();
        sizes.retain(|&bytes| !self.learnt.contains_key(&(fold, bytes)));
        sizes.sort_unstable();
        if sizes.is_empty() {
            return Ok(());
        }
        let examples = self.checkpoint.examples(fold);
        let progress = Progress::new(observer, "learning the index", sizes.len() + 1);
        let layout = (self.checkpoint.content.answers.len(), self.features);
        let mut index = LearntIndex::new(&examples, layout, self.checkpoint.rules(), &progress)?;
        let (content, reading) = (
            &self.checkpoint.content,
            (self.features, self.checkpoint.rules()),
        );
        let penalties = match content.has_short_questions() {
            true => Vec::new(),
            false => names::penalties(&content.descriptions(), &examples, reading),
        };
        let penalty_bytes = encoded_size(penalties.len(), penalties.len(), layout.0);
        for bytes in sizes.into_iter().rev() {
            progress.advance(1)?;
            let has_room = !penalties.is_empty() && 4 * penalty_bytes <= bytes;
            index.shrink(
                bytes - OVERHEAD - usize::from(has_room) * penalty_bytes,
                &progress,
            )?;
            // Core adds up two postings of one feature and answer like any others.
            let mut postings = index.postings();
            postings.extend(penalties.iter().filter(|_| has_room));
            self.learnt.insert((fold, bytes), postings);
        }
        Ok(())
    }

    fn write(&self, fold: usize, cut: Cut, weights: &Weights, sections: &mut Sections) {
        let layout = (self.checkpoint.content.answers.len(), self.features);
        encode(
            sections,
            &self.learnt[&(fold, cut.bytes)],
            layout,
            weights["index"],
        );
    }
}
