//! The ways to spend a budget that are worth measuring.

use anyhow::{Result, bail};
use hcnn::format::Precision;

use super::assemble::Assembler;
use super::{ExportOptions, Part};
use crate::blob::network::Cut;
use crate::fit::{Fitted, Recipe};
use crate::index::encoded_size;
use crate::network::Network;
use crate::size::Size;

/// One way to build the blob. It has at least one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub(super) network: Option<Cut>,
    /// The most bytes for the index's arrays.
    pub(super) index: Option<usize>,
}

/// The shares of a budget that the index is tried at, in percent.
const INDEX_SHARES: [usize; 5] = [85, 70, 55, 35, 15];

/// With no budget, the index is tried at each halving from about this many bytes a word of
/// training text, down to [`SMALLEST_INDEX`].
const INDEX_BYTES_PER_WORD: usize = 16;
const SMALLEST_INDEX: usize = 8 << 10;
const LARGEST_INDEX: usize = 4 << 20;

/// Lists plans for one export.
pub(super) struct Planner<'a> {
    network: Option<&'a Network>,
    precisions: Vec<Precision>,
    has_index: bool,
    labels_only: bool,
    answers: usize,
    overhead: usize,
    words: usize,
    /// The index's share of a budget, in percent, when nothing can be measured.
    usual_share: usize,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        fitted: &'a Fitted,
        options: &ExportOptions,
        assembler: &Assembler,
        words: usize,
    ) -> Self {
        let has_index = match options.only {
            Some(part) => part == Part::Index,
            None => fitted.recipe == Recipe::Default,
        };
        Self {
            network: (options.only != Some(Part::Index)).then_some(&fitted.network),
            precisions: match options.weights {
                Some(weights) => vec![weights.into()],
                None => vec![Precision::Int4, Precision::Int8, Precision::Int2],
            },
            has_index,
            labels_only: options.labels_only,
            answers: fitted.answers.len(),
            overhead: assembler.overhead(has_index),
            usual_share: if fitted.taught { 15 } else { 70 },
            words,
        }
    }

    /// Plans of every useful size. The first is the one to take unmeasured.
    pub(super) fn unlimited(&self) -> Vec<Plan> {
        let largest = (self.words * INDEX_BYTES_PER_WORD).next_power_of_two();
        let halvings =
            std::iter::successors(Some(largest.clamp(SMALLEST_INDEX, LARGEST_INDEX)), |b| {
                Some(b / 2).filter(|&half| half >= SMALLEST_INDEX)
            });
        let indexes: Vec<_> = if self.has_index {
            halvings.take(6).map(Some).collect()
        } else {
            vec![None]
        };

        let mut networks = Vec::new();
        match self.network.map(|network| network.lexicon.entries.len()) {
            None => networks.push(None),
            // With a precision named, the user is comparing precisions and wants every word.
            Some(rows) if self.precisions.len() == 1 => {
                networks.push(Some(Cut {
                    precision: self.precisions[0],
                    rows,
                }));
            }
            Some(rows) => {
                networks.push(Some(Cut {
                    precision: Precision::Int8,
                    rows,
                }));
                let halves = (0..4).map(|halvings| rows.div_ceil(1 << halvings));
                networks.extend(halves.map(|rows| {
                    Some(Cut {
                        precision: Precision::Int4,
                        rows,
                    })
                }));
            }
        }
        let with_each = |&index| networks.iter().map(move |&network| Plan { network, index });
        indexes.iter().flat_map(with_each).collect()
    }

    /// Plans that fill `budget`. The first is the one to take unmeasured.
    pub(super) fn within(&self, budget: usize) -> Result<Vec<Plan>> {
        let plans = self.try_within(budget);
        if plans.is_empty() {
            let kibibytes = (budget / 1024 + 1..).find(|k| !self.try_within(k * 1024).is_empty());
            bail!(
                "the model cannot fit in {}: the smallest size that works is {}KiB, of which \
                 labels and texts take about {}. Raise --max-size, or shorten them{}",
                Size(budget),
                kibibytes.unwrap_or_default(),
                Size(self.overhead),
                if self.labels_only {
                    ""
                } else {
                    "; --labels-only leaves the texts out"
                },
            );
        }
        Ok(plans)
    }

    fn try_within(&self, budget: usize) -> Vec<Plan> {
        let Some(room) = budget.checked_sub(self.overhead) else {
            return Vec::new();
        };
        // An index of less than a posting an answer could not name them all.
        let least = if self.has_index {
            encoded_size(self.answers, self.answers, self.answers)
        } else {
            0
        };
        let Some(spare) = room.checked_sub(least) else {
            return Vec::new();
        };
        let Some(network) = self.network else {
            return vec![Plan {
                network: None,
                index: Some(room),
            }];
        };

        let mut plans = Vec::new();
        for &precision in &self.precisions {
            let empty = Cut { precision, rows: 0 }.size(network);
            let cut = |bytes| Cut::within(network, precision, bytes, empty);
            let Some(most) = cut(spare) else { continue };
            if !self.has_index {
                plans.push(Plan {
                    network: Some(most),
                    index: None,
                });
                continue;
            }
            // The index takes whatever the network cannot use.
            let floor = room - most.size(network);
            let shares = INDEX_SHARES.iter().map(|share| room / 100 * share);
            for index in shares.filter(|&index| index > floor) {
                plans.extend(cut(room - index).map(|cut| Plan {
                    network: Some(cut),
                    index: Some(index),
                }));
            }
            plans.push(Plan {
                network: Some(most),
                index: Some(floor),
            });
        }
        let is_usual = |plan: &Plan| {
            plan.index
                .is_some_and(|index| index <= room / 100 * self.usual_share)
        };
        let is_preferred =
            |plan: &&Plan| plan.network.map(|cut| cut.precision) == Some(self.precisions[0]);
        let preferred = plans.iter().take_while(is_preferred).count();
        // When the whole network leaves the index more than its usual share, that plan is the last.
        if let Some(usual) = plans[..preferred]
            .iter()
            .position(is_usual)
            .or(preferred.checked_sub(1))
        {
            plans.swap(0, usual);
        }
        // With thousands of answers, the output layer alone can take more than it gives.
        let starves_index = plans
            .iter()
            .all(|plan| plan.index < Some(room / 100 * INDEX_SHARES[1]));
        if self.has_index && starves_index && self.precisions.len() > 1 {
            plans.insert(
                0,
                Plan {
                    network: None,
                    index: Some(room),
                },
            );
        }
        plans
    }
}
