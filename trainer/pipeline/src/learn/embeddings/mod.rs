//! Turns what a teacher knows into short vectors for the words and the passages.

mod targets;

use hcnn::format::{self, Precision};

use super::checkpoint::{ArrayRecord, damaged};
use super::retrieval::SIGNALS;
use super::scorer::{
    Fitting, Learner, Learnt, Need, Scorer, ScorerInfo, Settings, Signal, SizeVariant, Table,
};
use crate::blob::Sections;
use crate::blob::quantise::PackedDense;
use crate::blob::vocabulary::PackedTable;
use crate::content::Kind;
use crate::{Progress, Result};
use targets::Targets;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Passages,
    learn,
    open: |checkpoint, choices| {
        let Some(records) = checkpoint.records.get("meaning") else {
            return Ok(None);
        };
        let read = |record| Vectors::from_record(record, checkpoint.content.answers.len());
        // A checkpoint of version 1 has one record for all its folds.
        let by_fold = records
            .iter()
            .cycle()
            .take(checkpoint.whole() + 1)
            .map(read);
        let by_fold: Vec<_> = by_fold.collect::<Option<_>>().ok_or_else(damaged)?;
        let whole = by_fold.last().ok_or_else(damaged)?;
        let write = |variant, sections: &mut _| whole.write(variant, sections);
        let precisions = [Precision::Int4, Precision::Int2];
        Ok(Some(Box::new(Embeddings {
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
    let targets = Targets::new(checkpoint, teacher, observer)?;
    let progress = Progress::new(
        observer,
        "distilling",
        (checkpoint.whole() + 1) * targets::PACE.epochs,
    );
    let records = checkpoint.learn_folds(|fold| targets.record(fold, &progress))?;
    Ok(Some(("meaning".into(), records)))
}

struct Embeddings<'c> {
    by_fold: Vec<Vectors<'c>>,
    table: Table,
}

/// Vectors whose dot products say how near a question is to a passage.
struct Vectors<'c> {
    dimensions: usize,
    /// The words that have a row of `words`, likeliest first.
    hashes: Vec<u32>,
    /// Longer for a rarer word.
    words: &'c [f32],
    /// A row of length one for each passage.
    passages: &'c [f32],
}

impl<'c> Vectors<'c> {
    fn from_record(record: &'c ArrayRecord, passages: usize) -> Option<Self> {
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

    fn write(&self, variant: SizeVariant, sections: &mut Sections) {
        let d = self.dimensions;
        let precision = variant.of_layer(self.passages.len() < self.words.len() / 4);
        sections.add(&format::Embeddings {
            words: PackedTable::new(
                &self.hashes[..variant.rows.min(self.hashes.len())],
                self.words,
                d,
                variant.precision,
            )
            .view(),
            passages: PackedDense::new(self.passages, d, &[], precision).view(),
        });
    }
}

impl Scorer for Embeddings<'_> {
    fn info(&self) -> ScorerInfo {
        ScorerInfo {
            name: "meaning",
            need: Need::Optional,
            instructions: 0,
            least: self.table.least(Table::LEAST_ROWS),
            signals: vec![Signal {
                retrieves: true,
                ..SIGNALS[8]
            }],
        }
    }

    fn usual_bytes(&self, room: usize) -> usize {
        room / 100 * 85
    }

    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        self.table.variants(bytes)
    }

    fn write(&self, fold: usize, variant: SizeVariant, _: &Settings, sections: &mut Sections) {
        self.by_fold[fold].write(variant, sections);
    }
}
