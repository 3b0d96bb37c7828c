//! What to show for a turn of a conversation.

use core::fmt;

use super::Conversation;
use super::clock::Clock;
use super::context::{Context, NONE, Topic};
use super::dialogue::{cell, split};
use crate::format::{Dialogue, SmallTalk};
use crate::{Guess, Outcome, Ranking};

/// A text with a row's cells filled in. It comes in pieces, which need no buffer. A piece is whole
/// characters, but may end anywhere in a word.
#[derive(Clone, Debug, Default)]
pub struct Text<'a> {
    /// What finds the hours that come first, and how many of their pieces have been given.
    lead: Option<(&'a Clock<'a>, Context, u16)>,
    /// Stands in place of `rest`.
    #[cfg(feature = "compressed-text")]
    compressed: Option<crate::format::Symbols<'a>>,
    rest: &'a str,
    row: &'a str,
    /// What stands for an empty cell.
    unlisted: &'a str,
    /// Whether `rest` starts with a placeholder's two bytes.
    is_at_placeholder: bool,
}

impl<'a> Iterator for Text<'a> {
    type Item = &'a str;

    #[inline(never)]
    fn next(&mut self) -> Option<&'a str> {
        if let Some((clock, context, given)) = &mut self.lead
            && clock.is_set()
        {
            // With no buffer, they are worded anew for each piece.
            let (mut place, mut wanted) = (0_u16, None);
            clock.lead(context, &mut |piece| {
                wanted = if place == *given { Some(piece) } else { wanted };
                place = place.saturating_add(1);
            });
            *given = given.saturating_add(1);
            match wanted.filter(|_| *given < u16::MAX) {
                Some(piece) => return Some(piece),
                None => self.lead = None,
            }
        }
        #[cfg(feature = "compressed-text")]
        if let Some(symbols) = &mut self.compressed {
            return symbols.next();
        }
        let piece;
        if self.rest.is_empty() {
            return None;
        } else if self.row.is_empty() {
            return Some(core::mem::take(&mut self.rest));
        } else if self.is_at_placeholder {
            let columns = self.rest.bytes().take(2);
            let mut cells =
                columns.map(|own| cell(self.row, own.wrapping_sub(Dialogue::FIRST_CELL)));
            piece = cells.find(|cell| !cell.is_empty()).unwrap_or(self.unlisted);
            self.rest = self.rest.get(2..).unwrap_or_default();
        } else {
            (piece, self.rest) = split(self.rest, Dialogue::PLACEHOLDER);
        }
        self.is_at_placeholder = !self.is_at_placeholder;
        Some(piece)
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(rest: &'a str) -> Self {
        Self {
            rest,
            ..Self::default()
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clone().try_for_each(|piece| f.write_str(piece))
    }
}

/// Something that the visitor may pick, by its number, an ordinal or its words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice<'a> {
    /// The answer's label.
    pub label: &'a str,
    /// The row's id, or else its name.
    pub row: Option<&'a str>,
    /// What to show on its button.
    pub question: Text<'a>,
}

/// The reply to one question of a conversation.
#[derive(Clone, Copy, Debug)]
pub struct Reply<'a> {
    conversation: &'a Conversation<'a>,
    context: Context,
    confidence: f32,
}

const TEXT: usize = 1;
const QUESTION: usize = 2;

impl<'a> Reply<'a> {
    pub(super) const fn new(
        conversation: &'a Conversation<'a>,
        context: Context,
        confidence: f32,
    ) -> Self {
        Self {
            conversation,
            context,
            confidence,
        }
    }

    /// Whether the question gets an answer, guesses to choose from, or neither.
    pub const fn outcome(&self) -> Outcome {
        match (self.context.given.answer, self.context.guesses[0].answer) {
            (NONE, NONE) => Outcome::Declined,
            (NONE, _) => Outcome::Choices,
            _ => Outcome::Answer,
        }
    }

