//! Measures plans on held-out questions.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use hcnn::format::Calibration;
use hcnn::text::Features;
use rayon::prelude::*;

use super::assemble::{Assembler, Mix, UNCALIBRATED};
use super::mix::{self, Measure, Parts};
use super::plan::Plan;
use super::trial::{Scored, Trial, score};
use crate::blob::network::Cut;
use crate::index::{LearntIndex, Posting, encoded_size};

/// A plan, and how it did.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) plan: Plan,
    pub(super) mix: Mix,
    pub(super) measure: Measure,
    /// The bytes of its network and index.
    pub(super) size: usize,
}

/// Each trial's index at each size that a plan asks for.
pub(super) struct Search<'a> {
    assembler: &'a Assembler,
    trials: &'a [Trial<'a>],
    /// By most bytes, then by trial.
    indexes: BTreeMap<usize, Vec<Vec<Posting>>>,
    /// What those indexes really take, which is less when there is no more to learn.
    index_sizes: BTreeMap<usize, usize>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        assembler: &'a Assembler,
        trials: &'a [Trial<'a>],
        plans: &[Plan],
        (answers, features): (usize, Features),
    ) -> Self {
        let mut indexes: BTreeMap<_, _> = plans
            .iter()
            .filter_map(|plan| Some((plan.index?, Vec::new())))
            .collect();
        let mut index_sizes = BTreeMap::new();
        for trial in trials
            .iter()
            .filter(|_| plans.iter().any(|plan| plan.index.is_some()))
        {
            let mut index = LearntIndex::new(&trial.training, answers, features);
            for (&bytes, by_trial) in indexes.iter_mut().rev() {
                index.shrink(bytes.max(encoded_size(0, 0, answers)));
                by_trial.push(index.postings());
                index_sizes.insert(bytes, index.size());
            }
        }
        Self {
            assembler,
            trials,
            indexes,
            index_sizes,
        }
    }

    /// The index that a trial has at this size.
    pub(super) fn postings(&self, bytes: usize, trial: usize) -> &[Posting] {
        &self.indexes[&bytes][trial]
    }

    /// Runs a plan's blobs on the held-out questions.
    pub(super) fn score(
        &self,
        plan: Plan,
        mix: Mix,
        calibration: Calibration,
    ) -> Result<Vec<Scored>> {
        Ok(score(self.trials, |trial| {
            let network = plan.network.map(|cut| (self.trials[trial].network, cut));
            let postings = plan.index.map(|bytes| self.postings(bytes, trial));
            self.assembler.blob(network, postings, mix, calibration)
        })?)
    }

    /// Measures each plan at the mix that `choose_mix` gives it. Scores add, so each network and
    /// each index is run only once.
    pub(super) fn measure(
        &self,
        plans: &[Plan],
        choose_mix: impl Fn(Parts<'_>) -> Mix + Sync,
    ) -> Result<Vec<Candidate>> {
        let alone = |network, index| self.score(Plan { network, index }, [1.0; 2], UNCALIBRATED);
        let indexes = self
            .indexes
            .keys()
            .map(|&bytes| Ok((bytes, alone(None, Some(bytes))?)));
        let indexes = indexes.collect::<Result<HashMap<_, _>>>()?;

        let mut cuts: Vec<Option<Cut>> = Vec::new();
        for plan in plans {
            if !cuts.contains(&plan.network) {
                cuts.push(plan.network);
            }
        }
        let by_cut = cuts.into_par_iter().map(|cut| {
            let network = cut.map(|cut| alone(Some(cut), None)).transpose()?;
            let network_size = cut.map_or(0, |cut| cut.size(self.trials[0].network));
            let candidates = plans
                .iter()
                .filter(|plan| plan.network == cut)
                .map(|&plan| {
                    let parts = [
                        network.as_deref(),
                        plan.index.map(|bytes| &indexes[&bytes][..]),
                    ];
                    let mix = choose_mix(parts);
                    let size =
                        network_size + plan.index.map_or(0, |bytes| self.index_sizes[&bytes]);
                    Candidate {
                        plan,
                        mix,
                        measure: mix::measure(parts, mix),
                        size,
                    }
                });
            Ok(candidates.collect::<Vec<_>>())
        });
        Ok(by_cut.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The candidate with the least loss.
pub(super) fn most_accurate(candidates: &[Candidate]) -> Option<Candidate> {
    candidates
        .iter()
        .copied()
        .min_by(|a, b| a.measure.loss.total_cmp(&b.measure.loss))
}

/// The smallest candidate that is as good as the best, as far as the held-out questions can tell.
pub(super) fn compact(candidates: &[Candidate]) -> Option<Candidate> {
    let best = most_accurate(candidates)?.measure;
    let is_as_good = |candidate: &&Candidate| {
        candidate.measure.loss <= 1.02 * best.loss + 0.002
            && candidate.measure.accuracy >= best.accuracy - 0.003
    };
    candidates
        .iter()
        .filter(is_as_good)
        .copied()
        .min_by_key(|candidate| candidate.size)
}
