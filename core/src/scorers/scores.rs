//! What a scorer of any kind hands to the decision.

use crate::kernels::Real;
use crate::kernels::fixed::Fixed;

/// The most answers that a scorer puts in order before the others.
pub(crate) const MAX_TOP_K: usize = crate::format::Reranking::ANSWERS;

/// The fewest, which is as many as may be offered as choices.
pub(crate) const MIN_TOP_K: usize = 3;

/// How well the answers suit the text so far. Each score is held as its
/// [`Real::rank`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scores<'a> {
    /// Unless an answer leads, its score is its value at this `scale`.
    pub(crate) values: &'a [i32],
    pub(crate) scale: Scale,
    /// The answers with the highest values, and scores of their own that no other's is above; the
    /// best first.
    pub(crate) top_k: &'a [TopScore],
    /// The answer that each value is for; empty when every answer has one.
    pub(crate) shortlist: &'a [u32],
    /// How much of the question the model knows, from 0 to 1; held like a score.
    pub(crate) known_share: i32,
    /// Whether the scores are f32, and not fixed point.
    pub(crate) are_floats: bool,
    /// What else speaks for the best answer, in a model of fixed answers.
    pub(crate) support: Option<&'a Support>,
}

/// Makes a score of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    pub(crate) unit: i32,
    pub(crate) base: i32,
}

impl Scale {
    pub(crate) const PLAIN: Self = Self { unit: 1, base: 0 };

    #[inline(always)]
    pub(crate) const fn score(self, value: i32) -> i32 {
        value.wrapping_mul(self.unit).wrapping_add(self.base)
    }
}

/// One of the best answers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TopScore {
    pub(crate) score: i32,
    /// Its place among the values.
    pub(crate) position: usize,
}

impl TopScore {
    const LOWEST: Self = Self {
        score: i32::MIN,
        position: 0,
    };
}

/// What a classifier knows of its best answer besides the score. Scores are held as in [`Scores`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Support {
    /// How it matches the question's key words, in a model that has them.
    pub(crate) matched: Option<Match>,
    /// [`Match::held`] for the second-best answer.
    pub(crate) rival_held: u32,
    pub(crate) network: NetworkScore,
    /// The question's words.
    pub(crate) words: u32,
    /// One of the question's details rules it out.
    pub(crate) has_conflict: bool,
}

/// The network's part of the best answer's score. It is zero unless the network scored every answer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NetworkScore {
    pub(crate) own: i32,
    /// How far that is above the most that it gives any other answer.
    pub(crate) margin: i32,
}

/// What one answer has of a question's key words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Match {
    /// The information in the question's keys, where 255² is that of one unknown word.
    pub(crate) asked: u32,
    /// The same, times the answer's strength for each.
    pub(crate) held: u32,
    /// The distinct keys.
    pub(crate) keys: u8,
    /// Those that no answer has.
    pub(crate) unknown: u8,
    /// The answer has them all.
    pub(crate) is_whole: bool,
    /// One that it lacks stands where its own question has a strong one.
    pub(crate) is_swapped: bool,
    /// The question negates one of its key words; or, in a blob with no details, has another number.
    pub(crate) has_conflict: bool,
}

impl Scores<'_> {
    /// [`Self::are_floats`], as the compiler can see that it is false in a build with no f32.
    #[inline(always)]
    pub(crate) const fn are_floats(&self) -> bool {
        (crate::Part::F32.is_built() || cfg!(feature = "passages")) && self.are_floats
    }

    /// A number that is held like a score.
    pub(crate) fn float(&self, number: i32) -> f32 {
        match self.are_floats() {
            true => f32::from_rank(number),
            false => Fixed(number).to_f32(),
        }
    }

    /// The answer that the value at `position` is for.
    pub(crate) fn answer(&self, position: usize) -> usize {
        let listed = self.shortlist.get(position);
        (listed.filter(|_| cfg!(feature = "passages"))).map_or(position, |&answer| answer as usize)
    }

    /// Where the value is for an `answer` that has one.
    pub(crate) fn position(&self, answer: usize) -> usize {
        let mut listed = self.shortlist.iter();
        let found = listed.position(|&listed| listed as usize == answer);
        (found.filter(|_| cfg!(feature = "passages"))).unwrap_or(answer)
    }

    #[inline(never)]
    pub(crate) fn score(&self, position: usize) -> Option<i32> {
        match self.top_k.iter().find(|own| own.position == position) {
            Some(entry) => Some(entry.score),
            None => Some(self.scale.score(*self.values.get(position)?)),
        }
    }

    /// The position that ranks next, after those that `cursor` has passed. Of equal values, the
    /// first ranks highest. Past the top k, each costs a pass over the values.
    #[inline(never)]
    pub(crate) fn next(&self, cursor: &mut Cursor) -> Option<usize> {
        let key = |position| Some((*self.values.get(position)?, usize::MAX - position));
        let position = match self.top_k.get(cursor.top_k) {
            Some(entry) => {
                cursor.top_k += 1;
                entry.position
            }
            None => next_below(self.values, cursor.lowest?)?,
        };
        if (cursor.lowest).is_none_or(|lowest| key(position) < key(lowest)) {
            cursor.lowest = Some(position);
        }
        Some(position)
    }
}

