//! One visitor's conversation, with each reply as JSON.

use core::iter;

use hcnn::Engine;
use hcnn::conversation::{Context, Conversation, LocalTime, Reply};
use hcnn::json::{self, Sink};

pub struct Visit<'a> {
    conversation: Conversation<'a>,
    engine: Engine<'a>,
    context: Context,
    /// What was last suggested for an unfinished question.
    completions: Context,
}

impl<'a> Visit<'a> {
    pub fn new(conversation: Conversation<'a>, engine: Engine<'a>) -> Self {
        Self {
            conversation,
            engine,
            context: Context::new(),
            completions: Context::new(),
        }
    }

    pub fn describe(&self, sink: &mut impl Sink) {
        let model = self.conversation.model();
        json::string(sink, br#"{"content_version":"#, model.content_version());
        json::integer(sink, br#","answers":"#, model.answer_count() as u64);
        json::integer(sink, br#","size_bytes":"#, model.size() as u64);
        sink.write(br#","languages":["#);
        for (place, code) in self.conversation.languages().enumerate() {
            json::string(sink, if place == 0 { b"" } else { b"," }, code);
        }
        sink.write(b"]}");
    }

    pub fn ask(&mut self, sink: &mut impl Sink, question: &[u8]) {
        self.engine.reset();
        self.engine.push(question);
        let (reply, ranking) =
            (self.conversation).answer(&mut self.engine, &mut self.context, question);
        let top = reply
            .top(&ranking)
            .map(|guess| (guess.label, guess.probability));
        json::reply(sink, &reply, top);
        if let Some(sentence) = (self.conversation).best_sentence(&mut self.engine, &self.context) {
            json::string(sink, br#","sentence":"#, sentence);
        }
        sink.write(b"}");
    }

    pub fn pick(&mut self, sink: &mut impl Sink, place: usize) -> Option<()> {
        let reply = self.conversation.pick(&mut self.context, place);
        reply.map(|reply| write_unranked(sink, &reply))
    }

    pub fn give(
        &mut self,
        sink: &mut impl Sink,
        label: &str,
        row: Option<&str>,
        is_trial: bool,
    ) -> Option<()> {
        let mut copy = self.context;
        let context = if is_trial {
            &mut copy
        } else {
            &mut self.context
        };
        let reply = self.conversation.give(context, label, row);
        reply.map(|reply| write_unranked(sink, &reply))
    }

    pub fn complete(&mut self, sink: &mut impl Sink, typed: &[u8]) {
        self.completions = (self.conversation).complete(&mut self.engine, &self.context, typed);
        write_unranked(sink, &self.conversation.last_reply(&self.completions));
    }

    pub fn pick_completion(&mut self, sink: &mut impl Sink, place: usize) -> Option<()> {
        let mut context = self.completions;
        write_unranked(sink, &self.conversation.pick(&mut context, place)?);
        self.context = context;
        Some(())
    }

    pub fn understood(&self, sink: &mut impl Sink) -> Option<()> {
        let choice = self.conversation.understood(&self.context);
        choice.map(|choice| json::choice(sink, choice))
    }

    pub fn set_language(&mut self, sink: &mut impl Sink, code: &[u8]) -> Option<()> {
        let mut context = self.context;
        let is_known = self.conversation.set_language(&mut context, code);
        (is_known || code.is_empty()).then(|| {
            (self.context, self.completions) = (context, Context::new());
            write_unranked(sink, &self.conversation.last_reply(&context));
        })
    }

    pub fn set_time(&mut self, sink: &mut impl Sink, time: &[u8]) {
        self.conversation.set_time(LocalTime::parse(time));
        write_unranked(sink, &self.conversation.last_reply(&self.context));
    }

    pub fn reset(&mut self) {
        self.context.reset();
        self.completions = Context::new();
    }
}

/// Writes a reply that no question's words led to, so that it has no guesses.
fn write_unranked(sink: &mut impl Sink, reply: &Reply<'_>) {
    json::reply(sink, reply, iter::empty());
    sink.write(b"}");
}
