//! What the time changes about which answer is given.

use super::Conversation;
use super::context::{Context, NONE, Topic};
use crate::text::Phrasing;
use crate::{Engine, Ranking};

/// So many answers may share a question, each for its own dates.
const MOST_SEASONS: usize = 12;

impl Conversation<'_> {
    /// Whether the reply that left `context` has a schedule.
    pub(super) fn has_hours(&self, mut context: Context) -> bool {
        context.set_asked(0);
        self.last_reply(&context).open().is_some()
    }

    /// A date says nothing of the subject, and the scorers take it for words that the answer lacks. So
    /// where `question` gets no answer, `engine` is left with the rest of it, if that gets one with hours.
    #[inline(never)]
    pub(super) fn leave_time_out(
        &self,
        engine: &mut Engine<'_>,
        before: &Context,
        question: &[u8],
    ) {
        let replied = |engine: &mut Engine<'_>| {
            let mut context = *before;
            self.reply(&engine.rank(), &mut context, question);
            context
        };
        if self.clock.subject(question, &mut |_| {}) && replied(engine).given.answer == NONE {
            engine.reset();
            self.clock.subject(question, &mut |part| engine.push(part));
            if !self.has_hours(replied(engine)) {
                engine.restart(question);
            }
        }
    }

    /// Takes the answers that do not exist today out of `context`, and returns whether there were any.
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
