//! Chooses how much of the vectors a blob keeps.

use hcnn::format::Precision;

use super::assemble::Vectors;
use super::fit::Fitted;
use super::network::Network;
use crate::blob::network::Cut;
use crate::fit::Recipe;

/// The cut of each table; `None` leaves its section out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Plan {
    pub(super) network: Option<Cut>,
    pub(super) meaning: Option<Cut>,
}

/// A plan keeps some number of these parts of each table's rows.
const PARTS: usize = 256;

impl Plan {
    /// Every row, at `precision` or else at the fewest bits that lose nothing measurable.
    pub(super) fn whole(fitted: &Fitted, precision: Option<Precision>) -> Self {
        let cut = |usual, rows| Cut {
            precision: precision.unwrap_or(usual),
            rows,
        };
        Self {
            network: (fitted.network.as_ref())
                .map(|network| cut(Precision::Int8, network.stems.len())),
            meaning: (fitted.meaning.as_ref())
                .map(|meaning| cut(Precision::Int4, meaning.hashes.len())),
        }
    }

    /// The least that the recipe can do with.
    pub(super) fn smallest(fitted: &Fitted, precision: Option<Precision>) -> Self {
        match fitted.recipe {
            Recipe::Paper => Self::whole(fitted, precision.or(Some(Precision::Int2))).part(0),
            Recipe::Default => Self::default(),
        }
    }

    /// The plans worth measuring whose vectors take at most `bytes`, the richest first.
    pub(super) fn within(fitted: &Fitted, precision: Option<Precision>, bytes: usize) -> Vec<Self> {
        let fits = |plan: Self| plan.vectors(fitted, fitted.network.as_ref()).size() <= bytes;
        if fits(Self::whole(fitted, precision)) {
            return vec![Self::whole(fitted, precision)];
        }
        let precisions = [None, Some(Precision::Int4), Some(Precision::Int2)];
        let parts: Vec<usize> = (0..=PARTS).collect();
        let largest = precisions.into_iter().filter_map(|fewer| {
            let whole = Self::whole(fitted, precision.or(fewer));
            let fitting = parts.partition_point(|&parts| fits(whole.part(parts)));
            Some(whole.part(fitting.checked_sub(1)?))
        });
        let mut plans: Vec<Self> = largest.collect();
        plans.extend((fitted.recipe == Recipe::Default).then(Self::default));
        plans.dedup();
        plans
    }

    fn part(self, parts: usize) -> Self {
        let cut = |cut: Cut| Cut {
            rows: (cut.rows * parts / PARTS).max(1),
            ..cut
        };
        Self {
            network: self.network.map(cut),
            meaning: self.meaning.map(cut),
        }
    }

    /// This plan's cut of `network`, which may be a fold's.
    pub(super) fn vectors<'f>(
        self,
        fitted: &'f Fitted,
        network: Option<&'f Network>,
    ) -> Vectors<'f> {
        Vectors {
            network: network.zip(self.network),
            meaning: fitted.meaning.as_ref().zip(self.meaning),
        }
    }
}
