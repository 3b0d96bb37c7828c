//! Turns what a teacher knows into short vectors for the words and the passages.

mod lessons;

use hcnn::format::{self, Precision};

use super::checkpoint::{Record, damaged};
use super::retrieval::SIGNALS;
use super::scorer::{
    Cut, Fitting, Learner, Learnt, Need, Outline, Scorer, Settings, Signal, Table,
};
use crate::blob::Sections;
use crate::blob::quantise::PackedDense;
use crate::blob::vocabulary::PackedTable;
use crate::content::Kind;
use crate::{Progress, Result};
use lessons::Lessons;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Passages,
    learn,
    open: |checkpoint, choices| {
        let Some(records) = checkpoint.records.get("meaning") else {
            return Ok(None);
        };
        let read = |record| Meaning::from_record(record, checkpoint.content.answers.len());
        // A checkpoint of version 1 has one record for all its folds.
        let by_fold = records
            .iter()
            .cycle()
            .take(checkpoint.whole() + 1)
            .map(read);
        let by_fold: Vec<_> = by_fold.collect::<Option<_>>().ok_or_else(damaged)?;
        let whole = by_fold.last().ok_or_else(damaged)?;
        let write = |cut, sections: &mut _| whole.write(cut, sections);
        let precisions = [Precision::Int4, Precision::Int2];
        Ok(Some(Box::new(Meanings {
            table: Table::new(whole.hashes.len(), &precisions, choices, write),
            by_fold,
        })))
    },
};

fn learn(fitting: &Fitting<'_>) -> Result<Learnt> {
    let (checkpoint, observer) = (fitting.checkpoint, fitting.observer);
    let Some(teacher) = fitting.teacher.filter(|_| !checkpoint.options.is_paper()) else {
        return Ok(None);
    };
    let lessons = Lessons::new(checkpoint, teacher, observer)?;
    let progress = Progress::new(
        observer,
        "distilling",
        (checkpoint.whole() + 1) * lessons::PACE.epochs,
    );
    let records = checkpoint.learn_folds(|fold| lessons.record(fold, &progress))?;
    Ok(Some(("meaning".into(), records)))
}

struct Meanings<'c> {
    by_fold: Vec<Meaning<'c>>,
    table: Table,
}

/// Vectors whose dot products say how near a question is to a passage.
struct Meaning<'c> {
    dimensions: usize,
    /// The words that have a row of `words`, likeliest first.
    hashes: Vec<u32>,
    /// Longer for a rarer word.
    words: &'c [f32],
    /// A row of length one for each passage.
    passages: &'c [f32],
}

impl<'c> Meaning<'c> {
    fn from_record(record: &'c Record, passages: usize) -> Option<Self> {
        let (dimensions, hashes) = (record.size("dimensions")?.max(1), record.hashes("hashes")?);
        let words = record.floats("words", hashes.len() * dimensions)?;
        let passages = record.floats("passages", passages * dimensions)?;
        Some(Self {
            dimensions,
            hashes,
            words,
            passages,
        })
    }

    fn write(&self, cut: Cut, sections: &mut Sections) {
        let (d, precision) = (
            self.dimensions,
            cut.of_layer(self.passages.len() < self.words.len() / 4),
        );
        sections.add(&format::Meaning {
            words: PackedTable::new(
                &self.hashes[..cut.rows.min(self.hashes.len())],
                self.words,
                d,
                cut.precision,
            )
            .view(),
            passages: PackedDense::new(self.passages, d, &[], precision).view(),
        });
    }
}

impl Scorer for Meanings<'_> {
    fn outline(&self) -> Outline {
        Outline {
            name: "meaning",
            need: Need::Optional,
            share: 85,
            instructions: 0,
            least: self.table.least(),
            signals: vec![Signal {
                retrieves: true,
                ..SIGNALS[8]
            }],
        }
    }

    fn cuts(&self, bytes: Option<usize>) -> Vec<Cut> {
        self.table.cuts(bytes)
    }

    fn write(&self, fold: usize, cut: Cut, _: &Settings, sections: &mut Sections) {
        self.by_fold[fold].write(cut, sections);
    }
}
