//! The ways in which the index's sums and the network's scores become a classifier's leaders.

use crate::format::Reranking;
use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::scores::{Leader, MAX_LEADERS, MIN_LEADERS, Parts, Scale, lead, lead_most, sort};

/// The leaders of the index alone.
#[inline(never)]
pub(crate) fn by_index<'l>(
    sums: &[i32],
    scale: Scale,
    room: &'l mut [Leader; MAX_LEADERS],
) -> &'l mut [Leader] {
    let leaders = lead(sums, room);
    (leaders.iter_mut()).for_each(|own| own.score = scale.score(own.score));
    leaders
}

/// Has the network `score` the index's best answers, unless one is far ahead, and sets the `scale`
/// of the others.
#[inline(always)]
pub(crate) fn rerank<'l>(
    rule: &Reranking,
    sums: &[i32],
    scale: &mut Scale,
    room: &'l mut [Leader; MAX_LEADERS],
    score: impl FnOnce(&[Leader], &mut [i32]),
) -> &'l [Leader] {
    let is_decided = matches!(by_index(sums, *scale, room), [first, second, ..]
        if Fixed(first.score) - Fixed(second.score) > Fixed::from_f32(rule.lead));
    if is_decided {
        scale.unit = (Fixed(scale.unit) * Fixed::from_f32(rule.stretch)).0;
        scale.base = Fixed::from_f32(rule.base).0;
        let leaders = room
            .get_mut(..MIN_LEADERS.min(sums.len()))
            .unwrap_or_default();
        for leader in &mut *leaders {
            leader.score = scale.score(*sums.get(leader.position).unwrap_or(&0));
        }
        return leaders;
    }
    let (leaders, mut own) = (lead_most(sums, room), [0; MAX_LEADERS]);
    score(leaders, &mut own);
    scale.base = i32::MAX;
    for (leader, own) in leaders.iter_mut().zip(own) {
        leader.score = leader.score.wrapping_mul(scale.unit).wrapping_add(own);
        scale.base = scale.base.min(own);
    }
    sort(leaders);
    leaders
}

/// Adds the index's `sums` to the network's `scores`. Returns the leaders, and the parts of the best score.
#[inline(never)]
pub(crate) fn join<'l, R: Real>(
    sums: &[i32],
    unit: R,
    scores: &mut [i32],
    room: &'l mut [Leader],
) -> (&'l [Leader], Parts) {
    let of_index = |position| {
        sums.get(position)
            .map_or(R::zeroed(), |&sum| unit.times(sum))
    };
    for (position, score) in scores.iter_mut().enumerate() {
        *score = (bytemuck::must_cast::<_, R>(*score) + of_index(position)).rank();
    }
    let leaders = lead(scores, room);
    let parts = |position, score| [R::from_rank(score) - of_index(position), of_index(position)];
    let [best, next, ..] = *leaders else {
        let own = leaders
            .first()
            .map_or([0; 2], |only| parts(only.position, only.score).map(R::rank));
        return (leaders, Parts { own, leads: own });
    };
    let (own, mut most) = (
        parts(best.position, best.score),
        parts(next.position, next.score),
    );
    for (position, &score) in scores
        .iter()
        .enumerate()
        .filter(|own| own.0 != best.position)
    {
        for (most, part) in most.iter_mut().zip(parts(position, score)) {
            *most = R::from_rank(most.rank().max(part.rank()));
        }
    }
    let leads = [own[0] - most[0], own[1] - most[1]].map(R::rank);
    (
        leaders,
        Parts {
            own: own.map(R::rank),
            leads,
        },
    )
}
