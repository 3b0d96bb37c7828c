//! Builds the blob: learns the index, and chooses what to keep by measuring it with core.

mod assemble;
pub(crate) mod calibrate;
mod held_out;
mod mix;
mod options;
mod plan;
mod search;
mod trial;

use std::fmt;

use anyhow::{Context, Result};
use hcnn::format::Calibration;
use hcnn::text::Features;

pub use options::{ExportOptions, Part, Weights, parse_threshold};
pub(crate) use trial::Scored;

use crate::blob::network::Cut;
use crate::fit::examples::{PARAGRAPH_WORDS, mean_words};
use crate::fit::{Fitted, Recipe};
use crate::index::LearntIndex;
use crate::size::Size;
use crate::words::count_words;
use assemble::{Assembler, UNCALIBRATED};
use held_out::{HeldOut, compare};
use plan::Planner;
use search::Search;
use trial::Trial;

/// A blob, and what was measured on the way to it.
#[derive(Clone, Debug)]
pub struct Export<H = HeldOut> {
    /// The model.
    pub blob: Vec<u8>,
    /// `None` when no question could be held out.
    pub held_out: Option<H>,
}

impl<H: fmt::Display> Export<H> {
    /// The same, with the measurements in words.
    pub fn described(self) -> Export<String> {
        Export {
            blob: self.blob,
            held_out: self.held_out.map(|held_out| held_out.to_string()),
        }
    }
}

/// In a paragraph enough words are spelt right, and n-grams would multiply the look-ups.
fn features(fitted: &Fitted) -> Features {
    let are_paragraphs = mean_words(&fitted.questions) >= PARAGRAPH_WORDS;
    Features {
        pairs: true,
        gram_lengths: if are_paragraphs { 0 } else { 1 << 3 | 1 << 4 },
    }
}

/// Builds the blob for a fit.
pub fn export(fitted: &Fitted, options: &ExportOptions) -> Result<Export> {
    options.check()?;
    let whole = Trial::whole(fitted);
    let words = whole
        .training
        .iter()
        .map(|example| count_words(&example.text))
        .sum();
    let (answers, features) = (fitted.answers.len(), features(fitted));

    let assembler = Assembler::new(fitted, options, features);
    let planner = Planner::new(fitted, options, &assembler, words);
    let plans = match options.max_size {
        Some(Size(budget)) => planner.within(budget)?,
        None => planner.unlimited(),
    };

    let is_paper = fitted.recipe == Recipe::Paper && options.only != Some(Part::Index);
    let (mut mix, mut calibration) = if is_paper {
        ([1.0; 2], UNCALIBRATED)
    } else if fitted.taught {
        (mix::TAUGHT, calibrate::USUAL)
    } else {
        (mix::UNMEASURED, calibrate::USUAL)
    };
    let (mut plan, mut held_out, mut postings) = (plans[0], None, None);
    let trials = Trial::all(fitted);
    if !trials.is_empty() {
        let search = Search::new(&assembler, &trials, &plans, (answers, features));
        let candidates = search.measure(&plans, |parts| {
            if is_paper {
                mix
            } else {
                mix::fit(parts, fitted.taught)
            }
        })?;
        let choose = if options.max_size.is_some() {
            search::most_accurate
        } else {
            search::compact
        };
        let chosen = choose(&candidates).context("no model could be measured")?;
        (plan, mix) = (chosen.plan, chosen.mix);
        if !is_paper {
            calibration = calibrate::fit(&search.score(plan, mix, UNCALIBRATED)?);
        }
        held_out = Some(compare(&search, plan, mix)?);
        if fitted.folds.is_empty() {
            // A trial on dev questions was fitted to everything already.
            postings = plan.index.map(|bytes| search.postings(bytes, 0).to_vec());
        }
    }
    if let (None, Some(bytes)) = (&postings, plan.index) {
        let mut index = LearntIndex::new(&whole.training, answers, features);
        index.shrink(bytes);
        postings = Some(index.postings());
    }

    if let (Some(Size(budget)), Some(cut)) = (options.max_size, &mut plan.network) {
        // An index can come out smaller than planned, and more words can have what it leaves.
        let left = budget.saturating_sub(
            assembler
                .blob(None, postings.as_deref(), mix, calibration)
                .len(),
        );
        let empty = Cut { rows: 0, ..*cut }.size(&fitted.network);
        let more = Cut::within(&fitted.network, cut.precision, left, empty);
        cut.rows = more.map_or(cut.rows, |more| more.rows.max(cut.rows));
    }

    let threshold = options.threshold.unwrap_or(calibration.threshold);
    let network = plan.network.map(|cut| (&fitted.network, cut));
    let blob = assembler.blob(
        network,
        postings.as_deref(),
        mix,
        Calibration {
            threshold,
            ..calibration
        },
    );
    hcnn::Model::from_bytes(&blob).context("the weights are too large; lower --learning-rate")?;
    Ok(Export { blob, held_out })
}
