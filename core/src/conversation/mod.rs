//! Tables, follow-ups, languages, small talk and opening hours, on top of the engine's decision.
//!
//! ```
//! use hcnn::conversation::{Context, Conversation};
//! use hcnn::{Error, Model, Workspace};
//!
//! fn talk(flash: &[u8], show: impl Fn(&str)) -> Result<(), Error> {
//!     let model = Model::from_bytes(flash)?;
//!     let conversation = Conversation::new(&model, flash)?;
//!     let mut workspace = Workspace::<1024>::new();
//!     let mut engine = workspace.engine(&model)?;
//!     let mut context = Context::new();
//!     for question in ["Where is the library?", "When does it close?"] {
//!         let reply = conversation.ask(&mut engine, &mut context, question.as_bytes());
//!         reply.text().for_each(&show);
//!     }
//!     Ok(())
//! }
//!
//! assert_eq!(talk(&[0xFF; 64], |text| print!("{text}")), Err(Error::Erased));
//! ```

mod buttons;
mod clock;
mod complete;
mod context;
mod dated;
mod dialogue;
mod language;
mod likeness;
mod names;
mod phrases;
mod plain;
mod reply;
mod screen;
mod small_talk;
mod turn;
mod two_questions;
mod words;

pub use clock::LocalTime;
pub use context::Context;
pub use reply::{Choice, Reply, Text};
pub use screen::{Screen, Tile, Word};

use crate::format::{Body, Dialogue, Error, Header, SmallTalk, Timetable, sections};
use crate::{Engine, Model, Ranking};
use clock::Clock;
use context::{NONE, Topic};
use small_talk::HAS_SMALL_TALK;

/// A longer question, in bytes, is left to the scorers: it names no row and picks no choice.
pub const MAX_QUESTION: usize = 256;

fn kept(question: &[u8]) -> &[u8] {
    Some(question)
        .filter(|own| own.len() <= MAX_QUESTION)
        .unwrap_or_default()
}

/// A model's tables, follow-ups and languages. With a model that has none, it gives the engine's
/// replies, and lets the visitor pick among their choices.
#[derive(Clone, Copy, Debug)]
pub struct Conversation<'a> {
    model: &'a Model<'a>,
    dialogue: Dialogue<'a>,
    small_talk: SmallTalk<'a>,
    clock: Clock<'a>,
}

impl<'a> Conversation<'a> {
    /// `bytes` are those that `model` was made from.
    pub fn new(model: &'a Model<'a>, bytes: &'a [u8]) -> Result<Self, Error> {
        let (mut dialogue, mut small_talk, mut clock) = (None, None, Clock::UNSET);
        let body = bytes.get(Header::SIZE..model.size());
        for section in sections(body.ok_or(Error::Damaged)?) {
            let section = section?;
            let decoded = match section.tag {
                Dialogue::TAG => section.decode_into(&mut dialogue),
                SmallTalk::TAG if HAS_SMALL_TALK => section.decode_into(&mut small_talk),
                Timetable::TAG if cfg!(feature = "clock") => {
                    clock.timetable = section.body;
                    continue;
                }
                _ => continue,
            };
            decoded.or(Err(Error::InvalidSection(section.tag)))?;
        }
        Ok(Self {
            model,
            dialogue: dialogue.unwrap_or_default(),
            small_talk: small_talk.unwrap_or_default(),
            clock,
        })
    }

    /// Tells it the time, for opening hours and dated answers. It has no clock of its own, so call
    /// this before each question. With `None`, or a time before the model was built, every answer
    /// exists and is its plain text.
    #[inline(always)]
    pub fn set_time(&mut self, now: Option<LocalTime>) {
        self.clock.set(now);
    }

    /// The model that it is part of.
    pub const fn model(&self) -> &'a Model<'a> {
        self.model
    }

