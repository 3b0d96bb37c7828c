//! Builds the blob: chooses its plan and sets its threshold by what the trials measure.

use anyhow::{Context, Result, ensure};
use hcnn::format::{CRC, Calibration, Info, Precision};
use hcnn::passages::{Signals, rarity};

use super::assemble::Assembler;
use super::fit::Fitted;
use super::headings::questions_are_searched;
use super::join;
use super::plan::Plan;
use super::shortlist::Shortlist;
use super::trial::{HeldOut, compare, measure, trials};
use crate::export::{Export, ExportOptions, Scored, calibrate};
use crate::fit::Recipe;
use crate::size::Size;

/// Builds the blob for a fit.
///
/// # Errors
///
/// When the passages do not fit the budget, or an option is only for models of fixed answers.
pub fn export(fitted: &Fitted, options: &ExportOptions) -> Result<Export<HeldOut>> {
    options.check_for_passages()?;
    let checksum = CRC.checksum(&postcard::to_stdvec(&(
        &fitted.passages,
        &fitted.questions,
        options.decline_text(),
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
