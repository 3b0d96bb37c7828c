//! Builds the blob: chooses what to keep of each scorer by measuring it with core, then calibrates.

mod answers;
mod board;
mod budget;
pub mod calibrator;
mod choices;
mod details;
mod dialogue;
mod gain;
mod held_out;
mod in_scope;
mod options;
mod overrides;
mod packer;
mod phrases;
mod plan;
mod reranking;
pub mod screen;
mod search;
mod small_talk;
mod thresholds;
mod timetable;
mod triggers;

use hcnn::Model;
use hcnn::format::{Calibration, Override};

pub(crate) use board::check_fit;
pub(crate) use board::{ABSOLUTE_FAMILY, RP2040_FAMILY, UF2_SECTOR};
pub use board::{Board, BoardSpec};
pub use held_out::HeldOut;
pub use options::{
    Arithmetic, Caution, ExportOptions, Part, TextStorage, Weights, parse_threshold,
};
pub use thresholds::{ANSWER_THRESHOLD, offer_threshold};

use crate::blob::Sections;
use crate::learn::scorer::{ScorerInfo, Settings};
use crate::learn::{Checkpoint, distilled};
use crate::message::plain;
use crate::{Error, Level, Observer, Result, Silent};
use budget::Budget;
use packer::{Packer, Plan};

/// A blob, and what was measured on the way to it.
#[derive(Clone, Debug)]
pub struct Export {
    /// The model.
    pub blob: Vec<u8>,
    /// `None` when no question could be held out.
    pub held_out: Option<HeldOut>,
}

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
    loop {
        let mut export = pack(&mut packer)?;
        if options.content_version.is_none() {
            export.blob = crate::blob::versioned(&export.blob)?;
        }
        let Some(board) = options.board_spec() else {
            return Ok(export);
        };
        let model = Model::from_bytes(&export.blob)?;
        let is_too_large = 4 * model.workspace_words() > board.workspace.0;
        match packer.infos.iter().rposition(ScorerInfo::is_dispensable) {
            Some(last) if is_too_large => {
                let reason = format!("{} has too little RAM for", plain(&board.name));
                packer.leave_out(last, &reason);
            }
            _ => {
                board.check(&model)?;
                if board.screen {
                    screen::check_fonts(&export.blob, &board.name, observer)?;
                }
                return Ok(export);
            }
        }
    }
}

/// What to keep of the scorers, how to weigh them, and how that did.
struct Design {
    plan: Plan,
    settings: Settings,
    calibration: Calibration,
    held_out: Option<HeldOut>,
}

/// The best blob that the packer's scorers make.
fn pack(packer: &mut Packer<'_>) -> Result<Export> {
    let checkpoint = packer.checkpoint;
    let exact_rows = overrides::exact_rows(&checkpoint.content);
    let budget = Budget::new(packer, exact_rows.len())?;
    let design = design(packer, budget.scorers)?;
    if checkpoint.has_key_words()
        && design.settings.network.is_none()
        && packer.options.only.is_none()
    {
        packer
            .observer
            .tell(Level::Note, &without_network(checkpoint));
    }
    Ok(Export {
        blob: assemble(packer, &design, &budget, &exact_rows)?,
        held_out: design.held_out,
    })
}

/// Measures the plans that fit in `room` on held-out questions, or without any takes the usual one.
fn design(packer: &mut Packer<'_>, room: Option<usize>) -> Result<Design> {
    let (checkpoint, mut plans) = (packer.checkpoint, plan::plans(packer, 0, room));
    let signals = packer.signals(&plans[0]);
    let usual = in_scope::usual(checkpoint, packer.options, &signals);
    if packer.trials.is_empty() {
        return Ok(Design {
            plan: plans.swap_remove(0),
            settings: Settings::new(&signals, signals.iter().map(|own| own.unmeasured)),
            calibration: usual,
            held_out: None,
        });
    }
    packer.prepare_trials(&plans)?;
    let (plan, settings) = search::choose(packer, &plans, room.is_some())?;
    for (info, variant) in packer.infos.iter().zip(&plan) {
        if variant.is_none() && info.is_dispensable() && !checkpoint.has_key_words() {
            let note = format!(
                "leaving out the {}, which adds too little for its bytes and time",
                info.name
            );
            packer.observer.tell(Level::Note, &note);
        }
    }
    let ranked = held_out::rank(packer, &plan, &settings)?;
    let held_out = HeldOut::new(packer, &plan, &settings, &ranked)?;
    // A few short questions teach a network little, whatever the options.
    if !(checkpoint.content.is_few_shot() && checkpoint.content.has_short_questions()) {
        held_out.check_network(packer.observer);
    }
    Ok(Design {
        plan,
        settings,
        calibration: in_scope::fit(checkpoint, usual, &ranked),
        held_out: Some(held_out),
    })
}

