//! Rasa's training data: `nlu` lists each intent's examples, and `responses` what to say to it.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::collector::{Collector, Found};
use super::yaml::{self, Node, Value};
use super::{ReadOptions, Source, tidy};
use crate::message::quoted;

pub(super) fn read(source: &Source, options: &ReadOptions, out: &mut Collector<'_>) -> Result<()> {
    let documents = yaml::documents(source, &source.text(options)?)?;
    let under = |key| documents.iter().flat_map(move |root| root.all(key));
    for nlu in under("nlu") {
        for item in list(source, nlu, "nlu")? {
            read_intent(source, item, out)?;
        }
    }
    for (name, variations) in under("responses").flat_map(Node::entries) {
        let variations = list(source, variations, "a response")?;
        // A model has one text for an answer, where Rasa picks among several at random.
        let mut texts = variations.iter().flat_map(|node| node.all("text"));
        if let Some((line, text)) = texts.find_map(|node| Some((node.line, node.text()?)))
            && !tidy::trimmed(text).is_empty()
        {
            let label = name.strip_prefix("utter_").unwrap_or(name);
            out.describe(source.place(line), label, text)?;
        }
    }
    if under("nlu").chain(under("responses")).next().is_none() {
        // These lie beside the nlu files, so `data/*.yml` names them too.
        let is_rasa = ["stories", "rules", "pipeline", "intents"].map(under);
        let name = source.name();
        ensure!(
            is_rasa.into_iter().flatten().next().is_some(),
            "{name} has no \"nlu\" or \"responses\": YAML is read in Rasa's layout only"
        );
        out.note(format!("{name}: left out, as it has no nlu or responses"));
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

fn read_intent(source: &Source, item: &Node, out: &mut Collector<'_>) -> Result<()> {
    let place = source.place(item.line);
    let mut intents = item.all("intent");
    let Some(intent) = intents.next().and_then(Node::text) else {
        // These teach Rasa entities, which a model here does not extract.
        let mut others = ["synonym", "regex", "lookup"].into_iter();
        let is_other = others.any(|key| item.all(key).next().is_some());
        ensure!(is_other, "{place}: this item has no \"intent: name\"");
        out.excuse_file();
        return Ok(());
    };
    if let Some(second) = intents.next() {
        let place = source.place(second.line);
        bail!("{place}: this intent needs a \"- \" before it");
    }
    let mut examples = Vec::new();
    for node in item.all("examples") {
        examples.extend(examples_in(source, node)?);
    }
    ensure!(
        !examples.is_empty(),
        "{place}: the intent {} has no examples",
        quoted(intent)
    );
    out.expect_response(intent);
    for (line, example) in examples {
        let question = without_entity_markup(example);
        out.add(Found::new(source.place(line), &question, intent))?;
    }
    Ok(())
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

/// Keeps the words of `[words](entity)`, `[words]{"entity": …}` and `[words][{…}, {…}]`.
fn without_entity_markup(example: &str) -> String {
    let mut plain = String::new();
    let mut rest = example;
    while let Some((before, after)) = rest.split_once(']') {
        let closer = match after.as_bytes() {
            [b'(', ..] => Some(")"),
            [b'{', ..] => Some("}"),
            [b'[', b'{', ..] => Some("]"),
            _ => None,
        };
        if let Some(((lead, words), closer)) = before.rsplit_once('[').zip(closer) {
            let Some((_, tail)) = after.split_once(closer) else {
                break;
            };
            plain.extend([lead, words]);
            rest = tail;
        } else {
            plain.extend([before, "]"]);
            rest = after;
        }
    }
    plain + rest
}
