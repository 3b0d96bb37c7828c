//! Builds the blob: learns the index, and chooses what to keep by measuring it with core.

mod assemble;
pub(crate) mod calibrate;
mod mix;
mod options;
mod plan;
mod search;
mod trial;

use std::fmt;

use anyhow::{Context, Result};
use hcnn::format::{Calibration, Precision};
use hcnn::text::Features;

pub use mix::Measure;
pub use options::{ExportOptions, Part, Size, Weights, parse_threshold};
pub(crate) use trial::Scored;

use crate::blob::network::Cut;
use crate::eval::percent;
use crate::fit::examples::{PARAGRAPH_WORDS, mean_words};
use crate::fit::{Fitted, Recipe};
use crate::index::LearntIndex;
use crate::terminal::counted;
use crate::words::count_words;
use assemble::{Assembler, UNCALIBRATED};
use plan::{Plan, Planner};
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

/// How blobs built like the exported one did on questions that they were not fitted to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeldOut {
    /// As exported.
    pub exported: Measure,
    /// With the same words and index, and the network in f32.
    pub unquantised: Option<Measure>,
    /// The network and the index by themselves, when there are both.
    pub parts: Option<[Measure; 2]>,
}

impl fmt::Display for HeldOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let questions = counted(self.exported.questions, "held-out question");
        writeln!(f, "accuracy on {questions}")?;
        for (name, measure) in [
            ("before quantising", self.unquantised),
            ("as exported", Some(self.exported)),
            ("network alone", self.parts.map(|[network, _]| network)),
            ("index alone", self.parts.map(|[_, index]| index)),
        ] {
            if let Some(measure) = measure {
                writeln!(f, "  {name:<19}{}", percent(f64::from(measure.accuracy)))?;
            }
        }
        Ok(())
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

/// Measures the chosen plan beside its unquantised network and its parts.
fn compare(search: &Search<'_>, plan: Plan, mix: assemble::Mix) -> Result<HeldOut> {
    let measure = |network, index| -> Result<Measure> {
        let scored = search.score(Plan { network, index }, mix, UNCALIBRATED)?;
        Ok(mix::measure([Some(&scored), None], [1.0, 0.0]))
    };
    let whole = plan.network.map(|cut| Cut {
        precision: Precision::F32,
        ..cut
    });
    Ok(HeldOut {
        exported: measure(plan.network, plan.index)?,
        unquantised: whole
            .map(|whole| measure(Some(whole), plan.index))
            .transpose()?,
        parts: match plan {
            Plan {
                network: Some(_),
                index: Some(_),
            } => Some([measure(plan.network, None)?, measure(None, plan.index)?]),
            _ => None,
        },
    })
}
