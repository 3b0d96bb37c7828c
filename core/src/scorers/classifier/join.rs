//! The ways in which the index's sums and the network's scores become a classifier's top k.

use crate::format::Reranking;
use crate::kernels::Real;
use crate::kernels::fixed::Fixed;
use crate::scorers::scores::{
    MAX_TOP_K, MIN_TOP_K, NetworkScore, Scale, TopScore, sort, top_most, top_three,
};

/// The top k of the index alone.
#[inline(never)]
pub(crate) fn by_index<'l>(
    sums: &[i32],
    scale: Scale,
    room: &'l mut [TopScore; MAX_TOP_K],
) -> &'l [TopScore] {
    let top_k = top_three(sums, room);
    (top_k.iter_mut()).for_each(|own| own.score = scale.score(own.score));
    top_k
}

/// Has the network `score` the index's best answers, unless one is far ahead, and sets the `scale`
/// of the others.
#[inline(always)]
pub(crate) fn rerank<'l, 's>(
    rule: &Reranking,
    sums: &[i32],
    scale: &mut Scale,
    room: &'l mut [TopScore; MAX_TOP_K],
    score: impl FnOnce(&[TopScore]) -> &'s [i32],
) -> &'l [TopScore] {
    let is_decided = matches!(by_index(sums, *scale, room), [first, second, ..]
        if Fixed(first.score) - Fixed(second.score) > Fixed::from_f32(rule.lead));
    if is_decided {
        scale.unit = (Fixed(scale.unit) * Fixed::from_f32(rule.stretch)).0;
        scale.base = Fixed::from_f32(rule.base).0;
        let top_k = room
            .get_mut(..MIN_TOP_K.min(sums.len()))
            .unwrap_or_default();
        for entry in &mut *top_k {
            entry.score = scale.score(*sums.get(entry.position).unwrap_or(&0));
        }
        return top_k;
    }
    let top_k = top_most(sums, room);
    let own = score(top_k);
    scale.base = i32::MAX;
    for (entry, &own) in top_k.iter_mut().zip(own) {
        entry.score = entry.score.wrapping_mul(scale.unit).wrapping_add(own);
        scale.base = scale.base.min(own);
    }
    sort(top_k);
    top_k
}

/// Adds the index's `sums` to the network's `scores`. Returns the top k, and the network's part in the best.
#[inline(never)]
pub(crate) fn join<'l, R: Real>(
    sums: &[i32],
    unit: R,
    scores: &mut [i32],
    room: &'l mut [TopScore],
) -> (&'l [TopScore], NetworkScore) {
    let of_index = |position| {
        sums.get(position)
            .map_or(R::zeroed(), |&sum| unit.times(sum))
    };
    for (position, score) in scores.iter_mut().enumerate() {
        *score = (bytemuck::must_cast::<_, R>(*score) + of_index(position)).rank();
    }
    let top_k = top_three(scores, room);
    let best = top_k.first().map_or(0, |best| best.position);
    let (mut own, mut rival) = (0, None);
    for (position, &score) in scores.iter().enumerate() {
        let of_network = (R::from_rank(score) - of_index(position)).rank();
        match position == best {
            true => own = of_network,
            false => rival = rival.max(Some(of_network)),
        }
    }
    let margin = rival.map_or(own, |rival| {
        (R::from_rank(own) - R::from_rank(rival)).rank()
    });
    (top_k, NetworkScore { own, margin })
}
