//! What `export` reports of the model that it chose.

use std::fmt;

use anyhow::Result;
use hcnn::format::Precision;

use super::assemble::{Mix, UNCALIBRATED};
use super::mix::{self, Measure};
use super::plan::Plan;
use super::search::Search;
use crate::blob::network::Cut;
use crate::terminal::{counted, percent};

/// How blobs built like the exported one did on questions that they were not fitted to.
#[derive(Clone, Debug)]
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
        // About two standard errors.
        let noise = (self.exported.questions as f32).sqrt().recip();
        if (self.parts).is_some_and(|[_, index]| index.accuracy > self.exported.accuracy + noise) {
            writeln!(
                f,
                "  the network does harm: fit with the default options, or add --only index"
            )?;
        }
        Ok(())
    }
}

/// Measures the chosen plan beside its unquantised network and its parts.
pub(super) fn compare(search: &Search<'_>, plan: Plan, mix: Mix) -> Result<HeldOut> {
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