    /// The answer's label.
    pub fn label(&self) -> Option<&'a str> {
        let answer = self.context.given.answer;
        (answer != NONE).then(|| self.label_of(answer))
    }

    /// The id of the row that the answer is about, or else its name.
    pub fn row(&self) -> Option<&'a str> {
        self.id_of(self.context.given.row)
    }

    /// The code of the conversation's language. A text with no translation is in the first one.
    pub fn language(&self) -> &'a str {
        self.conversation.code(self.context.language)
    }

    /// The scorers' confidence, if the reply is theirs. Otherwise it is one for an answer, as after
    /// a trigger, and zero for none.
    pub const fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Whether the place is open at the time or on the day that was asked about, or else now. `None`
    /// if the answer has no hours, the conversation has no time, or the time asked about is unclear.
    pub fn open(&self) -> Option<bool> {
        self.conversation.clock.lead(&self.context, &mut |_| {})
    }

    /// [`Ranking::top`] without the answers that do not exist today.
    pub fn top<'r>(&self, ranking: &Ranking<'r>) -> impl Iterator<Item = Guess<'r>> + use<'a, 'r> {
        let clock = &self.conversation.clock;
        ranking.top().filter(|own| clock.shows(own.index as u16))
    }

    /// The answer's text, the words above the guesses, or the words for declining. An answer that has
    /// hours starts with those that were asked about.
    #[inline(never)]
    pub fn text(&self) -> Text<'a> {
        let Conversation {
            model,
            dialogue,
            clock,
            ..
        } = self.conversation;
        let mut text = self.filled(self.context.given, TEXT);
        let (phrase, own) = match (self.outcome(), &model.choices) {
            (Outcome::Answer, _) => {
                // Whether a placeholder is for more than a name, and whether such a one is filled.
                let (mut asks, mut tells, mut pieces) = (false, false, text.clone());
                // A compressed text has no placeholder, so it need not be read twice.
                #[cfg(feature = "compressed-text")]
                pieces.compressed.take();
                loop {
                    let column = pieces
                        .rest
                        .bytes()
                        .next()
                        .filter(|_| pieces.is_at_placeholder);
                    let is_fact =
                        column > Some(Dialogue::FIRST_CELL.wrapping_add(dialogue.languages));
                    let Some(piece) = pieces.next() else { break };
                    asks |= is_fact;
                    tells |= is_fact && piece.as_ptr() != text.unlisted.as_ptr();
                }
                if tells || !asks {
                    text.lead = clock.is_set().then_some((clock, self.context, 0));
                    return text;
                }
                (4, "")
            }
            (Outcome::Choices, Some(choices)) => (2, choices.text),
            (Outcome::Choices, None) => (2, ""),
            (Outcome::Declined, _) => (1, model.decline_text()),
        };
        text.rest = match self.conversation.phrase(self.context.language, phrase) {
            "" => own,
            translated => translated,
        };
        text
    }

    /// The answer's own question. Show it with the answer, so that a visitor sees when it is not theirs.
    /// Small talk has none.
    #[inline(never)]
    pub fn understood(&self) -> Option<Text<'a>> {
        let given = self.context.given;
        let is_asked = given.answer != NONE && SmallTalk::label(given.answer).is_none();
        is_asked.then(|| self.filled(given, QUESTION))
    }

    /// The guesses that are offered in place of an answer; or a second question that came with the
    /// first, and the answer's own follow-ups.
    pub fn choices(&self) -> impl Iterator<Item = Choice<'a>> {
        (0..).map_while(|place| self.choice(place))
    }

    /// The one of [`Self::choices`] at `place`, from 0.
    #[inline(never)]
    pub fn choice(&self, place: usize) -> Option<Choice<'a>> {
        let topic = self.conversation.choice(&self.context, place)?;
        Some(Choice {
            label: self.label_of(topic.answer),
            row: self.id_of(topic.row),
            question: self.filled(topic, QUESTION),
        })
    }

    #[inline(never)]
    fn label_of(&self, answer: u16) -> &'a str {
        let own = SmallTalk::label(answer).unwrap_or(self.conversation.answer_string(answer, 0));
        self.conversation.model.label(answer.into()).unwrap_or(own)
    }

    #[inline(never)]
    fn id_of(&self, row: u16) -> Option<&'a str> {
        let cells = self.conversation.row(row);
        (row != NONE).then(|| cell(cells, cell(cells, 0).is_empty().into()))
    }

    #[inline(never)]
    fn filled(&self, Topic { answer, row }: Topic, part: usize) -> Text<'a> {
        let (conversation, language) = (self.conversation, self.context.language);
        let mut rest = conversation.answer_string(answer, part + 2 * usize::from(language));
        rest = conversation
            .small_talk
            .text(answer, language)
            .unwrap_or(rest);
        if rest.is_empty() {
            rest = conversation.answer_string(answer, part);
        }
        #[cfg(feature = "compressed-text")]
        let compressed = (part == TEXT && rest.is_empty())
            .then(|| conversation.model.compressed_text(answer.into()))
            .flatten();
        if rest.is_empty() {
            let own = match part {
                TEXT => conversation.model.text(answer.into()),
                _ => conversation.model.question(answer.into()),
            };
            rest = own.unwrap_or(self.label_of(answer));
        }
        Text {
            lead: None,
            #[cfg(feature = "compressed-text")]
            compressed,
            rest,
            row: conversation.row(row),
            unlisted: conversation.phrase(language, 3),
            is_at_placeholder: false,
        }
    }
}
