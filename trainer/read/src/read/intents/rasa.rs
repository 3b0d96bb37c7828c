//! Rasa's training data: `nlu` lists each intent's examples, and `responses` what to say to it.

use anyhow::{Context, Result, bail, ensure};

use super::{Intent, Markup, add_all, markup, respond};
use crate::read::collector::{Collector, Remark};
use crate::read::json::Json;
use crate::read::{Source, tidy};

pub(in crate::read) const KIND: &str = "Rasa's training data";

/// Rasa 1's domain calls its responses templates.
const RESPONSES: [&str; 2] = ["responses", "templates"];

fn under<'a>(roots: &[Json<'a>], keys: &[&str]) -> Vec<Json<'a>> {
    let values = keys
        .iter()
        .flat_map(|key| roots.iter().flat_map(|root| root.at(key)));
    values.map(|own| own.1).collect()
}

/// Whether it is any of a Rasa project's files: `data/*.yml` names its stories and rules too.
pub(in crate::read) fn is_rasa(roots: &[Json<'_>]) -> bool {
    // Other layouts list their intents with examples, where a domain only names them.
    let is_name = |item: &Json<'_>| item.fields().is_none_or(|own| own.len() <= 1);
    let is_domain = |own: &Json<'_>| own.items().is_some_and(|all| all.iter().all(is_name));
    !under(roots, &["nlu", "stories", "rules", "pipeline", "policies"]).is_empty()
        || under(roots, &RESPONSES)
            .iter()
            .any(|own| own.items().is_none())
        || under(roots, &["intents"]).iter().any(is_domain)
}

pub(in crate::read) fn read(
    source: &Source,
    roots: &[Json<'_>],
    out: &mut Collector<'_>,
) -> Result<()> {
    let (lists, mut intents) = (under(roots, &["nlu"]), Vec::new());
    for &nlu in &lists {
        for item in list(source, nlu, "nlu")? {
            match read_intent(source, item)? {
                Some(intent) => intents.push(intent),
                None => out.excuse_file(),
            }
        }
    }
    add_all(source, intents, Markup::Rasa, out)?;
    let responses = under(roots, &RESPONSES)
        .into_iter()
        .filter_map(Json::fields);
    let responses = Vec::from_iter(responses.flatten());
    if lists.is_empty() && responses.is_empty() {
        out.pass_over(source, "nlu or responses");
    }
    for (name, variations) in responses {
        let mut texts = Vec::new();
        for variation in list(source, variations, "a response")? {
            let text = variation.first("text").unwrap_or(variation);
            if let Some(words) = text.text().filter(|own| !tidy::trimmed(own).is_empty()) {
                let limits = ["condition", "channel"].map(|key| variation.first(key).is_some());
                texts.push((
                    (limits, markup::has_placeholder(&words)),
                    text.line(),
                    words,
                ));
            }
        }
        // The plainest come first, and only they could be said to anyone.
        let Some(&(rank, line, _)) = texts.iter().min_by_key(|own| own.0) else {
            continue;
        };
        let label = name.strip_prefix("utter_").unwrap_or(&name);
        if rank.0.contains(&true) {
            out.remark(Remark::OnlyConditional, label);
        }
        let alike = Vec::from_iter(
            texts
                .into_iter()
                .filter(|own| own.0 == rank)
                .map(|own| own.2),
        );
        respond(source, line, label, &alike, out)?;
    }
    Ok(())
}

fn list<'a>(source: &Source, value: Json<'a>, what: &str) -> Result<Vec<Json<'a>>> {
    let (place, is_empty) = (source.place(value.line()), value.raw() == "\"\"");
    let items = value.items().or(is_empty.then(Vec::new));
    items.with_context(|| format!("{place}: {what} must be a list, each item after a \"- \""))
}

/// `None` for an item that is no intent.
fn read_intent(source: &Source, item: Json<'_>) -> Result<Option<Intent>> {
    let (line, names) = (item.line(), item.at("intent"));
    let Some(name) = names.first().and_then(|own| own.1.text()) else {
        // These teach Rasa entities, which a model here does not extract.
        let is_other = !under(&[item], &["synonym", "regex", "lookup"]).is_empty();
        let place = source.place(line);
        ensure!(is_other, "{place}: this item has no \"intent: name\"");
        return Ok(None);
    };
    if let Some(place) = names.get(1).map(|own| source.place(own.1.line())) {
        bail!("{place}: this intent needs a \"- \" before it");
    }
    let mut examples = Vec::new();
    for (_, value) in item.at("examples") {
        for (line, text) in examples_in(source, value)? {
            let place = source.place(line);
            let advice = "write each example on its own line, after \"- \", below \"examples: |\"";
            examples.push((line, text.with_context(|| format!("{place}: {advice}"))?));
        }
    }
    examples.retain(|own| !tidy::trimmed(&own.1).is_empty());
    Ok(Some(Intent {
        line,
        name: Some(name),
        examples,
        ..Intent::default()
    }))
}

/// Each example's line, and its text if it is well formed: in a block of `- ` lines, or a list.
fn examples_in(source: &Source, value: Json<'_>) -> Result<Vec<(usize, Option<String>)>> {
    let Some(block) = value.text() else {
        let example = |item: Json<'_>| (item.line(), item.first("text").unwrap_or(item).text());
        return list(source, value, "examples").map(|own| own.into_iter().map(example).collect());
    };
    let lines = (value.line()..).zip(block.lines().map(tidy::trimmed));
    let filled = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#'));
    let examples = filled.map(|(line, text)| (line, text.strip_prefix('-').map(String::from)));
    Ok(examples.collect())
}
