//! Accuracy against size: the same fit, exported under several budgets.

use hcnn::Model;
use hcnn::format::Answers;

use super::Evaluation;
use crate::blob::{compressed_bytes, section};
use crate::measure::{Figures, outcomes};
use crate::pack::export;
use crate::{Error, Level, Result, Size};

/// How one size did, over all tests.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SizePoint {
    /// The mean size of the blobs.
    pub size: Size,
    /// The share of best guesses that were right.
    pub accuracy: f64,
    /// Whether this is the model that the rest of the report is about.
    pub is_current: bool,
}

impl Evaluation<'_> {
    /// The tests' own models and one for each of the `budgets` that can be met, smallest first.
    /// With none, the budgets are a range around the model's own size.
    pub(super) fn sizes(&self, budgets: &[Size]) -> Result<Vec<SizePoint>> {
        if !self.is_measured() {
            return Ok(Vec::new());
        }
        let point = |blobs: Vec<Vec<u8>>, is_current| {
            let asked = self.tests.iter().zip(&blobs);
            let asked = asked.map(|(test, blob)| outcomes(blob, &test.data, None, self.observer));
            let accuracy = Figures::new(&asked.collect::<Result<Vec<_>>>()?.concat()).accuracy;
            Ok::<_, Error>(SizePoint {
                size: Size(blobs.concat().len() / blobs.len()),
                accuracy,
                is_current,
            })
        };
        let own = self.tests.iter().map(|test| test.blob.clone());
        let mut points = vec![point(own.collect(), true)?];
        let checkpoints = Vec::from_iter(self.tests.iter().flat_map(|test| &test.checkpoint));
        let usual = around(&self.tests[0].blob)?;
        let budgets = if budgets.is_empty() { &usual } else { budgets };
        for &budget in budgets.iter().filter(|_| !checkpoints.is_empty()) {
            let mut options = self.export.clone();
            (options.max_size, options.board, options.own_board) = (Some(budget), None, None);
            let blobs = checkpoints
                .iter()
                .map(|checkpoint| Ok(export(checkpoint, &options, self.observer)?.blob));
            match blobs.collect() {
                Err(Error::TooLarge(why)) => self.observer.tell(
                    Level::Note,
                    &format!("left {budget} out of the report: {why}"),
                ),
                blobs => points.push(point(blobs?, false)?),
            }
        }
        // The sort is stable, so of two that are the same size the current one stays.
        points.sort_by_key(|point| point.size);
        points.dedup_by_key(|point| point.size);
        Ok(points)
    }
}

/// Budgets that scale all of `blob` but its answers' text, which is never cut.
fn around(blob: &[u8]) -> Result<Vec<Size>> {
    let plain = section::<Answers<'_>>(blob).map_or(0, |own| own.strings.len());
    let text = plain + compressed_bytes(blob)?;
    let rest = Model::from_bytes(blob)?.size().saturating_sub(text);
    let rests = [rest / 8, rest / 4, rest / 2, rest * 2];
    Ok(rests
        .map(|rest| Size((text + rest).next_multiple_of(1024)))
        .into())
}
