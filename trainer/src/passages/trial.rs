//! Measures blobs with core, on questions that they have not seen.

use std::fmt;

use anyhow::Result;
use hcnn::format::Precision;
use hcnn::passages::{Signal, Signals};

use super::assemble::Assembler;
use super::fit::Fitted;
use super::headings::{questions_are_searched, questions_have_siblings};
use super::join;
use super::network::Network;
use super::plan::Plan;
use super::shortlist::{Shortlist, shortlists};
use crate::fit::{Example, Recipe, examples};
use crate::terminal::counted;
use crate::terminal::percent;

/// P@1 of blobs built like the exported one, over questions that their networks and indexes did not
/// see. The signals' ten weights were fitted to these questions.
#[derive(Clone, Debug)]
pub struct HeldOut {
    /// The questions that have a passage.
    pub questions: usize,
    /// As exported.
    pub exported: f32,
    /// By the first stage alone.
    pub bm25: f32,
    /// With every vector in f32, if there are vectors.
    pub unquantised: Option<f32>,
    /// By the other signals, if the recursive network is one of several.
    pub without_network: Option<f32>,
}

/// A blob's text and network, and the questions that they have not seen.
pub(super) struct Trial<'f> {
    assembler: Assembler,
    network: Option<&'f Network>,
    held_out: Vec<&'f Example>,
}

/// A plan, and how its blobs did.
pub(super) struct Measured {
    pub(super) plan: Plan,
    pub(super) lists: Vec<Shortlist>,
    pub(super) weights: Signals,
    pub(super) precision: f32,
}

/// One for each fold, and one for the dev questions.
pub(super) fn trials<'f>(fitted: &'f Fitted) -> Vec<Trial<'f>> {
    let is_searched = questions_are_searched(fitted);
    let trial = |searched: &[&Example], network: &'f Option<Network>, held_out| Trial {
        assembler: Assembler::new(&fitted.passages, if is_searched { searched } else { &[] }),
        network: network.as_ref(),
        held_out,
    };
    let folds = fitted.folds.iter().map(|fold| {
        let [kept, held_out] = examples::split(&fitted.questions, &fold.held_out);
        trial(
            if questions_have_siblings(fitted) {
                &kept
            } else {
                &[]
            },
            &fold.network,
            held_out,
        )
    });
    let dev = (!fitted.dev.is_empty()).then(|| {
        trial(
            &fitted.questions.iter().collect::<Vec<_>>(),
            &fitted.network,
            fitted.dev.iter().collect(),
        )
    });
    folds.chain(dev).collect()
}

/// Runs a plan's blobs, and weighs the signals by what they rank.
pub(super) fn measure(fitted: &Fitted, trials: &[Trial<'_>], plan: Plan) -> Result<Measured> {
    let mut lists = Vec::new();
    for Trial {
        assembler,
        network,
        held_out,
    } in trials
    {
        let blob = assembler.probe(plan.vectors(fitted, *network));
        lists.extend(shortlists(&blob, held_out)?);
    }
    let weights = if fitted.recipe == Recipe::Paper {
        join::alone(Signal::Recursive, &lists)
    } else {
        // Where joining does not beat BM25 on the held-out questions, BM25 ranks alone.
        let (joined, bm25) = (join::fit(&lists, &[]), join::alone(Signal::Bm25, &lists));
        if join::precision(&lists, &joined) < join::precision(&lists, &bm25) {
            bm25
        } else {
            joined
        }
    };
    Ok(Measured {
        plan,
        precision: join::precision(&lists, &weights),
        lists,
        weights,
    })
}

/// Measures the chosen plan beside its unquantised vectors and its parts.
pub(super) fn compare(fitted: &Fitted, trials: &[Trial<'_>], best: &Measured) -> Result<HeldOut> {
    let (lists, exact) = (&best.lists, Plan::whole(fitted, Some(Precision::F32)));
    let is_joined = best.plan.network.is_some() && fitted.recipe == Recipe::Default;
    let unquantised = (exact != Plan::default())
        .then(|| measure(fitted, trials, exact))
        .transpose()?;
    Ok(HeldOut {
        questions: lists.iter().filter(|list| list.answer.is_some()).count(),
        exported: best.precision,
        bm25: join::precision(lists, &join::alone(Signal::Bm25, &[])),
        unquantised: unquantised.map(|measured| measured.precision),
        without_network: is_joined
            .then(|| join::precision(lists, &join::fit(lists, &[Signal::Recursive]))),
    })
}

impl fmt::Display for HeldOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "P@1 on {}", counted(self.questions, "held-out question"))?;
        for (name, share) in [
            ("before quantising", self.unquantised),
            ("as exported", Some(self.exported)),
            ("without network", self.without_network),
            ("BM25 alone", Some(self.bm25)),
        ] {
            if let Some(share) = share {
                writeln!(f, "  {name:<19}{}", percent(f64::from(share)))?;
            }
        }
        Ok(())
    }
}
