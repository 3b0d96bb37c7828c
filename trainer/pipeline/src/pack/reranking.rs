//! Finds how much of the network's work can be skipped, with held-out questions ranked as well.

use hcnn::format::Reranking;

use crate::maths::linear::rank_of;
use crate::maths::regression::Case;
use crate::maths::similarity::largest;

/// With fewer held-out questions, a loss of the size that matters would not show.
const FEWEST_CASES: usize = 200;

/// The share of the questions whose answer may leave the first place, or the first three, beyond
/// one standard error.
const MOST_LOST: f32 = 0.001;

/// The share whose best guess may change, for better or worse, when the network is skipped.
const MOST_CHANGED: f32 = 0.001;

/// A smaller lead leaves the second guess likely enough to be offered.
const LEAST_LEAD: f32 = 2.0;

/// One question's scores.
struct Scored {
    index: Vec<f32>,
    joined: Vec<f32>,
    reranked: Vec<f32>,
    right: usize,
}

impl Scored {
    fn new(case: &Case, weights: [f32; 2]) -> Self {
        let [network, index] =
            [0, 1].map(|i| Vec::from_iter(case.columns[i].iter().map(|x| x * weights[i])));
        let joined: Vec<f32> = index.iter().zip(&network).map(|(a, b)| a + b).collect();
        let leaders = largest(&index, Reranking::ANSWERS);
        let least = (leaders.iter().map(|own| network[own.0])).fold(f32::MAX, f32::min);
        let mut reranked: Vec<f32> = index.iter().map(|score| score + least).collect();
        for (answer, _) in leaders {
            reranked[answer] = joined[answer];
        }
        Self {
            index,
            joined,
            reranked,
            right: case.right,
        }
    }
}

/// The best answer, its score, and its lead over the next.
fn best(scores: &[f32]) -> (usize, f32, f32) {
    let two = largest(scores, 2);
    (two[0].0, two[0].1, two[0].1 - two[1].1)
}

/// A [`Reranking`]'s lead, stretch and base. The cases' columns and the `weights` are the network's and then the index's. `None` if the
/// network should score every answer.
pub(super) fn choose(cases: &[Case], weights: [f32; 2]) -> Option<[f32; 3]> {
    if cases.len() < FEWEST_CASES || cases[0].columns[0].len() < Reranking::ANSWERS {
        return None;
    }
    let mut cases: Vec<Scored> = cases.iter().map(|own| Scored::new(own, weights)).collect();
    let all = cases.len() as f32;
    for places in [1, 3] {
        let outcome =
            |own: &Scored| [&own.joined, &own.reranked].map(|s| rank_of(s, own.right) < places);
        let count = |wanted| cases.iter().filter(|own| outcome(own) == wanted).count() as f32;
        let (lost, won) = (count([true, false]), count([false, true]));
        if lost - won - (lost + won).sqrt() > MOST_LOST * all {
            return None;
        }
    }

    cases.sort_by_cached_key(|own| std::cmp::Reverse(best(&own.index).2.to_bits()));
    let mut changed = (cases.iter()).filter(|own| best(&own.index).0 != best(&own.reranked).0);
    let lead = changed
        .nth((MOST_CHANGED * all) as usize)
        .map_or(0.0, |own| best(&own.index).2);
    let lead = lead.max(LEAST_LEAD);
    cases.retain(|own| best(&own.index).2 > lead);
    // Skipped questions get, on average, the best score and the lead that the network would give.
    let means = |scores: fn(&Scored) -> &[f32]| {
        let each = cases.iter().map(|own| best(scores(own)));
        let count = cases.len().max(1) as f32;
        each.fold([0.0, 1e-6], |[a, b], own| {
            [a + own.1 / count, b + own.2 / count]
        })
    };
    let (alone, joined) = (means(|own| &own.index), means(|own| &own.reranked));
    let stretch = joined[1] / alone[1];
    Some([lead, stretch, joined[0] - stretch * alone[0]])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The network alone knows the answer, which the index puts at `place`, `step` apart.
    fn cases(place: usize, step: f32) -> Vec<Case> {
        let network = (0..100).map(|answer| 30.0 * f32::from(answer == place));
        let index = (0..100).map(|answer| -step * answer as f32);
        let case = Case::new(vec![network.collect(), index.collect()], place);
        vec![case; 300]
    }

    #[test]
    fn the_network_scores_all_answers_if_it_finds_some_far_down() {
        let is_reranked = [0, 7, 8].map(|place| choose(&cases(place, 0.1), [1.0; 2]).is_some());
        assert_eq!(is_reranked, [true, true, false]);
        assert!(choose(&cases(0, 0.1)[..50], [1.0; 2]).is_none());
    }

    #[test]
    fn it_is_skipped_only_beyond_the_leads_that_it_overturns() {
        let [lead, stretch, base] =
            choose(&[cases(1, 5.0), cases(0, 10.0)].concat(), [1.0; 2]).unwrap();
        assert_eq!(lead, 5.0);
        assert!((stretch - 4.0).abs() < 1e-3 && (base - 30.0).abs() < 1e-3);
    }
}
