//! A Dialogflow ES agent as it is exported: a zip with two files for each intent.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, bail};

use super::layouts::examples;
use super::{Intent, Markup, add_all};
use crate::message::{listed, quoted};
use crate::read::archive::Archive;
use crate::read::collector::Collector;
use crate::read::json::{Json, JsonFile};
use crate::read::{ReadOptions, Source};

pub(in crate::read) const KIND: &str = "a Dialogflow agent";

/// Between an intent's name and a language, in the name of the file of its examples.
const EXAMPLES: &str = "_usersays_";

/// The most intents that one may follow. With more, its context is likely set by every intent.
const MAX_PARENTS: usize = 256;

/// The contexts that an intent needs, and those that it sets.
type Contexts = [Vec<String>; 2];

pub(in crate::read) fn read(source: &Source, out: &mut Collector<'_>) -> Result<()> {
    let (name, mut archive) = (source.name(), Archive::open(source, KIND)?);
    let names = archive.names().into_iter();
    // Windows has written backslashes, and a Mac adds a hidden twin of each file.
    let parts = names.map(|own| (own.replace('\\', "/").to_lowercase(), own));
    let parts: BTreeMap<_, _> = parts.filter(|own| !own.0.contains("/._")).collect();
    let is_agent = |path: &&String| path.rsplit('/').next() == Some("agent.json");
    let Some(agent) = parts.keys().filter(is_agent).min_by_key(|path| path.len()) else {
        bail!(
            "{name} is no Dialogflow agent, as it has no agent.json. Unpack it, and name the files"
        )
    };
    let folder = format!("{}intents/", agent.trim_end_matches("agent.json"));
    let language = parsed(&mut archive, &parts[agent], |own| own.text_at("language"))?;
    let language = language.map(|own| own.to_lowercase()).with_context(|| {
        format!("{name} names no language, as a Dialogflow ES agent does. CX agents are not read")
    })?;

    let (mut intents, mut other_languages) = (Vec::new(), BTreeSet::new());
    for (path, part) in parts.iter().filter(|own| own.0.starts_with(&folder)) {
        let Some(stem) = path.strip_suffix(".json") else {
            continue;
        };
        if let Some((_, own)) = stem.rsplit_once(EXAMPLES) {
            other_languages.extend((own != language).then_some(own));
            continue;
        }
        let read = |own: Json<'_>| intent(own, &language);
        let Some((mut intent, contexts)) = parsed(&mut archive, part, read)? else {
            continue;
        };
        if let Some(part) = parts.get(&format!("{stem}{EXAMPLES}{language}.json")) {
            let read = |own: Json<'_>| examples(own, "*", "data/*/text");
            intent.examples.extend(parsed(&mut archive, part, read)?);
        }
        // An archive has no lines, so an intent's place is its position.
        intent.line = intents.len() + 1;
        (intent.examples.iter_mut()).for_each(|own| own.0 = intent.line);
        intents.push((intent, contexts));
    }
    if !other_languages.is_empty() {
        let others = listed(other_languages.into_iter().map(quoted));
        out.note(format!("{name}: left out the languages {others}"));
    }
    let is_empty = |own: &mut (Intent, _)| own.0.examples.is_empty();
    let empty = Vec::from_iter(intents.extract_if(.., is_empty).map(|own| own.0));
    let (reached, unreached) = in_context(intents);
    for (intents, why) in [
        (empty, "no examples"),
        (unreached, "a context that no question leads to"),
    ] {
        let names = listed(intents.iter().flat_map(|own| &own.name).map(quoted));
        if !names.is_empty() {
            out.note(format!("{name}: left out intents with {why}: {names}"));
        }
    }
    add_all(source, reached, Markup::Plain, out)
}

fn parsed<T>(archive: &mut Archive<'_>, part: &str, read: impl Fn(Json<'_>) -> T) -> Result<T> {
    let part = archive.part(part)?;
    let file = JsonFile::new(part.text(&ReadOptions::default())?);
    let root = file.roots(&part).next();
    Ok(read(
        root.with_context(|| format!("{} is empty", part.name()))??,
    ))
}

