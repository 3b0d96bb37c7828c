//! YAML as a tree that remembers its lines.
//!
//! Like Rasa's own parser, and unlike most, this one accepts a quoted text whose later lines are
//! under-indented.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput};

use super::archive::Allowance;
use super::{Place, Source, typing_advice};
use crate::message::plain;

const MAX_DEPTH: usize = 64;

pub(super) struct Node {
    /// Where the content starts: for a block of text, the line after its `|`.
    pub line: usize,
    pub value: Value,
}

pub(super) enum Value {
    Text(String),
    List(Vec<Rc<Node>>),
    /// In file order, with any repeated keys.
    Map(Vec<(Rc<Node>, Rc<Node>)>),
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A map's entries whose keys are text; nothing for other nodes.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = match &self.value {
            Value::Map(entries) => entries.as_slice(),
            _ => &[],
        };
        (entries.iter()).filter_map(|(key, value)| Some((key.text()?, &**value)))
    }

    /// Every value that a map has for `key`.
    pub(super) fn all(&self, key: &'static str) -> impl Iterator<Item = &Node> {
        self.entries()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, node)| node)
    }
}

/// The root of each document in `text`.
pub(super) fn documents(source: &Source, text: &str) -> Result<Vec<Rc<Node>>> {
    let mut builder = Builder {
        source,
        text,
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
    };
    builder.children(0)
}

/// The documents of `text` as JSON, with every value on the line that it has there.
pub(super) fn as_json(source: &Source, text: &str) -> Result<String> {
    let mut writer = JsonWriter {
        source,
        json: String::new(),
        line: 1,
        allowance: Allowance::new(source),
    };
    for root in documents(source, text)? {
        if root.text() != Some("") {
            writer.write(&root, 0)?;
            writer.json.push(' ');
        }
    }
    Ok(writer.json)
}

struct JsonWriter<'a> {
    source: &'a Source,
    json: String,
    line: usize,
    /// Aliases of aliases can make a small file as long and as deep as they like.
    allowance: Allowance<'a>,
}

impl JsonWriter<'_> {
    fn write(&mut self, node: &Node, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_DEPTH, too_deep(&self.source.place(node.line)));
        (self.allowance).spend(size_of::<Node>() + node.text().map_or(0, str::len))?;
        self.json.extend((self.line..node.line).map(|_| '\n'));
        self.line = self.line.max(node.line);
        match &node.value {
            Value::Text(text) if text == "null" => self.json += "null",
            Value::Text(text) => self.json += &serde_json::to_string(text)?,
            Value::List(items) => {
                self.json.push('[');
                for (position, item) in items.iter().enumerate() {
                    self.json += if position > 0 { "," } else { "" };
                    self.write(item, depth + 1)?;
                }
                self.json.push(']');
            }
            Value::Map(entries) => {
                self.json.push('{');
                for (position, (key, value)) in entries.iter().enumerate() {
                    let name = key.text().unwrap_or_default();
                    self.allowance.spend(name.len())?;
                    self.json += if position > 0 { "," } else { "" };
                    self.json += &(serde_json::to_string(name)? + ":");
                    self.write(value, depth + 1)?;
                }
                self.json.push('}');
            }
        }
        Ok(())
    }
}

fn too_deep(place: &Place) -> String {
    format!("{place}: nested more than {MAX_DEPTH} deep, the limit")
}

struct Builder<'a> {
    source: &'a Source,
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Rc<Node>>,
}

impl Builder<'_> {
    /// The nodes up to the end of the enclosing list, map or file.
    fn children(&mut self, depth: usize) -> Result<Vec<Rc<Node>>> {
        let mut nodes = Vec::new();
        while let Some(event) = self.parser.next() {
            let (event, span) = event.map_err(|error| match error.kind() {
                // The parser looks ahead, so it can meet its own limit before ours applies.
                ErrorKind::RecursionLimitExceeded => {
                    anyhow!(too_deep(&self.source.place(error.marker().line())))
                }
                _ => self.invalid(&error),
            })?;
            let mut line = span.start.line();
            let place = self.source.place(line);
            ensure!(depth <= MAX_DEPTH, too_deep(&place));
            let (anchor, value) = match event {
                Event::Scalar {
                    anchor_id,
                    value,
                    style,
                    ..
                } => {
                    if let ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } = style {
                        // The span leaves out the blank lines that the text starts with.
                        let blank = value.len() - value.trim_start_matches('\n').len();
                        line = line.saturating_sub(blank);
                    }
                    // The parser gives a value that was left out as a tilde.
                    let is_empty = value == "~" && matches!(style, ScalarStyle::Plain { .. });
                    let text = if is_empty { "".into() } else { value };
                    (anchor_id, Value::Text(text.into_owned()))
                }
                Event::SequenceStart { anchor_id, .. } => {
                    (anchor_id, Value::List(self.children(depth + 1)?))
                }
                Event::MappingStart { anchor_id, .. } => {
                    let mut nodes = self.children(depth + 1)?.into_iter();
                    let entries = std::iter::from_fn(|| nodes.next().zip(nodes.next()));
                    (anchor_id, Value::Map(entries.collect()))
                }
                Event::Alias { anchor_id, .. } => {
                    let endless = || format!("{place}: this * names what holds it. Write it out");
                    let node = self.anchors.get(&anchor_id).with_context(endless)?;
                    nodes.push(Rc::clone(node));
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ => continue,
            };
            let node = Rc::new(Node { line, value });
            // Nodes with no anchor share the id 0, which no alias has.
            self.anchors.insert(anchor, Rc::clone(&node));
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn invalid(&self, error: &ScanError) -> anyhow::Error {
        let place = self.source.place(error.marker().line());
        let advice = typing_advice(self.text, place.line);
        let problem = plain(&error.info());
        anyhow!(
            "{place}: this is not valid YAML: {problem}. Check the quotes, and indent with spaces{advice}"
        )
    }
}
