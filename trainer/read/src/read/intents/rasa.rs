//! Rasa's training data: `nlu` lists each intent's examples, and `responses` what to say to it.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::{Intent, Markup, add_all, markup, respond};
use crate::read::archive::Allowance;
use crate::read::collector::{Collector, Remark};
use crate::read::yaml::{Node, Value};
use crate::read::{Source, tidy};

pub(in crate::read) use super::rasa_markdown::KIND;

/// Rasa 1's domain calls its responses templates.
const RESPONSES: [&str; 2] = ["responses", "templates"];

fn under<'a>(documents: &'a [Rc<Node>], key: &'static str) -> impl Iterator<Item = &'a Node> {
    documents.iter().flat_map(move |root| root.all(key))
}

/// Whether it is any of a Rasa project's files: `data/*.yml` names its stories and rules too.
pub(in crate::read) fn is_rasa(documents: &[Rc<Node>]) -> bool {
    let has = |key| under(documents, key).next().is_some();
    // Other layouts list their intents with examples, where a domain only names them.
    let is_name = |item: &Rc<Node>| item.entries().count() <= 1;
    let is_domain = |own: &Node| matches!(&own.value, Value::List(all) if all.iter().all(is_name));
    let mut responses = RESPONSES.into_iter().flat_map(|key| under(documents, key));
    ["nlu", "stories", "rules", "pipeline", "policies"]
        .into_iter()
        .any(has)
        || responses.any(|own| !matches!(own.value, Value::List(_)))
        || under(documents, "intents").any(is_domain)
}

pub(in crate::read) fn read(
    source: &Source,
    documents: &[Rc<Node>],
    out: &mut Collector<'_>,
) -> Result<()> {
    let (mut intents, mut is_empty) = (Vec::new(), true);
    // An alias may repeat a long list any number of times.
    let mut allowance = Allowance::new(source);
    for nlu in under(documents, "nlu") {
        is_empty = false;
        for item in list(source, nlu, "nlu")? {
            match read_intent(source, item, &mut allowance)? {
                Some(intent) => intents.push(intent),
                None => out.excuse_file(),
            }
        }
    }
    add_all(source, intents, Markup::Rasa, out)?;
    let responses = RESPONSES.into_iter().flat_map(|key| under(documents, key));
    for (name, variations) in responses.flat_map(Node::entries) {
        is_empty = false;
        let mut texts = Vec::new();
        for variation in list(source, variations, "a response")? {
            let has = |key| variation.all(key).next().is_some();
            let text = variation.all("text").next().unwrap_or(variation);
            let words = text.text().unwrap_or_default();
            allowance.spend(size_of::<Node>() + words.len())?;
            if !tidy::trimmed(words).is_empty() {
                let rank = (
                    has("condition"),
                    has("channel"),
                    markup::has_placeholder(words),
                );
                texts.push((rank, text.line, words));
            }
        }
        // The plainest come first, and only they could be said to anyone.
        texts.sort_by_key(|own| own.0);
        let Some(&(rank @ (has_condition, has_channel, _), line, _)) = texts.first() else {
            continue;
        };
        let label = name.strip_prefix("utter_").unwrap_or(name);
        if has_condition || has_channel {
            out.remark(Remark::OnlyConditional, label);
        }
        let alike = texts.iter().filter(|own| own.0 == rank);
        respond(
            source,
            line,
            label,
            &Vec::from_iter(alike.map(|own| own.2.into())),
            out,
        )?;
    }
    if is_empty {
        out.note(format!(
            "{}: left out, as it has no nlu or responses",
            source.name()
        ));
        out.excuse_file();
    }
    Ok(())
}

fn list<'a>(source: &Source, node: &'a Node, what: &str) -> Result<&'a [Rc<Node>]> {
    let place = source.place(node.line);
    match &node.value {
        Value::List(items) => Ok(items),
        Value::Text(text) if text.is_empty() => Ok(&[]),
        _ => bail!("{place}: {what} must be a list, each item after a \"- \""),
    }
}

/// `None` for an item that is no intent.
fn read_intent(
    source: &Source,
    item: &Node,
    allowance: &mut Allowance<'_>,
) -> Result<Option<Intent>> {
    let place = source.place(item.line);
    let mut intents = item.all("intent");
    let Some(intent) = intents.next().and_then(Node::text) else {
        // These teach Rasa entities, which a model here does not extract.
        let mut others = ["synonym", "regex", "lookup"].into_iter();
        let is_other = others.any(|key| item.all(key).next().is_some());
        ensure!(is_other, "{place}: this item has no \"intent: name\"");
        return Ok(None);
    };
    if let Some(second) = intents.next() {
        let place = source.place(second.line);
        bail!("{place}: this intent needs a \"- \" before it");
    }
    let mut examples = Vec::new();
    for node in item.all("examples") {
        for (line, example) in examples_in(source, node)? {
            allowance.spend(size_of::<Node>() + example.len())?;
            if !tidy::trimmed(example).is_empty() {
                examples.push((line, example.into()));
            }
        }
    }
    Ok(Some(Intent {
        line: item.line,
        name: Some(intent.into()),
        examples,
        ..Intent::default()
    }))
}

/// The examples and their lines, from a block of `- ` lines or a list of `text:` items.
fn examples_in<'a>(source: &Source, node: &'a Node) -> Result<Vec<(usize, &'a str)>> {
    let malformed = |line| {
        let place = source.place(line);
        format!("{place}: write each example on its own line, after \"- \", below \"examples: |\"")
    };
    let Some(block) = node.text() else {
        let example = |item: &'a Rc<Node>| {
            let text = item.all("text").next().unwrap_or(item).text();
            Ok((item.line, text.with_context(|| malformed(item.line))?))
        };
        let items = list(source, node, "examples")?;
        return items.iter().map(example).collect();
    };
    (node.line..)
        .zip(block.lines().map(tidy::trimmed))
        .filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
        .map(|(line, text)| (line, text.strip_prefix('-')))
        .map(|(line, text)| Ok((line, text.with_context(|| malformed(line))?)))
        .collect()
}
