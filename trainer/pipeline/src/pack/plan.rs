//! The ways to spend a budget that are worth measuring.

use super::packer::{Packer, Plan};
use crate::learn::scorer::{Cut, Need, Outline};

/// The shares of what is left of a budget that a scorer is tried at, in percent.
const SHARES: [usize; 6] = [15, 30, 45, 65, 85, 100];

/// The fewest bytes that these scorers can do with.
pub(super) fn least(outlines: &[Outline]) -> usize {
    let needed = outlines.iter().filter(|o| o.need != Need::Optional);
    needed.map(|outline| outline.least).sum()
}

/// The plans for the scorers from the `first` on, within `room`. The first is the one to take
/// unmeasured.
pub(super) fn plans(packer: &Packer<'_>, first: usize, room: Option<usize>) -> Vec<Plan> {
    let [own, later @ ..] = &packer.outlines[first..] else {
        return vec![Plan::new()];
    };
    let (scorer, mut choices) = (&packer.scorers[first], Vec::new());
    if let Some(room) = room {
        let (usual, mut most) = (room / 100 * own.share, room - least(later));
        // Where both fit, one scorer must not crowd out another that was asked for.
        let wanted: usize = later.iter().map(|outline| outline.least).sum();
        if own.is_dispensable() && own.least + wanted <= room {
            most = room - wanted;
        }
        // With thousands of answers, an output layer alone can take more than it gives.
        if own.need == Need::Optional && own.least > usual.min(most) {
            choices.push(None);
        }
        let may_keep = choices.is_empty() || !own.signals.is_empty();
        // No measurement of scores can size a scorer that gives none.
        let others = SHARES.into_iter().filter(|_| !own.signals.is_empty());
        for share in [own.share].into_iter().chain(others).filter(|_| may_keep) {
            let bytes = if later.is_empty() {
                room
            } else {
                room / 100 * share
            };
            for cut in scorer.cuts(Some(bytes.max(own.least).min(most))) {
                if !choices.contains(&Some(cut)) {
                    choices.push(Some(cut));
                }
            }
        }
    } else {
        choices.extend(scorer.cuts(None).into_iter().map(Some));
    }
    // What a teacher knows has no price in time, as held-out questions cannot value it.
    if own.is_dispensable() && own.instructions > 0 && !choices.contains(&None) {
        choices.push(None);
    }
    let with_later = choices.into_iter().flat_map(|cut| {
        let left = room.map(|room| room - cut.map_or(0, |cut| cut.bytes));
        (plans(packer, first + 1, left).into_iter()).map(move |later| [vec![cut], later].concat())
    });
    with_later.collect()
}

/// An index can come out smaller than planned, and more words can have the bytes that it leaves.
pub(super) fn top_up(
    packer: &Packer<'_>,
    plan: &mut Plan,
    budget: usize,
    size: impl Fn(&Plan) -> usize,
) {
    let is_cut_short = |cut: &Option<Cut>| cut.is_some_and(|cut| cut.rows > 0 && !cut.is_whole);
    if let Some(i) = plan.iter().position(is_cut_short) {
        let precision = plan[i].take().map(|cut| cut.precision);
        let mut cuts = packer.scorers[i]
            .cuts(Some(budget.saturating_sub(size(plan))))
            .into_iter();
        plan[i] = cuts.find(|cut| Some(cut.precision) == precision);
    }
}

/// Takes somewhat more than `excess` bytes from the last scorer that can spare them, if one can.
pub(super) fn shrink(packer: &Packer<'_>, plan: &mut Plan, excess: usize) -> bool {
    let smaller = |i: usize| {
        let cut = plan[i]?;
        let least = packer.outlines[i].least;
        let bytes = cut.bytes.saturating_sub(2 * excess + 64).max(least);
        let mut cuts = packer.scorers[i].cuts(Some(bytes)).into_iter();
        let found = cuts.find(|smaller| smaller.precision == cut.precision);
        Some((
            i,
            found.filter(|smaller| smaller.bytes + excess <= cut.bytes)?,
        ))
    };
    let found = (0..plan.len()).rev().find_map(smaller);
    found.map(|(i, cut)| plan[i] = Some(cut)).is_some()
}
