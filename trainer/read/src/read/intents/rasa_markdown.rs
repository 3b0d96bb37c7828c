//! Rasa 1's Markdown: `nlu.md`, and the `responses.md` and `stories.md` that lie beside it.

use anyhow::Result;

use super::{Intent, Markup, add_all, respond};
use crate::read::collector::Collector;
use crate::read::document::Document;
use crate::read::{Source, tidy};

/// The lines that are not blank, with their numbers.
fn lines(document: &Document) -> impl Iterator<Item = (usize, &str)> {
    let lines = document.lines_in(0..document.text.len());
    let lines = lines.map(|(start, line)| (document.lines.at(start), tidy::trimmed(line)));
    lines.filter(|(_, line)| !line.is_empty())
}

/// The two halves of `## intent:name`.
fn heading(line: &str) -> Option<(String, &str)> {
    let (kind, name) = line.strip_prefix("##")?.split_once(':')?;
    let kind = kind.trim().to_lowercase();
    matches!(&*kind, "intent" | "synonym" | "regex" | "lookup").then_some((kind, name.trim()))
}

/// The intent and the reply of each `* intent` that has a `- reply` below it.
fn turns(document: &Document) -> Vec<(usize, &str, &str)> {
    let pairs = lines(document).zip(lines(document).skip(1));
    let turns = pairs.filter_map(|((line, intent), (_, reply))| {
        let (intent, reply) = (intent.strip_prefix("* ")?, reply.strip_prefix('-')?);
        Some((line, intent.trim(), reply.trim()))
    });
    turns.collect()
}

fn is_action(reply: &str) -> bool {
    reply.starts_with("utter_") || reply.starts_with("action_")
}

fn is_retrieval_intent(intent: &str) -> bool {
    intent.contains('/') && !intent.contains([' ', ':'])
}

pub(in crate::read) fn is_rasa(document: &Document) -> bool {
    let is_outline = || lines(document).all(|(_, line)| line.starts_with(['#', '*', '-', '>']));
    let is_turn = |own: &(_, &str, &str)| is_retrieval_intent(own.1) || is_action(own.2);
    let named = document
        .headings
        .iter()
        .filter(|own| heading(&document.text[own.start..own.body.start]).is_some());
    2 * named.count() > document.headings.len()
        || lines(document)
            .next()
            .is_some_and(|own| heading(own.1).is_some())
        || is_outline() && turns(document).iter().any(is_turn)
}

pub(in crate::read) fn read(
    source: &Source,
    document: &Document,
    out: &mut Collector<'_>,
) -> Result<()> {
    let (mut intents, mut in_intent) = (Vec::<Intent>::new(), false);
    for (line, text) in lines(document) {
        if let Some((kind, name)) = heading(text) {
            in_intent = kind == "intent";
            intents.extend(in_intent.then(|| Intent {
                line,
                name: Some(name.into()),
                ..Intent::default()
            }));
        } else if let Some(example) = text.strip_prefix(['-', '*', '+'])
            && let Some(intent) = intents.last_mut().filter(|_| in_intent)
            && !example.is_empty()
        {
            intent.examples.push((line, example.into()));
        }
    }
    if !intents.is_empty() {
        return add_all(source, intents, Markup::Rasa, out);
    }
    let mut responses = turns(document);
    responses.retain(|own| is_retrieval_intent(own.1) && !is_action(own.2));
    if responses.is_empty() {
        out.pass_over(source, "intents or responses");
    }
    (responses.into_iter())
        .try_for_each(|(line, intent, text)| respond(source, line, intent, &[text.into()], out))
}
