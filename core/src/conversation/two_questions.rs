//! Answers the first of two questions in one, and offers the second.

use super::Conversation;
use super::context::{Context, NONE, Topic};
use super::phrases::Phrases;
use crate::Engine;
use crate::format::SmallTalk;

/// Parts of so few words need not be worded as questions: "wifi and toilets".
const BRIEF: usize = 2;

impl Conversation<'_> {
    /// Where a second question starts, and whether both are worded as questions.
    #[inline(never)]
    fn second_question(&self, question: &[u8]) -> Option<(usize, bool)> {
        let mut phrases = Phrases::new(self.small_talk.phrases);
        let words = phrases.read(question).words;
        let (mut has_asked, mut joint, mut last) = (false, None, 0);
        for (place, (code, start)) in phrases.enumerate() {
            let (asks, joins) = (code & SmallTalk::ASKS != 0, code & SmallTalk::JOINS != 0);
            if question.get(last..start)?.contains(&b'?') {
                return Some((start, true));
            }
            match joint {
                Some(joint) if asks && has_asked => return Some((joint, true)),
                Some(joint) if !joins && place <= BRIEF + 1 && words <= place + BRIEF => {
                    return Some((joint, false));
                }
                _ => {}
            }
            joint = (joins && place > 0).then(|| joint.unwrap_or(start));
            (has_asked, last) = (has_asked || asks && place <= BRIEF, start);
        }
        None
    }

    /// The answer to a second question, if `question` is two that get different ones. `engine` has
    /// read it all, and is then left with the first.
    #[inline(never)]
    pub(super) fn split(
        &self,
        engine: &mut Engine<'_>,
        before: &Context,
        question: &mut &[u8],
    ) -> Option<Topic> {
        let (start, are_worded) = self.second_question(question)?;
        let (first, second) = question.split_at_checked(start)?;
        let mut given = |context: &mut Context, text| {
            engine.restart(text);
            let ranking = engine.rank();
            self.reply(&ranking, context, text);
            (context.given, ranking.is_fixed)
        };
        let (whole, is_fixed) = given(&mut { *before }, question);
        let mut context = *before;
        let [one, other] = [first, second].map(|text| given(&mut context, text).0);
        let is_asked = |own: Topic| own.answer != NONE && SmallTalk::label(own.answer).is_none();
        // "Lost and found" is one subject.
        let is_one = whole.answer != NONE && !are_worded && whole != one && whole != other;
        let are_two = is_asked(one) && is_asked(other) && one != other && !is_one && !is_fixed;
        *question = if are_two { first } else { question };
        engine.restart(question);
        are_two.then_some(other)
    }
}