/// The sections that say when to answer, and when to offer choices.
fn decision(packer: &Packer<'_>, design: &Design, has_choices: bool) -> Sections {
    let Packer {
        checkpoint,
        options,
        ..
    } = *packer;
    let retrieves = packer.signals(&design.plan).iter().any(|own| own.retrieves);
    let [threshold, offer] = thresholds::choose(
        checkpoint,
        options,
        design.calibration.threshold,
        retrieves && design.held_out.is_none(),
    );
    let mut sections = calibrator::section(checkpoint, &design.settings);
    if has_choices {
        sections.append(&choices::section(&checkpoint.content, options, offer));
    }
    sections.add(&Calibration {
        threshold,
        ..design.calibration
    });
    sections
}

/// Adds the screen's section to `others`, if the scorers of `plan` can spare the room.
fn add_screen(
    packer: &mut Packer<'_>,
    design: &Design,
    budget: &Budget,
    plan: &mut Plan,
    others: &mut Sections,
) -> Result<()> {
    let (options, whole) = (packer.options, packer.checkpoint.whole());
    if !options.takes_extras() {
        return Ok(());
    }
    packer.prepare(whole, std::slice::from_ref(plan))?;
    let blob = packer
        .sections(whole, plan, &design.settings, others)
        .finish();
    Model::from_bytes(&blob).or(Err(Error::Diverged))?;
    // Whoever makes a site hears the same from that.
    let has_screen = options.board_spec().is_some_and(|board| board.screen);
    let observer = if has_screen { packer.observer } else { &Silent };
    let section = screen::section(&blob, &options.screen, observer)?;
    let size = blob.len() + budget.exact + section.0.len();
    let excess = size.saturating_sub(budget.total.unwrap_or(usize::MAX));
    // A very small model is no place for them, unless the board will show them.
    let is_slight = has_screen || section.0.len() <= budget.scorers.unwrap_or(usize::MAX) / 32;
    if excess == 0 || is_slight && plan::shrink(packer, plan, excess) {
        others.append(&section);
    } else {
        let warning = "there is no room for the screen's words and tiles; raise --max-size";
        observer.tell(Level::Warning, warning);
    }
    Ok(())
}

/// Writes the blob. While it fails on some of the sheet's own questions, it lists those among its
/// exact ones, and takes the room for that from the scorers.
fn assemble(
    packer: &mut Packer<'_>,
    design: &Design,
    budget: &Budget,
    exact_rows: &[Override],
) -> Result<Vec<u8>> {
    let checkpoint = packer.checkpoint;
    let mut decision = decision(packer, design, budget.has_choices);
    decision.append(&budget.small_talk);
    // With no budget, a base's words fill what a small sheet leaves of the usual size.
    let fills = distilled::has_base(checkpoint) && packer.options.weights.is_none();
    let mut plan = design.plan.clone();
    let mut rows = Vec::from(if budget.lists_all { exact_rows } else { &[] });
    add_screen(packer, design, budget, &mut plan, &mut decision)?;
    loop {
        packer.prepare(checkpoint.whole(), std::slice::from_ref(&plan))?;
        let blob = |plan: &Plan, rows: &[Override]| {
            let mut sections =
                packer.sections(checkpoint.whole(), plan, &design.settings, &decision);
            sections.append(&overrides::exact_section(rows));
            sections.finish()
        };
        let mut filled = plan.clone();
        let usual = || (fills && blob(&plan, &rows).len() < USUAL_SIZE).then_some(USUAL_SIZE);
        if let Some(total) = budget.total.or_else(usual) {
            let kept_back = budget.exact.max(overrides::exact_section(&rows).0.len());
            plan::top_up(packer, &mut filled, total - kept_back, |plan| {
                blob(plan, &[]).len()
            });
        }
        let built = blob(&filled, &rows);
        Model::from_bytes(&built).or(Err(Error::Diverged))?;
        let failed = overrides::replay(&built, &checkpoint.content, packer.observer)?;
        let mut more = rows.clone();
        more.extend(
            failed
                .iter()
                .filter_map(|own| overrides::row_of(exact_rows, own)),
        );
        more.sort();
        more.dedup();
        let excess = blob(&filled, &more)
            .len()
            .saturating_sub(budget.total.unwrap_or(usize::MAX));
        let is_affordable = budget.affords(more.len());
        if more == rows || excess > 0 && !(is_affordable && plan::shrink(packer, &mut plan, excess))
        {
            overrides::warn(&failed, exact_rows, packer.observer);
            return Ok(built);
        }
        rows = more;
    }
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
