//! The ways to spend a budget that are worth measuring.

use super::packer::{Packer, Plan};
use crate::learn::scorer::{Need, ScorerInfo, SizeVariant};

/// The shares of what is left of a budget that a scorer is tried at, in percent.
const SHARES: [usize; 6] = [15, 30, 45, 65, 85, 100];

/// The fewest bytes that these scorers can do with.
pub(super) fn least(infos: &[ScorerInfo]) -> usize {
    let needed = infos.iter().filter(|o| o.need != Need::Optional);
    needed.map(|info| info.least).sum()
}

/// The plans for the scorers from the `first` on, within `room`. The first is the one to take
/// unmeasured.
pub(super) fn plans(packer: &Packer<'_>, first: usize, room: Option<usize>) -> Vec<Plan> {
    let [own, later @ ..] = &packer.infos[first..] else {
        return vec![Plan::new()];
    };
    let (scorer, mut choices) = (&packer.scorers[first], Vec::new());
    if let Some(room) = room {
        let (usual, mut most) = (scorer.usual_bytes(room), room - least(later));
        // Where both fit, one scorer must not crowd out another that was asked for.
        let wanted: usize = later.iter().map(|info| info.least).sum();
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
        let others = others.map(|share| room / 100 * share);
        for bytes in [usual].into_iter().chain(others).filter(|_| may_keep) {
            let bytes = if later.is_empty() { room } else { bytes };
            for variant in scorer.variants(Some(bytes.max(own.least).min(most))) {
                if !choices.contains(&Some(variant)) {
                    choices.push(Some(variant));
                }
            }
        }
    } else {
        choices.extend(scorer.variants(None).into_iter().map(Some));
    }
    // What a teacher knows has no price in time, as held-out questions cannot value it.
    if own.is_dispensable() && own.instructions > 0 && !choices.contains(&None) {
        choices.push(None);
    }
    let with_later = choices.into_iter().flat_map(|variant| {
        let left = room.map(|room| room - variant.map_or(0, |variant| variant.bytes));
        (plans(packer, first + 1, left).into_iter())
            .map(move |later| [vec![variant], later].concat())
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
    let is_cut_short = |variant: &Option<SizeVariant>| {
        variant.is_some_and(|variant| variant.rows > 0 && !variant.is_whole)
    };
    if let Some(i) = plan.iter().position(is_cut_short) {
        let precision = plan[i].take().map(|variant| variant.precision);
        let mut variants = packer.scorers[i]
            .variants(Some(budget.saturating_sub(size(plan))))
            .into_iter();
        plan[i] = variants.find(|variant| Some(variant.precision) == precision);
    }
}

/// Takes somewhat more than `excess` bytes from the last scorer that can spare them, if one can.
pub(super) fn shrink(packer: &Packer<'_>, plan: &mut Plan, excess: usize) -> bool {
    let smaller = |i: usize| {
        let variant = plan[i]?;
        let least = packer.infos[i].least;
        let bytes = variant.bytes.saturating_sub(2 * excess + 64).max(least);
        let mut variants = packer.scorers[i].variants(Some(bytes)).into_iter();
        let found = variants.find(|smaller| smaller.precision == variant.precision);
        Some((
            i,
            found.filter(|smaller| smaller.bytes + excess <= variant.bytes)?,
        ))
    };
    let found = (0..plan.len()).rev().find_map(smaller);
    found.map(|(i, variant)| plan[i] = Some(variant)).is_some()
}
