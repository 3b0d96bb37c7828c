//! The recursive network, which compares the trees of a question's sentences and a passage's.

pub mod parses;
mod pass;
#[cfg(test)]
mod tests;
mod train;
mod weights;

use hcnn::format::{self, Precision};

use super::Checkpoint;
use super::retrieval::SIGNALS;
use super::scorer::{Learner, Need, Scorer, ScorerInfo, Settings, Signal, SizeVariant, Table};
use crate::blob::quantise::PackedDense;
use crate::blob::vocabulary::PackedTable;
use crate::blob::{Sections, float_bytes};
use crate::content::Kind;
use weights::RecursiveNetwork;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Passages,
    learn: train::train_all,
    open: |checkpoint, choices| {
        let networks = checkpoint.unpack("recursive", RecursiveNetwork::from_record)?;
        Ok(networks.map(|by_fold| {
            let write = |variant, sections: &mut _| by_fold[0].write(variant, sections);
            let precisions = [Precision::Int8, Precision::Int4, Precision::Int2];
            let table = Table::new(by_fold[0].stems.len(), &precisions, choices, write);
            Box::new(Networks {
                by_fold,
                table,
                need: need(checkpoint),
            }) as _
        }))
    },
};

fn need(checkpoint: &Checkpoint) -> Need {
    if checkpoint.options.is_paper() {
        Need::Required
    } else if checkpoint.options.best_sentences.is_some() || checkpoint.is_migrated {
        // Version 1 did not record whether the network was asked for.
        Need::Optional
    } else {
        // It is very slow, and another seed moves a point.
        Need::Unproven {
            least_gain: 1,
            remedy: "fit with --best-sentences 2",
        }
    }
}

/// The network of each fold.
struct Networks {
    by_fold: Vec<RecursiveNetwork>,
    table: Table,
    need: Need,
}

impl Scorer for Networks {
    fn info(&self) -> ScorerInfo {
        let mut signal = SIGNALS[9];
        if self.need == Need::Required {
            // It ranks alone, so its weight only sets how sure the model is.
            signal = Signal::new(signal.name, signal.source, [1.0, 0.2, 0.01]);
        }
        ScorerInfo {
            name: "network",
            need: self.need,
            instructions: 0,
            least: self.table.least(Table::LEAST_ROWS),
            signals: vec![signal],
        }
    }

    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        self.table.variants(bytes)
    }

    fn write(&self, fold: usize, variant: SizeVariant, _: &Settings, sections: &mut Sections) {
        self.by_fold[fold].write(variant, sections);
    }
}

impl RecursiveNetwork {
    fn write(&self, variant: SizeVariant, sections: &mut Sections) {
        let (d, [compose, bias, logistic]) = (self.dimensions, self.layers());
        let stems = &self.stems[..variant.rows.min(self.stems.len())];
        let leaves = &self.parameters[self.leaf(0).start..];
        sections.add(&format::Recursive {
            leaves: PackedTable::new(stems, leaves, d, variant.precision).view(),
            compose: PackedDense::new(compose, 2 * d, bias, variant.of_layer(true)).view(),
            grid: self.grid,
            logistic: &float_bytes(logistic.iter().copied()),
            sentences: self.sentences,
        });
    }
}
