//! Builds the blob: weighs the signals and sets the threshold by measuring with core.

use std::fmt;

use anyhow::{Context, Result, ensure};
use hcnn::format::{CRC, Calibration, Info, Precision};
use hcnn::passages::{Signal, Signals, rarity};

use super::assemble::Assembler;
use super::fit::Fitted;
use super::join;
use super::network::Network;
use super::plan::Plan;
use super::shortlist::{Shortlist, shortlists};
use crate::eval::percent;
use crate::export::{ExportOptions, Scored, Size, calibrate};
use crate::fit::{Example, Recipe, examples};

/// A blob, and what was measured on the way to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The model.
    pub blob: Vec<u8>,
    /// `None` when no question could be held out.
    pub held_out: Option<HeldOut>,
}

/// P@1 of blobs built like the exported one, over questions that their networks and indexes did not
/// see. The signals' ten weights were fitted to these questions.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
struct Trial<'f> {
    assembler: Assembler,
    network: Option<&'f Network>,
    held_out: Vec<&'f Example>,
}

/// A plan, and how its blobs did.
struct Measured {
    plan: Plan,
    lists: Vec<Shortlist>,
    weights: Signals,
    precision: f32,
}

/// Builds the blob for a fit.
///
/// # Errors
///
/// When the passages do not fit the budget, or an option is only for models of fixed answers.
pub fn export(fitted: &Fitted, options: &ExportOptions) -> Result<Export> {
    options.check()?;
    ensure!(
        !options.labels_only,
        "a passage model reads its passages' text to rank them; leave out --labels-only"
    );
    ensure!(
        options.only.is_none(),
        "leave out --only; for passages, `trainer eval` shows BM25 alone"
    );
    let checksum = CRC.checksum(&postcard::to_stdvec(&(
        &fitted.passages,
        &fitted.questions,
    ))?);
    let checksum = format!("{checksum:08x}");
    let info = Info {
        content_version: options.content_version.as_deref().unwrap_or(&checksum),
        decline_text: options.decline_text(),
    };
    let searched = if questions_are_searched(fitted) {
        fitted.questions.iter().collect()
    } else {
        Vec::new()
    };
    let assembler = Assembler::new(&fitted.passages, &searched);
    let blob = |plan: Plan, weights, calibration| {
        assembler.blob(
            &info,
            plan.vectors(fitted, fitted.network.as_ref()),
            weights,
            calibration,
        )
    };

    let usual = usual_calibration(fitted);
    let precision = options.weights.map(Precision::from);
    let plans = match options.max_size {
        None => vec![Plan::whole(fitted, precision)],
        Some(Size(budget)) => {
            let size = |plan| blob(plan, join::usual(), usual).len();
            let least = size(Plan::smallest(fitted, precision));
            ensure!(
                least <= budget,
                "the passages' text and index do not fit {}; the smallest that works is --max-size {least} ({})",
                Size(budget),
                Size(least)
            );
            Plan::within(fitted, precision, budget - size(Plan::default()))
        }
    };

    let trials = trials(fitted);
    let measured = plans
        .iter()
        .map(|&plan| measure(fitted, &trials, plan))
        .collect::<Result<Vec<_>>>()?;
    // Of equals, the first is the richest.
    let best = measured
        .iter()
        .rev()
        .max_by(|a, b| a.precision.total_cmp(&b.precision));
    let best = best.context("no model fits; raise --max-size")?;
    let (mut calibration, mut held_out) = (usual, None);
    if !trials.is_empty() {
        let scored: Vec<Scored> = best
            .lists
            .iter()
            .map(|list| scored(list, &best.weights))
            .collect();
        calibration = calibrate::fit_from(usual, &scored);
        held_out = Some(compare(fitted, &trials, best)?);
    }
    calibration.threshold = options.threshold.unwrap_or(calibration.threshold);
    let blob = blob(best.plan, best.weights, calibration);
    hcnn::Model::from_bytes(&blob).context("the weights are too large; lower --learning-rate")?;
    Ok(Export { blob, held_out })
}

/// The calibration of a model that cannot be measured.
fn usual_calibration(fitted: &Fitted) -> Calibration {
    // The score that parts questions on the manual's subject from others grows with the greatest
    // rarity, and with the titles, which add two signals.
    let passages = fitted.passages.len();
    let titled = fitted
        .passages
        .iter()
        .filter(|passage| !passage.title.is_empty())
        .count();
    let parting = rarity(0, passages) * (0.85 + 0.3 * titled as f32 / passages as f32);
    let in_scope = match fitted.recipe {
        Recipe::Default => [-parting - 1.5, 1.0, 5.0],
        // The network's score has no natural zero, which leaves the coverage.
        Recipe::Paper => [-3.0, 0.0, 10.0],
    };
    Calibration {
        threshold: 0.2,
        in_scope,
    }
}

/// How many questions each passage has.
fn question_counts(fitted: &Fitted) -> Vec<usize> {
    let mut counts = vec![0; fitted.passages.len()];
    fitted
        .questions
        .iter()
        .filter_map(|question| question.answer)
        .for_each(|passage| counts[passage] += 1);
    counts
}

/// Whether most questions share their passage with another. Only then is a held-out question, whose
/// passage has lost it, like a visitor's.
fn questions_have_siblings(fitted: &Fitted) -> bool {
    let counts = question_counts(fitted);
    2 * counts.iter().filter(|&&count| count > 1).sum::<usize>() > counts.iter().sum()
}

/// Whether the questions become headings of their passages. A heading reads like a question, so
/// where many passages have one and many have none, those with none would seldom be found.
fn questions_are_searched(fitted: &Fitted) -> bool {
    let counts = question_counts(fitted);
    let bare = fitted
        .passages
        .iter()
        .zip(&counts)
        .filter(|(p, count)| p.title.is_empty() && **count == 0);
    let are_few = counts.iter().sum::<usize>() < examples::MIN_HELD_OUT;
    fitted.recipe == Recipe::Default
        && (are_few || questions_have_siblings(fitted) || 10 * bare.count() <= counts.len())
}

fn trials<'f>(fitted: &'f Fitted) -> Vec<Trial<'f>> {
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

fn measure(fitted: &Fitted, trials: &[Trial<'_>], plan: Plan) -> Result<Measured> {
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

fn scored(list: &Shortlist, weights: &Signals) -> Scored {
    // A passage that was not retrieved is one more answer, which cannot win.
    let mut scores = list.scores(weights);
    let answer = list.answer.map(|_| list.place().unwrap_or(scores.len()));
    scores.extend((answer == Some(scores.len())).then_some(f32::MIN));
    Scored {
        answer,
        scores,
        known_share: list.best_coverage(),
    }
}

fn compare(fitted: &Fitted, trials: &[Trial<'_>], best: &Measured) -> Result<HeldOut> {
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
        writeln!(f, "P@1 on {} held-out questions", self.questions)?;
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
