//! Greetings, thanks, goodbyes and calls for help, which a sheet need not answer itself.

use super::Conversation;
use super::context::{Context, NONE, Topic};
use super::phrases::{MOST_WORDS, Phrases};
use crate::format::{SmallTalk, string};

pub(super) const HAS_SMALL_TALK: bool = cfg!(feature = "small-talk");

impl<'a> SmallTalk<'a> {
    /// The kind of small talk that is all of `question`, and a bit for each language that it may be in.
    #[doc(hidden)]
    #[inline(never)]
    pub fn read(&self, question: &[u8]) -> Option<(u16, u8)> {
        let (mut kind, mut languages, mut phrases) = (0, 0, Phrases::new(self.phrases));
        for (code, _) in phrases.read(question) {
            if code & (Self::KIND | Self::FILLER) == 0 {
                return None;
            } else if code & Self::KIND > kind {
                (kind, languages) = (code & Self::KIND, (code >> 8) as u8);
            }
        }
        (kind != 0 && phrases.words <= MOST_WORDS).then_some((kind, languages))
    }

    /// The label of `answer`, if it is small talk.
    pub(super) fn label(answer: u16) -> Option<&'static str> {
        let label = Self::LABELS.get(usize::from(answer.wrapping_sub(Self::FIRST)));
        label.copied().filter(|_| HAS_SMALL_TALK)
    }

    /// Its text, likewise.
    pub(super) fn text(&self, answer: u16, language: u8) -> Option<&'a str> {
        Self::label(answer)?;
        let first = usize::from(language) * Self::LABELS.len();
        string(
            self.strings,
            self.ends,
            first + usize::from(answer - Self::FIRST),
        )
    }
}

impl Conversation<'_> {
    /// Gives the reply to small talk in place of what `context` has, unless that is the sheet's own.
    /// Returns whether it has.
    #[inline(never)]
    pub(super) fn chat(&self, context: &mut Context, question: &[u8]) -> bool {
        let Some((kind, languages)) = self.small_talk.read(question) else {
            return false;
        };
        let place = kind.min(SmallTalk::PERSON - 1) - 1;
        let answer = *(self.small_talk.answers.get(usize::from(place))).unwrap_or(&NONE);
        if context.given.answer != NONE && (answer < SmallTalk::FIRST || kind == SmallTalk::PERSON)
        {
            return false;
        }
        let is_spoken = languages >> (context.language & 7) & 1 != 0;
        if !context.is_language_set() && !is_spoken && languages != 0 {
            context.language = languages.trailing_zeros() as u8;
        }
        (context.given, context.guesses) = (Topic::plain(answer), [Topic::NONE; _]);
        true
    }
}
