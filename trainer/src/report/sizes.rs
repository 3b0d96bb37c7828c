//! Accuracy against size: the same fit, exported under several budgets.

use anstream::eprintln;
use anyhow::{Context, Result};
use hcnn::Model;

use super::Exam;
use crate::eval::offered;
use crate::eval::{Figures, outcomes};
use crate::export::ExportOptions;
use crate::size::Size;

/// How one size did, over all exams.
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

/// The budgets to try, and the other options to export with.
#[derive(Clone, Debug)]
pub struct Sizes<'a> {
    /// Empty for a range around the model's own size.
    pub budgets: &'a [Size],
    /// Each budget replaces their `max_size` and `board`.
    pub options: &'a ExportOptions,
}

impl Sizes<'_> {
    /// The exams' own models and one for each budget that can be met, smallest first.
    pub fn measure(&self, exams: &[Exam]) -> Result<Vec<SizePoint>> {
        let blobs: Vec<_> = exams.iter().map(|exam| exam.blob.clone()).collect();
        let mut points = vec![point(exams, &blobs, true)?];
        let Some(checkpoints) = exams
            .iter()
            .map(|exam| exam.checkpoint.as_ref())
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(points);
        };
        let model = Model::from_bytes(blobs.first().context("there is no model to measure")?)?;
        let mut budgets = if self.budgets.is_empty() {
            around(&model)
        } else {
            self.budgets.to_vec()
        };
        budgets.dedup();
        for budget in budgets {
            eprintln!("measuring at --max-size {budget}");
            let mut options = self.options.clone();
            (options.max_size, options.board) = (Some(budget), None);
            let blobs = checkpoints
                .iter()
                .map(|checkpoint| checkpoint.export(&options));
            match blobs.collect::<Result<Vec<_>>>() {
                Ok(blobs) => points.push(point(exams, &blobs, false)?),
                Err(error) => eprintln!("note: left {budget} out of the report: {error:#}"),
            }
        }
        // The sort is stable, so of two that are the same size the current one stays.
        points.sort_by_key(|point| point.size);
        points.dedup_by_key(|point| point.size);
        Ok(points)
    }
}

/// Budgets that scale all of `model` but its answers' text, which is never cut.
fn around(model: &Model<'_>) -> Vec<Size> {
    let lengths = offered(model)
        .map(|(label, text)| label.len() + if text == label { 0 } else { text.len() });
    let text: usize = lengths.sum();
    let rest = model.size().saturating_sub(text);
    [rest / 8, rest / 4, rest / 2, rest * 2]
        .map(|rest| Size((text + rest).next_multiple_of(1024)))
        .into()
}

fn point(exams: &[Exam], blobs: &[Vec<u8>], is_current: bool) -> Result<SizePoint> {
    let mut pooled = Vec::new();
    for (exam, blob) in exams.iter().zip(blobs) {
        pooled.extend(outcomes(&Model::from_bytes(blob)?, &exam.data, None)?);
    }
    let size = Size(blobs.iter().map(Vec::len).sum::<usize>() / blobs.len().max(1));
    Ok(SizePoint {
        size,
        accuracy: Figures::new(&pooled).accuracy,
        is_current,
    })
}