/// `None` for one that is switched off.
fn intent(intent: Json<'_>, language: &str) -> Option<(Intent, Contexts)> {
    if intent
        .text_at("priority")
        .is_some_and(|own| own.starts_with('-'))
    {
        return None;
    }
    let mut messages = intent.at("responses/*/messages/*");
    messages.retain(|(_, own)| {
        let own_language = own.text_at("lang");
        own_language.is_none_or(|own| own.eq_ignore_ascii_case(language))
    });
    // Every message is said in turn, each in one of its variations. A platform's own come second.
    let mut said = BTreeMap::<_, Vec<_>>::new();
    for (_, message) in messages {
        let variations = ["speech", "displayText", "textToSpeech"].map(|own| message.texts(own));
        if let Some(variations) = variations.into_iter().find(|own| !own.is_empty()) {
            let audience = (message.text_at("platform"), message.text_at("condition"));
            said.entry(audience).or_default().push(variations);
        }
    }
    let said = said.into_values().next().unwrap_or_default();
    let whole = Vec::from_iter(said.iter().map(|own| &*own[0])).join("\n\n");
    let others = said.iter().flat_map(|own| own[1..].iter().cloned());
    let mut sets = intent.at("responses/*/affectedContexts/*");
    sets.retain(|(_, own)| own.text_at("lifespan").is_none_or(|own| own != "0"));
    let sets = sets.iter().filter_map(|(_, own)| own.text_at("name"));
    let contexts = [intent.texts("contexts"), sets.collect()];
    let intent = Intent {
        name: intent.text_at("name"),
        // The first exports kept them in the intent's own file.
        examples: examples(intent, "userSays/*", "data/*/text"),
        responses: (!said.is_empty())
            .then_some(whole)
            .into_iter()
            .chain(others)
            .collect(),
        is_fallback: (intent.text_at("fallbackIntent")).is_some_and(|own| own == "true"),
        ..Intent::default()
    };
    let lower = |names: Vec<String>| names.iter().map(|own| own.to_lowercase()).collect();
    Some((intent, contexts.map(lower)))
}

/// Makes each intent that needs a context follow those that set it. The second list is of those
/// that no visitor could reach.
fn in_context(intents: Vec<(Intent, Contexts)>) -> (Vec<Intent>, Vec<Intent>) {
    let mut waiting = HashMap::<_, Vec<_>>::new();
    let mut reached = Vec::new();
    for (intent, [mut needs, sets]) in intents {
        match needs.pop() {
            Some(context) => waiting.entry(context).or_default().push((intent, sets)),
            None => reached.push((intent, None::<String>, sets)),
        }
    }
    let (mut setters, mut next) = (HashMap::<_, Vec<_>>::new(), 0);
    while let Some((intent, _, sets)) = reached.get_mut(next) {
        let name = intent.name.clone().filter(|_| !intent.is_fallback);
        for (context, name) in std::mem::take(sets).into_iter().zip(name.iter().cycle()) {
            let freed = waiting.remove(&context).into_iter().flatten();
            reached.extend(freed.map(|own| (own.0, Some(context.clone()), own.1)));
            setters.entry(context).or_default().push(name.clone());
        }
        next += 1;
    }
    let reached = reached.into_iter().map(|(intent, context, _)| {
        let parents = context.and_then(|own| setters.get(&own));
        let after = parents.filter(|own| own.len() <= MAX_PARENTS).cloned();
        let after = after.unwrap_or_default();
        Intent { after, ..intent }
    });
    let unreached = waiting.into_values().flatten().map(|own| own.0);
    let mut both = [Vec::from_iter(reached), Vec::from_iter(unreached)];
    (both.iter_mut()).for_each(|own| own.sort_by_key(|intent| intent.line));
    both.into()
}
