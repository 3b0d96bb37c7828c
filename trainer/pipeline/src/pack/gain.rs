//! Leaves out a slow scorer, unless held-out questions show that it is worth its time.

use std::slice::from_ref;

use super::packer::{Packer, Plan};
use super::plan::plans;
use super::search::{Search, hits_and_loss, weigh};
use crate::Result;
use crate::learn::scorer::Need;

/// Makes each unproven scorer an optional one, or removes it. It must come before any planning.
pub(super) fn settle(packer: &mut Packer<'_>) -> Result<()> {
    for i in (0..packer.infos.len()).rev() {
        let Need::Unproven { least_gain, remedy } = packer.infos[i].need else {
            continue;
        };
        if !packer.trials.is_empty() && gains(packer, i, least_gain)? {
            packer.infos[i].need = Need::Optional;
        } else {
            let reason = "is slow and shows no clear gain on held-out questions";
            packer.leave_out(i, &format!("{reason}; to keep it, {remedy}"));
        }
    }
    Ok(())
}

fn gains(packer: &mut Packer<'_>, scorer: usize, least_gain: u8) -> Result<bool> {
    let with = plans(packer, 0, None).swap_remove(0);
    let mut without = with.clone();
    without[scorer] = None;
    packer.prepare_trials(from_ref(&with))?;
    let mut search = Search::new(packer);
    let mut hits = |plan: &Plan| -> Result<Vec<bool>> {
        let (cases, _) = search.cases(plan)?;
        let weights = weigh(&cases, &packer.signals(plan));
        let is_hit = |case| hits_and_loss(from_ref(case), &weights).0 > 0.0;
        Ok(cases.iter().map(is_hit).collect())
    };
    Ok(is_clearly_better(
        &hits(&with)?,
        &hits(&without)?,
        least_gain,
    ))
}

/// Whether the lead, less two of its standard errors, is still above `least_gain` percent.
fn is_clearly_better(hits: &[bool], others: &[bool], least_gain: u8) -> bool {
    let count = |pair| hits.iter().zip(others).filter(|&own| own == pair).count() as f32;
    let (won, lost) = (count((&true, &false)), count((&false, &true)));
    won - lost - 2.0 * (won + lost).sqrt() > f32::from(least_gain) / 100.0 * hits.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_that_is_small_or_that_chance_could_give_is_no_gain() {
        for (won, lost, expected) in [
            (0, 0, false),
            (9, 0, false),
            (16, 0, true),
            (0, 16, false),
            (62, 38, false),
            (64, 36, true),
        ] {
            let outcomes =
                |wins: bool| [vec![wins; won], vec![!wins; lost], vec![true; 500]].concat();
            assert_eq!(
                is_clearly_better(&outcomes(true), &outcomes(false), 1),
                expected,
                "{won} to {lost}"
            );
        }
    }
}
