//! Builds the blob: chooses what to keep of each scorer by measuring it with core, then calibrates.

mod board;
mod calibrate;
pub mod calibrator;
mod choices;
mod details;
mod gain;
mod held_out;
mod options;
mod overrides;
mod packer;
mod plan;
mod reranking;
mod script;
mod search;
mod triggers;

use hcnn::Model;
use hcnn::format::{Calibration, Override};

pub(crate) use board::check_fit;
pub use board::{Board, BoardSpec};
pub use held_out::HeldOut;
pub use options::{Arithmetic, Caution, ExportOptions, Part, Weights, parse_threshold};

use crate::learn::Checkpoint;
use crate::learn::scorer::{self, Outline};
use crate::message::plain;
use crate::words::phrasing;
use crate::{Error, Level, Observer, Result};
use choices::Buttons;
use packer::{Packer, Plan};

/// A blob, and what was measured on the way to it.
#[derive(Clone, Debug)]
pub struct Export {
    /// The model.
    pub blob: Vec<u8>,
    /// `None` when no question could be held out.
    pub held_out: Option<HeldOut>,
}

/// Every question of the sheet is listed if that takes at most this many bytes. Otherwise only those
/// are that the scorers would miss.
const SMALL_LIST: usize = 6 << 10;

/// Signed, a blob of this size still leaves an STM32F405 room for a second, and so takes updates.
const USUAL_SIZE: usize = 383 << 10;

/// Builds the blob for a checkpoint.
pub fn export(
    checkpoint: &Checkpoint,
    options: &ExportOptions,
    observer: &dyn Observer,
) -> Result<Export> {
    options.check(checkpoint.content.kind())?;
    let mut packer = Packer::new(checkpoint, options, observer)?;
    gain::settle(&mut packer)?;
    let fixed = packer.fixed.clone();
    loop {
        let mut export = pack(&mut packer, checkpoint, options)?;
        if options.content_version.is_none() {
            export.blob = crate::blob::versioned(&export.blob)?;
        }
        let Some(board) = options.board_spec() else {
            return Ok(export);
        };
        let model = Model::from_bytes(&export.blob)?;
        let is_too_large = 4 * model.workspace_words() > board.workspace.0;
        match packer.outlines.iter().rposition(Outline::is_dispensable) {
            Some(last) if is_too_large => {
                packer.leave_out(
                    last,
                    &format!("{} has too little RAM for", plain(&board.name)),
                );
                packer.fixed = fixed.clone();
            }
            _ => return board.check(&model).map(|()| export),
        }
    }
}

