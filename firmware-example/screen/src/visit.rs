//! Where one visitor has got to, and what each action does about it.

use hcnn::Engine;
use hcnn::conversation::{self, Context, Conversation, Word};
use heapless::String;

use crate::flow::Steps;
use crate::frame::Action;

/// The bytes of a question that can be typed.
pub const LONGEST_QUESTION: usize = 128;

/// For a model that was exported without a screen's words.
const USUAL_WORDS: [&str; 8] = [
    "Information",
    "What would you like to know?",
    "Type your question",
    "Ask",
    "",
    "Still there?",
    "Questions that get no answer are saved.",
    "qwertyuiop\nasdfghjkl'\nzxcvbnm\t1234567890\n-/:.,'&+#?",
];

/// What the screen shows and asks.
pub struct Source<'s, 'a> {
    /// Give it the time before each update, if there is a clock.
    pub conversation: &'s Conversation<'a>,
    /// It is left reset.
    pub engine: &'s mut Engine<'a>,
    /// The keeper's colour, words and tiles.
    pub settings: conversation::Screen<'a>,
    /// Whether to tell visitors that their questions are kept.
    pub is_logged: bool,
}

impl<'a> Source<'_, 'a> {
    pub(crate) fn word(&self, context: &Context, word: Word) -> &'a str {
        match self.settings.word(context, word) {
            "" => USUAL_WORDS.get(word as usize).unwrap_or(&""),
            own => own,
        }
    }

    /// The language after that of `context`, if the model has several.
    pub(crate) fn next_language(&self, context: &Context) -> Option<&'a str> {
        let own = self.conversation.last_reply(context).language();
        let all = || self.conversation.languages();
        let mut later = all().chain(all()).skip_while(|&code| code != own);
        later.nth(1).filter(|&code| code != own)
    }
}

/// A reply that has just been given, for a log or a lamp.
#[non_exhaustive]
pub struct Turn {
    /// The conversation before it.
    pub before: Context,
    /// What was typed. It is empty for a button.
    pub question: String<LONGEST_QUESTION>,
    /// [`Conversation::last_reply`] gives the reply from this.
    pub after: Context,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Start,
    Topics,
    Typing,
    Reply,
}

#[derive(Default, PartialEq)]
pub struct Visit {
    pub page: Page,
    pub context: Context,
    pub typed: String<LONGEST_QUESTION>,
    /// Its choices are the completions, and it is due once what is typed has changed.
    pub completions: Context,
    pub are_completions_due: bool,
    /// Counts the keyboard's layers.
    pub layer: usize,
    /// The first row in view.
    pub first_row: usize,
}

impl Visit {
    pub fn complete(&mut self, source: &mut Source<'_, '_>) {
        self.completions =
            (source.conversation).complete(source.engine, &self.context, self.typed.as_bytes());
        source.engine.reset();
        (self.are_completions_due, self.first_row) = (false, 0);
    }

    fn open(&mut self, page: Page) {
        *self = Self {
            page,
            context: self.context,
            ..Self::default()
        };
    }

    pub fn act(
        &mut self,
        action: Action,
        steps: Steps,
        source: &mut Source<'_, '_>,
    ) -> Option<Turn> {
        let (conversation, before) = (source.conversation, self.context);
        let (mut after, mut question) = (before, String::new());
        match action {
            Action::Tile(place) => {
                after = source
                    .settings
                    .tiles(conversation, &before)
                    .nth(place as usize)?
                    .context
            }
            Action::Topic(place) => after = conversation.topics(before).nth(place as usize)?,
            Action::Choice(place) => _ = conversation.pick(&mut after, place as usize)?,
            Action::Completion(place) => {
                after = self.completions;
                conversation.pick(&mut after, place as usize)?;
            }
            Action::Ask => {
                question = core::mem::take(&mut self.typed);
                conversation.ask(source.engine, &mut after, question.as_bytes());
                source.engine.reset();
            }
            _ => {
                self.change(action, steps, source);
                return None;
            }
        }
        self.context = after;
        self.open(Page::Reply);
        Some(Turn {
            before,
            question,
            after,
        })
    }

    /// Takes an action that asks nothing.
    fn change(&mut self, action: Action, steps: Steps, source: &Source<'_, '_>) {
        match action {
            Action::Home => {
                self.context.reset();
                self.open(Page::Start);
            }
            Action::Topics => self.open(Page::Topics),
            Action::Type => self.open(Page::Typing),
            Action::Language => {
                let code = source.next_language(&self.context).unwrap_or_default();
                source
                    .conversation
                    .set_language(&mut self.context, code.as_bytes());
                self.first_row = 0;
            }
            Action::Up => self.first_row = steps.up.unwrap_or(self.first_row),
            Action::Down => self.first_row = steps.down.unwrap_or(self.first_row),
            Action::Layer => self.layer += 1,
            Action::Key(' ') if self.typed.is_empty() || self.typed.ends_with(' ') => {}
            Action::Key(letter) => _ = self.typed.push(letter),
            Action::Erase => _ = self.typed.pop(),
            Action::Clear => self.typed.clear(),
            _ => {}
        }
        let is_edit = matches!(action, Action::Key(_) | Action::Erase | Action::Clear);
        self.are_completions_due |= is_edit && source.settings.suggests();
    }
}
