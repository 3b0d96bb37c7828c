//! Turns that a visitor takes with a button, where there are no words to read.

use super::context::{Context, NONE, Topic};
use super::{Choice, Conversation, Reply};
use crate::format::Link;

impl Conversation<'_> {
    /// Gives the choice at `place`, from 0, among those of the reply that left `context`.
    pub fn pick(&self, context: &mut Context, place: usize) -> Option<Reply<'_>> {
        let topic = self.choice(context, place)?;
        Some(self.give_topic(context, topic))
    }

    /// Gives the answer with this label, as a button on a starting screen does. An answer that uses
    /// a table needs a `row`. For anything that the model lacks, `context` stays as it is.
    pub fn give(&self, context: &mut Context, label: &str, row: Option<&str>) -> Option<Reply<'_>> {
        let mut answers = self.answers();
        let answer = answers.find(|&own| self.label(Topic::plain(own)) == Some(label));
        let answer = answer.filter(|&own| self.clock.shows(own))?;
        let mut topics = self.with_rows(answer);
        let topic = topics.find(|&own| self.showing(Context::new(), own).row() == row)?;
        context.set_asked(0);
        Some(self.give_topic(context, topic))
    }

    /// The answer that `context` was last given, as a choice. Its question tells the visitor how
    /// theirs was understood.
    pub fn understood(&self, context: &Context) -> Option<Choice<'_>> {
        self.last_reply(context).understood()?;
        self.button(context.language, context.given)
    }

    /// A context for each reply that can be given in the language of `context`: each answer, with
    /// each row of its table.
    #[doc(hidden)]
    pub fn every_answer(&self, context: Context) -> impl Iterator<Item = Context> {
        let topics = self.answers().flat_map(|answer| self.with_rows(answer));
        topics.map(move |topic| giving(context, topic))
    }

    /// For a list to browse, the context that each of today's answers leaves once it is picked.
    /// [`Self::understood`] gives its question. Tables come last, and follow-ups are left out.
    pub fn topics(&self, mut context: Context) -> impl Iterator<Item = Context> {
        context.set_asked(0);
        let those = move |has_rows: bool| {
            let answers = self.answers().take(self.model.answer_count());
            answers.filter(move |&own| {
                self.clock.shows(own) && self.link(Link::Table, own, 0).is_some() == has_rows
            })
        };
        let topics = (those(false).chain(those(true))).flat_map(|own| self.with_rows(own));
        topics.map(move |topic| giving(context, topic))
    }

    /// The rows of a table.
    pub(super) fn rows(&self, table: u16) -> core::ops::Range<u16> {
        let end = |table: u16| self.link(Link::End, 0, table.into());
        table.checked_sub(1).and_then(end).unwrap_or(0)..end(table).unwrap_or(0)
    }

    pub(super) fn button(&self, language: u8, topic: Topic) -> Option<Choice<'_>> {
        let mut offer = Context {
            language,
            ..Context::new()
        };
        offer.offer(topic);
        self.last_reply(&offer).choice(0)
    }

    /// The scorers' answers, and then those that are only follow-ups.
    fn answers(&self) -> core::ops::Range<u16> {
        let count = self.model.answer_count() + self.follow_up_labels().count();
        0..count.min(NONE.into()) as u16
    }

    fn with_rows(&self, answer: u16) -> impl Iterator<Item = Topic> + use<> {
        let rows = self.link(Link::Table, answer, 0).map(|own| self.rows(own));
        let plain = rows.is_none().then_some(NONE);
        let rows = rows.unwrap_or_default().chain(plain);
        rows.map(move |row| Topic { answer, row })
    }

    fn label(&self, topic: Topic) -> Option<&str> {
        self.showing(Context::new(), topic).label()
    }

    fn showing(&self, context: Context, given: Topic) -> Reply<'_> {
        Reply::new(self, giving(context, given), 1.0)
    }

    fn give_topic(&self, context: &mut Context, topic: Topic) -> Reply<'_> {
        *context = giving(*context, topic);
        self.showing(*context, topic)
    }
}

pub(super) fn giving(mut context: Context, topic: Topic) -> Context {
    (context.given, context.guesses) = (topic, [Topic::NONE; _]);
    context
}