/// How far the answers have been gone through, best first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    top_k: usize,
    /// The position of the lowest value so far.
    lowest: Option<usize>,
}

fn next_below(values: &[i32], previous: usize) -> Option<usize> {
    let ceiling = *values.get(previous)?;
    let (mut best, mut floor) = (None, i32::MIN);
    for (position, &value) in values.iter().enumerate() {
        if value > floor && (value < ceiling || (value == ceiling && position > previous)) {
            (best, floor) = (Some(position), value);
        }
    }
    best
}

/// Finds the three highest `values`, or as many as there are, in order.
#[inline(never)]
pub(crate) fn top_three<'l>(values: &[i32], room: &'l mut [TopScore]) -> &'l mut [TopScore] {
    let [mut first, mut second, mut third] = [TopScore::LOWEST; MIN_TOP_K];
    let mut rest = values;
    while let Some((&score, after)) = rest.split_first() {
        rest = after;
        if score > third.score {
            let position = values.len() - rest.len() - 1;
            third = TopScore { score, position };
            if score > second.score {
                core::mem::swap(&mut second, &mut third);
                if score > first.score {
                    core::mem::swap(&mut first, &mut second);
                }
            }
        }
    }
    if let Some(room) = room.first_chunk_mut() {
        *room = [first, second, third];
    }
    (room.get_mut(..MIN_TOP_K.min(values.len()))).unwrap_or_default()
}

/// [`top_three`] for as many as a network reranks.
#[inline(never)]
pub(crate) fn top_most<'l>(
    values: &[i32],
    room: &'l mut [TopScore; MAX_TOP_K],
) -> &'l mut [TopScore] {
    room.fill(TopScore::LOWEST);
    let mut floor = i32::MIN;
    for (position, &score) in values.iter().enumerate() {
        if score > floor {
            insert(room, TopScore { score, position });
            floor = room[MAX_TOP_K - 1].score;
        }
    }
    (room.get_mut(..MAX_TOP_K.min(values.len()))).unwrap_or_default()
}

/// Puts `new` in its place in `top_k`, over the last.
#[inline(never)]
fn insert(mut top_k: &mut [TopScore], new: TopScore) {
    while let [before @ .., last] = top_k {
        match before.last() {
            Some(&above) if above.score < new.score => *last = above,
            _ => return *last = new,
        }
        top_k = before;
    }
}

/// Puts `top_k` in order again after their scores have changed.
pub(crate) fn sort(top_k: &mut [TopScore]) {
    for count in 2..=top_k.len() {
        if let Some(sorted @ &mut [.., new]) = top_k.get_mut(..count) {
            insert(sorted, new);
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    use super::*;

    #[test]
    fn leaders_come_first_in_their_own_order_and_then_the_rest() {
        let mut random = fastrand::Rng::with_seed(1);
        for (count, room) in (1..40).flat_map(|count| [(count, 3), (count, MAX_TOP_K)]) {
            let values: Vec<i32> = (0..count).map(|_| random.i32(-9..9)).collect();
            let mut expected: Vec<usize> = (0..count).collect();
            expected.sort_by_key(|&position| -values[position]);

            let mut top_k = [TopScore::default(); MAX_TOP_K];
            let top_k = match room {
                MIN_TOP_K => top_three(&values, &mut top_k),
                _ => top_most(&values, &mut top_k),
            };
            let bonus = |position: usize| position as i32 % 5;
            (top_k.iter_mut()).for_each(|own| own.score += bonus(own.position));
            sort(top_k);
            expected[..room.min(count)].sort_by_key(|&own| -values[own] - bonus(own));

            let scores = Scores {
                values: &values,
                scale: Scale::PLAIN,
                top_k,
                shortlist: &[],
                known_share: 0,
                are_floats: false,
                support: None,
            };
            let mut cursor = Cursor::default();
            let found: Vec<_> = core::iter::from_fn(|| scores.next(&mut cursor)).collect();
            assert_eq!(found, expected);
        }
    }
}
