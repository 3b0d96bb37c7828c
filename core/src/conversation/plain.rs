//! A turn with a model that has no dialogue, in a fraction of the time and the stack.

use super::context::{Context, NONE, Topic};
use crate::text::hash::word_hashes;
use crate::text::{Rules, word_hash};
use crate::{MAX_CHOICES, Outcome, Ranking};

/// Two words for each place, and then those that may stand beside them.
const WORDS: [u32; 10] = word_hashes([
    "1", "first", "2", "second", "3", "third", "the", "one", "number", "please",
]);

/// Moves `context` on to the reply, and returns its confidence.
#[inline(never)]
pub(super) fn take(ranking: &Ranking<'_>, context: &mut Context, question: &[u8]) -> f32 {
    let offered = core::mem::replace(&mut context.guesses, [Topic::NONE; _]);
    let mut place = None;
    if offered[0].answer != NONE {
        Rules::V2.tokenise(question, &mut |token| {
            let Some(word) = token.word().map(word_hash) else {
                return;
            };
            place = match WORDS.iter().position(|&own| own == word) {
                Some(found) if found / 2 >= MAX_CHOICES => place,
                Some(found) if place.is_none() => Some(found / 2),
                _ => Some(MAX_CHOICES),
            };
        });
    }
    context.given = *place
        .and_then(|place| offered.get(place))
        .unwrap_or(&Topic::NONE);
    if context.given.answer != NONE {
        return 1.0;
    }
    if ranking.outcome() == Outcome::Answer {
        context.given.answer = ranking
            .best_answers()
            .next()
            .map_or(NONE, |best| best as u16);
    }
    for answer in ranking.offered() {
        context.offer(Topic::plain(answer as u16));
    }
    ranking.confidence()
}
