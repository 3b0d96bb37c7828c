//! Keeps a reply to the answers that exist today.

use super::Conversation;
use super::context::{Context, NONE, Topic};
use crate::Ranking;
use crate::text::Phrasing;

/// So many answers may share a question, each for its own dates.
const MOST_SEASONS: usize = 12;

impl Conversation<'_> {
    /// Takes the others out of `context`, and returns whether there were any.
    #[inline(never)]
    pub(super) fn drop_absent(
        &self,
        ranking: &Ranking<'_>,
        context: &mut Context,
        typed: &[u8],
    ) -> bool {
        let is_absent = |own: &Topic| !self.clock.shows(own.answer);
        let (given, guesses) = (context.given, context.guesses);
        if !is_absent(&given) && !guesses.iter().any(is_absent) {
            return false;
        }
        // A summer's notice and a winter's may have one question.
        let phrasing = |answer: u16| {
            Some(Phrasing::of(
                self.model.own_question(answer.into())?.as_bytes(),
            ))
        };
        let meant = match given.answer {
            NONE => Some(Phrasing::of(typed)),
            answer => phrasing(answer),
        };
        let mut best = ranking
            .best_answers()
            .take(MOST_SEASONS)
            .map(|own| Topic::plain(own as u16));
        let twin =
            best.find(|own| !is_absent(own) && meant.is_some() && phrasing(own.answer) == meant);
        (context.given, context.guesses) = (twin.unwrap_or(Topic::NONE), [Topic::NONE; _]);
        let kept = guesses
            .into_iter()
            .filter(|own| twin.is_none() && !is_absent(own));
        kept.for_each(|own| context.offer(own));
        true
    }
}
