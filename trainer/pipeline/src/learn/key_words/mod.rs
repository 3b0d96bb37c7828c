//! The key words of each answer. They score nothing: core asks them whether to believe the scores.

mod counts;
mod sections;

use std::collections::HashMap;

use hcnn::format::Precision;

pub(super) use counts::KeyCounts;

use super::Checkpoint;
use super::scorer::{Cut, Learner, Need, Outline, SHARPNESS, Scorer, Weights};
use crate::blob::Sections;
use crate::content::Kind;
use crate::{Observer, Progress, Result};

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn: |_| Ok(None),
    open: |checkpoint, choices| {
        if !checkpoint.has_key_words() || choices.only == Some("network") {
            return Ok(None);
        }
        let whole = KeyCounts::new(checkpoint, checkpoint.whole());
        let cuts = MOST_KEYS.map(|rows| {
            let mut written = Sections::default();
            sections::add(&mut written, &whole, rows, [0.0; 22]);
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
const MOST_KEYS: [usize; 8] = [96, 64, 44, 30, 20, 13, 8, 4];

/// The smallest of those that are worth their bytes, with many questions an answer and with few.
const FEWEST: usize = 3;
const FEWEST_THIN: usize = 7;

// The weights of core's evidence: 1, the root of the margin, the best probability, the share of the
// question that the answer holds, the logarithm of how much that is, a swapped word, no word lacking,
// the student's cosine, the best score, and the share of words known. They are the same for every
// sheet, so that rows which resemble each other cannot move them. `docs/training.md` says how they
// were fitted. The first row is for confidence, and the second for offering choices.
const UNTAUGHT: [[f32; 10]; 2] = [
    [-4.93, 4.92, 0.0, 1.32, 1.58, -1.0, 0.83, 0.0, 3.43, 0.88],
    [-2.5, 0.0, 0.0, 2.94, 0.44, 0.0, 0.0, 0.0, 5.79, 0.0],
];
const TAUGHT: [[f32; 10]; 2] = [
    [-9.09, 3.67, 2.25, 0.0, 1.12, -1.0, 1.59, 8.55, 0.0, 2.12],
    [-3.33, 0.0, 0.0, 2.11, 0.0, 0.0, 0.0, 0.0, 7.41, 0.0],
];

/// What 100 questions an answer add to either. Such a sheet has met most words, so a match means less.
const RICH: [[f32; 10]; 2] = [
    [-2.29, -0.64, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.35],
    [-1.12, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
];

/// What the two biases lose for each unit of the mean cosine between a student's answers. Where all
/// share a subject, a question on that subject is near to all of them.
const CROWDING: [f32; 2] = [4.99, 6.4];

/// What they lose in a language with no list of common words, since those then pass for evidence.
const UNLISTED: f32 = 0.6;

/// The score of a cosine of one, at the reference weights.
const FULL_SCORE: f32 = 12.0;

struct KeyWords<'c> {
    checkpoint: &'c Checkpoint,
    /// Largest first.
    cuts: [Cut; MOST_KEYS.len()],
    by_fold: HashMap<usize, KeyCounts>,
}

impl Scorer for KeyWords<'_> {
    fn outline(&self) -> Outline {
        // Given many questions, held-out ones calibrate a model nearly as well as a few keys would.
        let is_thin = self.checkpoint.content.is_thin();
        let least = self.cuts[if is_thin { FEWEST_THIN } else { FEWEST }].bytes;
        Outline {
            name: "key words",
            need: Need::Optional,
            share: 16,
            instructions: 0,
            least,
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

    fn write(&self, fold: usize, cut: Cut, weights: &Weights, sections: &mut Sections) {
        let counts = &self.by_fold[&fold];
        let student = weights
            .get("network")
            .zip(super::distilled::crowding(self.checkpoint));
        let (mut rows, mut network_unit) = (UNTAUGHT, 0.0);
        if let Some((weight, crowding)) = student {
            rows = TAUGHT;
            (0..2).for_each(|i| rows[i][0] -= CROWDING[i] * crowding);
            network_unit = 1.0 / (weight * super::distilled::SHARPNESS);
        }
        let richness = libm::log10f(
            self.checkpoint
                .content
                .questions_per_answer()
                .clamp(1.0, 100.0),
        ) / 2.0;
        for (weight, more) in rows.as_flattened_mut().iter_mut().zip(RICH.as_flattened()) {
            *weight += richness * more;
        }
        if counts.common.is_empty() {
            rows.iter_mut().for_each(|row| row[0] -= UNLISTED);
        }
        let unit = 1.0 / (FULL_SCORE * weights.get(SHARPNESS).unwrap_or(&1.0));
        let mut all = [unit, network_unit]
            .into_iter()
            .chain(rows.into_iter().flatten());
        sections::add(
            sections,
            counts,
            cut.rows,
            [(); 22].map(|()| all.next().unwrap_or(0.0)),
        );
    }
}
