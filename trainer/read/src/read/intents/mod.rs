//! The formats of chatbot services, which list each intent's examples and responses.
//!
//! A format only finds its [`Intent`]s. What becomes of them is decided here.

pub(super) mod dialogflow;
pub(super) mod layouts;
mod markup;
pub(super) mod qna;
pub(super) mod rasa;
pub(super) mod rasa_markdown;

use anyhow::Result;

use super::collector::{Collector, Found, Remark};
use super::{Source, tidy};
use markup::Markup;

#[derive(Default)]
struct Intent {
    line: usize,
    /// With none, the response is the label.
    name: Option<String>,
    /// Each with its line, and any markup.
    examples: Vec<(usize, String)>,
    /// The service picks one of them at random.
    responses: Vec<String>,
    /// Its examples are what the service should not answer.
    is_fallback: bool,
    /// The intents that it must follow, if any.
    after: Vec<String>,
}

fn add_all(
    source: &Source,
    intents: impl IntoIterator<Item = Intent>,
    markup: Markup,
    out: &mut Collector<'_>,
) -> Result<()> {
    let (mut empty, mut unfilled) = (Vec::new(), Vec::new());
    let language = out.data.script.own_language().to_owned();
    for intent in intents {
        let label = intent.name.as_ref().or(intent.responses.first());
        let Some(label) = label.filter(|_| !intent.examples.is_empty()) else {
            empty.push(intent.line);
            continue;
        };
        if !intent.is_fallback {
            respond(source, intent.line, label, &intent.responses, out)?;
        }
        for (line, example) in &intent.examples {
            let (question, has_bare_slot) = markup.removed(example);
            unfilled.extend(has_bare_slot.then_some(*line));
            let mut found = Found::new(source.place(*line), &question, label);
            found.label.take_if(|_| intent.is_fallback);
            match &intent.after[..] {
                [] => out.add(found)?,
                after => out.add_follow_up(found, &language, after),
            }
        }
    }
    out.left_out(source, "an intent with no examples", &empty);
    if let Some(&first) = unfilled.first() {
        out.note(format!(
            "{}: a slot has no example value, so its name stands in, {} in all",
            source.place(first),
            crate::message::counted(unfilled.len(), "time")
        ));
    }
    Ok(())
}

/// Gives the intent `label` the first of its `responses`, as a model has one text for an answer.
fn respond(
    source: &Source,
    line: usize,
    label: &str,
    responses: &[String],
    out: &mut Collector<'_>,
) -> Result<()> {
    out.remark(Remark::Intent, label);
    let Some(first) = responses.first().map(|own| tidy::trimmed(own)) else {
        return Ok(());
    };
    if responses.len() > 1 {
        out.remark(Remark::SeveralResponses, label);
    }
    if markup::has_placeholder(first) {
        out.remark(Remark::Placeholder, label);
    }
    out.describe(source.place(line), label, first)
}