/// The best blob that the packer's scorers make.
fn pack(
    packer: &mut Packer<'_>,
    checkpoint: &Checkpoint,
    options: &ExportOptions,
) -> Result<Export> {
    let (content, observer) = (&checkpoint.content, packer.observer);
    let slot = options.board_spec().map(|board| board.budget());
    let budget = options
        .max_size
        .map(|size| size.0)
        .into_iter()
        .chain(slot)
        .min();
    let spare = plan::spare(packer, budget, options)?;

    // What the sheet needs comes first, then the choices, and the scorers get the rest.
    let (all_rows, buttons) = (overrides::exact_rows(content), Buttons::new(content));
    let all_bytes = overrides::EXACT_OVERHEAD + Override::SIZE * all_rows.len();
    let lists_all = all_bytes <= SMALL_LIST.min(spare / 2);
    let reserved = if lists_all {
        all_bytes
    } else {
        (all_bytes / 40).min(spare / 2)
    };
    let choice_bytes = buttons.section(options, 0.0).0.len();
    let has_choices = choice_bytes <= (spare - reserved) / 3;
    if !has_choices {
        observer.tell(Level::Warning, "there is no room for the questions that choices show, so the model offers none; raise --max-size");
    }
    let room = budget.map(|budget| {
        budget
            - packer.overhead()
            - packer.calibrator_bytes
            - reserved
            - usize::from(has_choices) * choice_bytes
    });
    let (mut plan, weights, calibration, held_out) = choose(packer, checkpoint, options, room)?;
    if checkpoint.has_key_words() && !weights.contains_key("network") && options.only.is_none() {
        observer.tell(Level::Note, &without_network(checkpoint));
    }
    let mut unmeasured = packer.signals(&plan);
    unmeasured.retain(|_| held_out.is_none());
    if checkpoint.has_key_words() {
        let traits = calibrator::traits(checkpoint, weights.contains_key("network"));
        packer
            .fixed
            .0
            .extend(calibrator::section(&traits, &weights).0);
    }
    let (calibration, offer) =
        calibrate::with_caution(calibration, checkpoint, &unmeasured, options);
    if has_choices {
        packer.fixed.0.extend(buttons.section(options, offer).0);
    }

    let mut rows = if lists_all {
        all_rows.clone()
    } else {
        Vec::new()
    };
    let (blob, failed) = loop {
        packer.prepare(checkpoint.whole(), std::slice::from_ref(&plan))?;
        let blob = |plan: &Plan, rows: &[Override]| {
            let mut sections = packer.sections(checkpoint.whole(), plan, &weights, calibration);
            sections.0.extend(overrides::exact_section(rows).0);
            sections.finish()
        };
        let mut filled = plan.clone();
        // With no budget, a base's words fill what a small sheet leaves of the usual size.
        let usual = (packer.has_base && options.weights.is_none()).then_some(USUAL_SIZE);
        if let Some(budget) = budget.or(usual.filter(|&usual| blob(&plan, &rows).len() < usual)) {
            let kept_back = reserved.max(overrides::exact_section(&rows).0.len());
            plan::top_up(packer, &mut filled, budget - kept_back, |plan| {
                blob(plan, &[]).len()
            });
        }
        let built = blob(&filled, &rows);
        Model::from_bytes(&built).or(Err(Error::Diverged))?;
        let failed = overrides::replay(&built, content, observer)?;
        let listed = |own: &&_| {
            all_rows
                .binary_search_by_key(&phrasing(AsRef::as_ref(own)), |row| row.hash)
                .ok()
        };
        let mut more = rows.clone();
        more.extend(
            failed
                .iter()
                .filter_map(listed)
                .map(|place| all_rows[place]),
        );
        more.sort();
        more.dedup();
        let excess = blob(&filled, &more)
            .len()
            .saturating_sub(budget.unwrap_or(usize::MAX));
        if more == rows || excess > 0 && !plan::shrink(packer, &mut plan, excess) {
            break (built, failed);
        }
        rows = more;
    };
    overrides::warn(&failed, &all_rows, observer);

    Ok(Export { blob, held_out })
}

/// Says why a model has no network, what that costs, and how to get one.
fn without_network(checkpoint: &Checkpoint) -> String {
    let (cause, remedy) = match checkpoint.is_distilled() {
        true => (
            "there is no room for it",
            "Give the model 128KiB or more besides its texts",
        ),
        false => (
            "the fit had no base for the sheet's language, or was told to use none",
            "Add more questions, or fit with --teacher or --base",
        ),
    };
    format!(
        "the model has no network, as {cause}. It matches words by their spelling, and will miss questions that are put in other words. {remedy}"
    )
}

/// What to keep of the scorers within `room`, how to weigh them, and how that did.
fn choose(
    packer: &mut Packer<'_>,
    checkpoint: &Checkpoint,
    options: &ExportOptions,
    room: Option<usize>,
) -> Result<(Plan, scorer::Weights, Calibration, Option<HeldOut>)> {
    let plans = plan::plans(packer, 0, room);
    let usual = calibrate::usual(checkpoint, options, &packer.signals(&plans[0]));
    if packer.trials.is_empty() {
        let weights = packer
            .signals(&plans[0])
            .into_iter()
            .map(|s| (s.name, s.unmeasured));
        return Ok((plans[0].clone(), weights.collect(), usual, None));
    }
    for fold in Vec::from_iter(packer.trials.iter().map(|trial| trial.fold)) {
        packer.prepare(fold, &plans)?;
    }
    let (plan, weights) = search::choose(packer, &plans, room.is_some())?;
    for (outline, cut) in packer.outlines.iter().zip(&plan) {
        if cut.is_none() && outline.is_dispensable() && !checkpoint.has_key_words() {
            let note = format!(
                "leaving out the {}, which adds too little for its bytes and time",
                outline.name
            );
            packer.observer.tell(Level::Note, &note);
        }
    }
    let ranked = held_out::rank(packer, &plan, &weights)?;
    let held_out = HeldOut::new(packer, &plan, &weights, &ranked)?;
    // A few short questions teach a network little, whatever the options.
    if !(checkpoint.content.is_thin() && checkpoint.content.has_short_questions()) {
        held_out.check_network(packer.observer);
    }
    Ok((
        plan,
        weights,
        calibrate::fit(checkpoint, usual, &ranked),
        Some(held_out),
    ))
}