    /// The labels of the answers that are only follow-ups, which the model does not count.
    #[doc(hidden)]
    pub fn follow_up_labels(&self) -> impl Iterator<Item = &'a str> {
        let languages = usize::from(self.dialogue.languages);
        let strings =
            (self.dialogue.first_row as usize).saturating_sub(languages * Dialogue::PHRASES);
        let answers =
            self.model.answer_count()..(strings / (1 + 2 * languages)).min(u16::MAX.into());
        answers.map(|answer| self.answer_string(answer as u16, 0))
    }

    /// Replies to a whole question, and moves `context` on.
    pub fn ask(
        &self,
        engine: &mut Engine<'_>,
        context: &mut Context,
        question: &[u8],
    ) -> Reply<'_> {
        engine.restart(question);
        self.answer(engine, context, question).0
    }

    /// [`Self::ask`] for a question that the engine has read, with the ranking that decided. A
    /// program that has not kept all of a long question passes an empty one.
    pub fn answer<'e>(
        &self,
        engine: &'e mut Engine<'_>,
        context: &mut Context,
        question: &[u8],
    ) -> (Reply<'_>, Ranking<'e>) {
        let mut first = kept(question);
        // Without the section, every engine must reply as one that lacks the feature.
        let second = (HAS_SMALL_TALK && !self.small_talk.phrases.is_empty())
            .then(|| self.split(engine, context, &mut first))
            .flatten();
        if self.clock.is_set() {
            self.leave_time_out(engine, context, first);
        }
        let ranking = engine.rank();
        let confidence = self.reply(&ranking, context, first).confidence();
        if let Some(second) = second {
            context.offer(second);
            self.clock.listen(context, question);
        }
        (Reply::new(self, *context, confidence), ranking)
    }

    /// [`Self::answer`] for a question that the engine has ranked. It takes two questions for one.
    #[inline(never)]
    pub fn reply(
        &self,
        ranking: &Ranking<'_>,
        context: &mut Context,
        question: &[u8],
    ) -> Reply<'_> {
        let (question, before) = (kept(question), *context);
        let mut confidence = match self.dialogue.languages {
            0 => plain::take(ranking, context, question),
            _ => turn::take(self, ranking, context, question),
        };
        let is_only_time = self.clock.listen(context, question);
        if is_only_time && self.has_hours(before) {
            // "And on Sunday?"
            (context.given, context.guesses) = (before.given, [Topic::NONE; _]);
            confidence = 1.0;
        } else if HAS_SMALL_TALK && !ranking.is_fixed && self.chat(context, question) {
            confidence = f32::from(context.given.answer != NONE);
        } else if self.clock.is_set()
            && context.asked() == 0
            && context.given.answer != NONE
            && before.guesses.contains(&context.given)
        {
            // A choice is for the time that it was offered for.
            context.set_asked(before.asked());
        }
        if self.clock.is_set() && self.drop_absent(ranking, context, question) {
            confidence = f32::from(context.given.answer != NONE);
        }
        Reply::new(self, *context, confidence)
    }

    /// The reply that left `context` as it is, to show it again. Its confidence is zero.
    pub fn last_reply(&self, context: &Context) -> Reply<'_> {
        Reply::new(self, *context, 0.0)
    }

    /// [`Engine::best_sentence`] of the passage that was just given, if `engine` ranked it first.
    pub fn best_sentence<'e>(&self, engine: &mut Engine<'e>, context: &Context) -> Option<&'e str> {
        let given = context.given.answer.into();
        let sentence = engine.best_sentence(given)?;
        (engine.rank().answer()?.index == given).then_some(sentence)
    }

    /// The codes of its languages, the sheet's own first.
    pub fn languages(&self) -> impl Iterator<Item = &'a str> {
        (0..self.dialogue.languages.max(1)).map(|language| self.code(language))
    }

    /// Makes every reply in `context` use the language with this code. For any other code it
    /// returns false, and the language is detected again.
    pub fn set_language(&self, context: &mut Context, code: &[u8]) -> bool {
        let found = self.languages().position(|own| own.as_bytes() == code);
        context.language = found.map_or(context.language, |found| found as u8);
        context.fix_language(found.is_some());
        found.is_some()
    }
}
