//! What a screen shows besides the replies: the keeper's colour, words and tiles.

use super::buttons::giving;
use super::context::{Context, Topic};
use super::{Conversation, Text};
use crate::format::{Body, Header, ScreenSettings, sections, string};

/// One of a screen's own texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Word {
    /// The name at the top.
    Title,
    /// The heading above the field.
    Welcome,
    /// What an empty field says.
    Field,
    /// The key that asks.
    Ask,
    /// Where to turn when the kiosk does not know, in Markdown.
    Help,
    /// The warning before the idle reset.
    Idle,
    /// What tells visitors that their questions are kept.
    Notice,
    /// The keyboard: a character a key, with a line feed between rows and a tab between layers.
    Keys,
}

/// The settings under `[screen]`. A model that lacks them has the usual ones, and no words or tiles.
#[derive(Clone, Copy, Debug)]
pub struct Screen<'a>(ScreenSettings<'a>);

/// A starting question.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// What to show on its button.
    pub question: Text<'a>,
    /// The context once it is picked. [`Conversation::last_reply`] gives its reply.
    pub context: Context,
}

impl<'a> Screen<'a> {
    /// `bytes` are those that the conversation's model was made from.
    pub fn new(conversation: &Conversation<'_>, bytes: &'a [u8]) -> Self {
        let body = bytes.get(Header::SIZE..conversation.model.size());
        let mut found = None;
        for section in sections(body.unwrap_or_default()).map_while(Result::ok) {
            if section.tag == ScreenSettings::TAG {
                _ = section.decode_into(&mut found);
            }
        }
        Self(found.unwrap_or(ScreenSettings::USUAL))
    }

    /// That of the top and of the buttons: red, green and blue.
    pub const fn colour(&self) -> [u8; 3] {
        self.0.colour
    }

    /// How long after the last touch the screen starts again; 0 for never.
    pub const fn idle_seconds(&self) -> u32 {
        self.0.idle_seconds
    }

    /// Whether to show [`Conversation::complete`]'s questions during typing.
    pub const fn suggests(&self) -> bool {
        self.0.suggests
    }

    /// A word in the language of `context`. It is empty if the model has none.
    pub fn word(&self, context: &Context, word: Word) -> &'a str {
        self.string(context, word as usize)
    }

    /// The tiles that exist today, for the visitor of `context`.
    pub fn tiles<'c>(
        &self,
        conversation: &'c Conversation<'c>,
        context: &Context,
    ) -> impl Iterator<Item = Tile<'c>> + use<'a, 'c>
    where
        'a: 'c,
    {
        let (screen, mut start) = (*self, *context);
        start.set_asked(0);
        let tiles = self.0.tiles.as_chunks().0.iter().enumerate();
        tiles.filter_map(move |(place, &[a, b, c, d])| {
            let [answer, row] = [[a, b], [c, d]].map(u16::from_le_bytes);
            let mut context = giving(start, Topic { answer, row });
            let usual = conversation.last_reply(&context).understood()?;
            let question = match screen.string(&context, Word::Keys as usize + 1 + place) {
                "" => usual,
                own => {
                    // "Are you open on Sunday?" is not about now.
                    conversation.clock.listen(&mut context, own.as_bytes());
                    own.into()
                }
            };
            (conversation.clock.shows(answer)).then_some(Tile { question, context })
        })
    }

    fn string(&self, context: &Context, place: usize) -> &'a str {
        let count = Word::Keys as usize + 1 + self.0.tiles.len() / 4;
        let number = count
            .saturating_mul(context.language.into())
            .saturating_add(place);
        string(self.0.strings, self.0.ends, number).unwrap_or_default()
    }
}
