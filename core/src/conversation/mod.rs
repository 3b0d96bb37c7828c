//! Tables, follow-ups and languages, on top of the engine's decision.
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
mod complete;
mod context;
mod dialogue;
mod language;
mod likeness;
mod names;
mod plain;
mod reply;
mod turn;
mod words;

pub use context::Context;
pub use reply::{Choice, Reply, Text};

use crate::format::{Body, Dialogue, Error, Header, sections};
use crate::{Engine, Model, Ranking};

/// A longer question, in bytes, is left to the scorers: it names no row and picks no choice.
pub const MAX_QUESTION: usize = 256;

/// A model's tables, follow-ups and languages. With a model that has none, it gives the engine's
/// replies, and lets the visitor pick among their choices.
#[derive(Clone, Copy, Debug)]
pub struct Conversation<'a> {
    model: &'a Model<'a>,
    dialogue: Dialogue<'a>,
}

impl<'a> Conversation<'a> {
    /// `bytes` are those that `model` was made from.
    pub fn new(model: &'a Model<'a>, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut dialogue = None;
        let body = bytes.get(Header::SIZE..model.size());
        for section in sections(body.ok_or(Error::Damaged)?) {
            let section = section?;
            if section.tag == Dialogue::TAG && section.decode_into(&mut dialogue).is_err() {
                return Err(Error::InvalidSection(Dialogue::TAG));
            }
        }
        let dialogue = dialogue.unwrap_or_default();
        Ok(Self { model, dialogue })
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
        engine.reset();
        engine.push(question);
        self.reply(&engine.rank(), context, question)
    }

    /// [`Self::ask`] for a question that the engine has ranked. A program that has not kept all of
    /// a long question passes an empty one.
    pub fn reply(
        &self,
        ranking: &Ranking<'_>,
        context: &mut Context,
        question: &[u8],
    ) -> Reply<'_> {
        let question = if question.len() > MAX_QUESTION {
            &[]
        } else {
            question
        };
        let confidence = match self.dialogue.languages {
            0 => plain::take(ranking, context, question),
            _ => turn::take(self, ranking, context, question),
        };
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
        context.is_language_set = found.is_some().into();
        found.is_some()
    }
}
