//! Rewrites YAML as JSON, with every value on the line that it has in the file.
//!
//! Like Rasa's own parser, and unlike most, this one accepts a quoted text whose later lines are
//! under-indented.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError};

use super::archive::Allowance;
use super::source::{Source, typing_advice};
use crate::message::plain;

const MAX_DEPTH: usize = 64;

/// A list or a map that has not ended yet.
struct Open {
    is_map: bool,
    /// The items so far, or the keys and the values.
    count: usize,
    anchor: usize,
    start: usize,
}

/// The documents of `text`, one after the other.
pub(super) fn as_json(source: &Source, text: &str) -> Result<String> {
    let (mut json, mut lines, mut open) = (String::new(), 1, Vec::<Open>::new());
    // Aliases of aliases can make a small file as long as they like.
    let (mut anchors, mut allowance) = (HashMap::new(), Allowance::new(source));
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| invalid(source, text, &error))?;
        let (mut line, place) = (span.start.line(), || source.place(span.start.line()));
        let is_key = open
            .last()
            .is_some_and(|own| own.is_map && own.count % 2 == 0);
        let (anchor, value) = match event {
            Event::Scalar {
                anchor_id,
                value,
                style,
                ..
            } => {
                if let ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } = style {
                    // The span leaves out the blank lines that the text starts with.
                    line = line.saturating_sub(value.len() - value.trim_start_matches('\n').len());
                }
                // The parser gives a value that was left out as a tilde.
                let is_empty = value == "~" && matches!(style, ScalarStyle::Plain { .. });
                match &*value {
                    _ if open.is_empty() && (is_empty || value.is_empty()) => continue,
                    "null" if !is_key => (anchor_id, "null".into()),
                    text => (
                        anchor_id,
                        serde_json::to_string(if is_empty { "" } else { text })?,
                    ),
                }
            }
            Event::SequenceStart { anchor_id, .. } => (anchor_id, "[".into()),
            Event::MappingStart { anchor_id, .. } => (anchor_id, "{".into()),
            Event::Alias { anchor_id, .. } => {
                let endless = || format!("{}: this * names what holds it. Write it out", place());
                let named = anchors.get(&anchor_id).cloned().with_context(endless)?;
                (0, str::replace(&json[named], '\n', ""))
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let ended = open
                    .pop()
                    .with_context(|| format!("{}: nothing ends here", place()))?;
                json.push(if ended.is_map { '}' } else { ']' });
                anchors.insert(ended.anchor, ended.start..json.len());
                // JSON has only texts for keys. Such a one is mostly a template's `{{ name }}`.
                if open
                    .last()
                    .is_some_and(|own| own.is_map && own.count % 2 == 1)
                {
                    let breaks = json.split_off(ended.start).replace(|c| c != '\n', "");
                    json += &format!("\"\"{breaks}");
                    anchors.retain(|_, own| own.start < ended.start);
                }
                continue;
            }
            _ => continue,
        };
        ensure!(open.len() <= MAX_DEPTH, too_deep(source, line));
        allowance.spend(value.len())?;
        json += match open.last_mut().map(|own| (own.is_map, own.count)) {
            None | Some((_, 0)) => " ",
            Some((true, _)) if !is_key => ":",
            _ => ",",
        };
        open.last_mut().into_iter().for_each(|own| own.count += 1);
        json.extend((lines..line).map(|_| '\n'));
        let (start, is_map) = (json.len(), value == "{");
        (json, lines) = (json + &value, lines.max(line));
        match is_map || value == "[" {
            true => open.push(Open {
                is_map,
                count: 0,
                anchor,
                start,
            }),
            // Nodes with no anchor share the id 0, which no alias has.
            false => _ = anchors.insert(anchor, start..json.len()),
        }
    }
    Ok(json)
}

fn too_deep(source: &Source, line: usize) -> anyhow::Error {
    let place = source.place(line);
    anyhow!("{place}: nested more than {MAX_DEPTH} deep, the limit")
}

fn invalid(source: &Source, text: &str, error: &ScanError) -> anyhow::Error {
    let line = error.marker().line();
    let (place, problem, advice) = (
        source.place(line),
        plain(&error.info()),
        typing_advice(text, line),
    );
    match error.kind() {
        // The parser looks ahead, so it can meet its own limit before ours applies.
        ErrorKind::RecursionLimitExceeded => too_deep(source, line),
        _ => anyhow!(
            "{place}: this is not valid YAML: {problem}. Check the quotes, and indent with spaces{advice}"
        ),
    }
}
