//! Builds the blob: chooses what to keep of each scorer by measuring it with core, then calibrates.

mod board;
mod calibrate;
mod held_out;
mod options;
mod packer;
mod plan;
mod search;

use hcnn::Model;

pub use board::Board;
pub(crate) use board::check_fit;
pub use held_out::HeldOut;
pub use options::{ExportOptions, Part, Weights, parse_threshold};

use crate::learn::Checkpoint;
use crate::{Error, Observer, Result};
use packer::Packer;

/// A blob, and what was measured on the way to it.
#[derive(Clone, Debug)]
pub struct Export {
    /// The model.
    pub blob: Vec<u8>,
    /// `None` when no question could be held out.
    pub held_out: Option<HeldOut>,
}

/// Builds the blob for a checkpoint.
pub fn export(
    checkpoint: &Checkpoint,
    options: &ExportOptions,
    observer: &dyn Observer,
) -> Result<Export> {
    options.check(checkpoint.content.kind())?;
    let slot = options.board.map(Board::slot_bytes);
    let budget = options
        .max_size
        .map(|size| size.0)
        .into_iter()
        .chain(slot)
        .min();
    let mut packer = Packer::new(checkpoint, options, observer)?;
    let plans = plan::plans(&packer, budget, options)?;

    let (mut plan, mut held_out) = (plans[0].clone(), None);
    let mut weights = packer
        .signals(&plan)
        .iter()
        .map(|s| (s.name, s.unmeasured))
        .collect();
    let mut calibration = calibrate::usual(checkpoint, options);
    if !packer.trials.is_empty() {
        for fold in packer
            .trials
            .iter()
            .map(|trial| trial.fold)
            .collect::<Vec<_>>()
        {
            packer.prepare(fold, &plans)?;
        }
        (plan, weights) = search::choose(&packer, &plans, budget.is_some())?;
        let ranked = held_out::rank(&packer, &plan, &weights)?;
        calibration = calibrate::fit(calibration, &ranked);
        held_out = Some(HeldOut::new(&packer, &plan, &weights, &ranked)?);
    }
    calibration.threshold = options.threshold.unwrap_or(calibration.threshold);

    packer.prepare(checkpoint.whole(), std::slice::from_ref(&plan))?;
    let blob = |plan: &_| packer.blob(checkpoint.whole(), plan, &weights, calibration);
    if let Some(budget) = budget {
        plan::top_up(&packer, &mut plan, budget, |plan| blob(plan).len());
    }
    let blob = blob(&plan);
    let model = Model::from_bytes(&blob).or(Err(Error::Diverged))?;
    options.board.map(|board| board.check(&model)).transpose()?;
    Ok(Export { blob, held_out })
}
